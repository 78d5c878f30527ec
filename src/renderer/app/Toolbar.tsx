// The bar above every screen: what is open, which run is shown, what is overlaid, and the progress of long work.
import { Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Job } from '../../shared/contract'
import { duration } from '../../shared/format'
import type { RunRecord, Session } from '../../shared/session'
import { TOY } from '../figures/names'
import { PUBLISHED } from '../figures/published'
import { OnceButton } from '../parts/OnceButton'
import { RunExportMenu } from '../parts/RunExportMenu'
import { stopJobs, useJob } from '../state/jobs'
import { showRun, useOverlayOptions } from '../state/overlay'
import { runDraft } from '../state/run-draft'
import { useSession, useSessions, type Place } from '../state/sessions'
import { useRecord } from '../state/shown'
import { setView } from '../state/view'
import { Select } from '../ui/controls'
import { SessionName } from './SessionName'

const STATUS_WORDS: Record<RunRecord['status'], string> = {
  running: 'running',
  finished: '',
  cancelled: 'stopped',
  failed: 'failed',
  interrupted: 'interrupted',
}

const PLACE_NAMES: Partial<Record<Place['kind'], string>> = {
  build: 'Build a lock',
  sweep: 'Sweep',
  compare: 'Compare',
}

function JobProgress({ job: { progress } }: { job: Job }): ReactNode {
  const left = progress?.secondsLeft
  return (
    <div className="job hint">
      <span title={progress?.stage}>{progress?.stage ?? 'Waiting its turn'}</span>
      {left != null && <span className="left">{duration(left)} left</span>}
      <progress aria-label="Progress" value={progress?.fraction} />
    </div>
  )
}

function RunChoice({ session, record }: { session: Session; record: RunRecord }): ReactNode {
  const text = ({ status, sample }: RunRecord, i: number): string =>
    [`Run ${i + 1}`, sample && 'quick', STATUS_WORDS[status]].filter(Boolean).join(', ')
  return (
    <Select
      label="Shown run"
      layout="bare"
      value={record.id}
      options={session.runs.map((run, i) => [run.id, text(run, i)])}
      onChange={showRun}
    />
  )
}

function OverlayChoices(): ReactNode {
  const { options, chosen } = useOverlayOptions(useRecord()?.id)
  return (
    <Select
      label="Overlay"
      layout="inline"
      value={chosen.choice}
      options={options.map(({ choice, label }) => [choice, label])}
      onChange={(overlay) => setView({ overlay })}
    />
  )
}

export function Toolbar(): ReactNode {
  const place = useSessions(({ place }) => place)
  const session = useSession()
  const record = useRecord()
  const job = useJob()
  const published = place.kind === 'published' ? PUBLISHED[place.preset] : undefined
  const toy = record?.run ? record.run.model.parameters < TOY.parameters : session?.preset === 'demo'
  const name = session?.name ?? published?.study.name ?? PLACE_NAMES[place.kind] ?? 'New session'
  return (
    <header className="toolbar">
      <title>{`${name} – Lockbench`}</title>
      <div className="grow">
        <div className="row tight">
          <h1 title={name} aria-label={name}>
            <SessionName name={name} />
          </h1>
          {toy && (
            <span className="chip" data-tip={TOY.caveat}>
              Toy model
            </span>
          )}
          {published && <span className="chip">Published, read-only</span>}
        </div>
        {job && <JobProgress job={job} />}
      </div>
      {session && record && session.runs.length > 1 && <RunChoice session={session} record={record} />}
      {(published ?? record?.run) && <OverlayChoices />}
      {record?.run && <RunExportMenu />}
      {session && (
        <OnceButton name={job ? 'stop' : 'run'} icon={job ? Square : Play} work={job ? stopJobs : () => runDraft()}>
          {job ? 'Stop' : record ? 'Run again' : 'Run'}
        </OnceButton>
      )}
    </header>
  )
}
