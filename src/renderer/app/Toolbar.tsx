// The bar above every screen: what is open, which run is shown, what is overlaid, and the progress of long work.
import { Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Job } from '../../shared/contract'
import { duration } from '../../shared/format'
import type { RunRecord, Session } from '../../shared/session'
import { TOY } from '../figures/names'
import { PUBLISHED } from '../figures/published'
import { RunExportMenu } from '../parts/RunExportMenu'
import { useJob } from '../state/jobs'
import { useSession, useSessions } from '../state/sessions'
import { overlayChoice, publishedLabel, runLabel, useRecord } from '../state/shown'
import { setView, useView, type OverlayChoice } from '../state/view'
import { Button, Select } from '../ui/controls'
import { perform } from './commands'

function JobProgress({ job: { progress } }: { job: Job }): ReactNode {
  const left = progress?.secondsLeft
  return (
    <div className="job">
      <span>{progress?.stage ?? 'Waiting its turn'}</span>
      <span className="hint">{left != null && `${duration(left)} left`}</span>
      <progress aria-label="Progress" value={progress?.fraction} />
    </div>
  )
}

function RunChoice({ session, record }: { session: Session; record: RunRecord }): ReactNode {
  const text = ({ status, sample }: RunRecord, i: number): string =>
    [`Run ${i + 1}`, sample && 'quick', status !== 'finished' && status].filter(Boolean).join(', ')
  return (
    <Select
      label="Shown run"
      layout="bare"
      value={record.id}
      options={session.runs.map((run, i) => [run.id, text(run, i)])}
      onChange={(runId) => setView({ runId, selection: [] })}
    />
  )
}

function OverlayChoices(): ReactNode {
  const { list, place } = useSessions()
  const [chosen, shownId] = [useView((view) => view.overlay), useRecord()?.id]
  const options: [OverlayChoice, string][] = [['none', 'Nothing']]
  for (const session of list) {
    for (const { id: runId, status } of session.runs) {
      const isShown = runId === shownId && place.kind === 'session' && place.session.id === session.id
      if (!isShown && status !== 'running') options.push([{ sessionId: session.id, runId }, runLabel(session, runId)])
    }
  }
  for (const preset of Object.keys(PUBLISHED)) {
    if (place.kind !== 'published' || place.preset !== preset)
      options.push([{ published: preset }, publishedLabel(preset)])
  }
  return (
    <Select
      label="Overlay"
      layout="inline"
      value={overlayChoice(place, chosen)}
      options={options}
      onChange={(overlay) => setView({ overlay })}
    />
  )
}

export function Toolbar(): ReactNode {
  const place = useSessions(({ place }) => place)
  const [session, record, job] = [useSession(), useRecord(), useJob()]
  const published = place.kind === 'published' ? PUBLISHED[place.preset] : undefined
  const toy = record?.run ? record.run.model.parameters < TOY.parameters : session?.preset === 'demo'
  const name = session?.name ?? published?.study.name ?? (place.kind === 'build' ? 'Build a lock' : 'New session')
  return (
    <header className="toolbar">
      <title>{`${name} – Lockbench`}</title>
      <h1>{name}</h1>
      {toy && (
        <span className="chip" data-tip={TOY.caveat}>
          Toy model
        </span>
      )}
      {published && <span className="chip">Published, read-only</span>}
      <span className="grow" />
      {job && <JobProgress job={job} />}
      {session && record && session.runs.length > 1 && <RunChoice session={session} record={record} />}
      {(published ?? record?.run) && <OverlayChoices />}
      {record?.run && <RunExportMenu />}
      {session && (
        <Button icon={job ? Square : Play} onClick={() => perform(job ? 'cancel' : 'run')}>
          {job ? 'Stop' : record ? 'Run again' : 'Run'}
        </Button>
      )}
    </header>
  )
}
