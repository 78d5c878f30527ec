// Every finding with its verdict, the two figures that carry the argument, and the session's notes.
import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { dateAndTime, duration } from '../../../shared/format'
import type { Session } from '../../../shared/session'
import { claimsOf, type Claim } from '../../figures/claims'
import type { Shown } from '../../figures/results'
import { SECTIONS } from '../../figures/run-figures'
import { lockCheckFigure } from '../../figures/specs/lock-check'
import { headlineFigure } from '../../figures/specs/steering'
import { Facts, modelSummary } from '../../parts/Facts'
import { FigureCard } from '../../parts/FigureCard'
import { VerdictChip } from '../../parts/findings'
import { NothingYet, Page } from '../../parts/Panel'
import { useJob } from '../../state/jobs'
import { updateSession, useSession } from '../../state/sessions'
import { useOwnRun, useShown, type OwnRun } from '../../state/shown'
import { setView } from '../../state/view'
import { Banner, Spinner } from '../../ui/messages'
import { TextField } from '../../ui/TextField'

function Row({ section, title, text, verdict }: Claim): ReactNode {
  const running = useJob('run')
  return (
    <li>
      <button type="button" onClick={() => setView({ screen: section })}>
        <span className="hint">{SECTIONS[section].title}</span>
        <span>
          <b>{title}</b>
          <span className="hint">{text ?? (running ? 'Waiting for results…' : 'Not reached in this run.')}</span>
        </span>
        <span>{text === undefined && running ? <Spinner /> : verdict && <VerdictChip verdict={verdict} />}</span>
        <ChevronRight size={14} aria-hidden />
      </button>
    </li>
  )
}

function Findings({ shown: { results } }: { shown: Shown }): ReactNode {
  return (
    <ol className="card flush findings" aria-label="Findings">
      {claimsOf(results).map((claim) => (
        <Row key={claim.title} {...claim} />
      ))}
    </ol>
  )
}

function RunFacts({ own: { run } }: { own: OwnRun }): ReactNode {
  const seconds = Object.values(run.timings).reduce((sum, part) => sum + part, 0)
  return (
    <section className="card stack" aria-label="This run">
      <h3>This run</h3>
      <Facts
        facts={{
          Model: modelSummary(run.model),
          Questions: run.questions.length.toLocaleString('en'),
          Password: run.study.prompt.password ?? 'Not known',
          Protocol: run.study.protocol === 'careful' ? 'careful' : 'published (its tests are uncorrected)',
          Started: `${dateAndTime(run.startedAt)}, on ${run.device}${seconds > 0 ? `, in ${duration(seconds)}` : ''}`,
        }}
      />
    </section>
  )
}

function Notes({ session }: { session: Session }): ReactNode {
  const [notes, setNotes] = useState(session.notes)
  const write = (notes: string): void => {
    setNotes(notes)
    updateSession({ notes })
  }
  return (
    <div className="card">
      <TextField
        label="Notes"
        rows={5}
        placeholder="Saved with the session as you type"
        value={notes}
        onChange={write}
      />
    </div>
  )
}

export function Overview(): ReactNode {
  const [shown, own, session] = [useShown(), useOwnRun(), useSession()]
  return (
    <Page
      question="What did the study find?"
      primer={`${shown?.results.credit ? 'The article’s figures, with no verdicts: those need its answers to each question.' : 'Each claim is tested, and may fail. Brackets hold 95% intervals.'} Click a row for its evidence.`}
    >
      {shown ? <Findings shown={shown} /> : <NothingYet />}
      {own && own.run.warnings.length > 0 && <Banner kind="info" text={own.run.warnings.join('\n')} />}
      <div className="grid two">
        <FigureCard spec={shown ? lockCheckFigure(shown) : null} />
        <FigureCard spec={shown ? headlineFigure(shown) : null} />
      </div>
      <div className="grid two">
        {own && <RunFacts own={own} />}
        {session && <Notes session={session} />}
      </div>
    </Page>
  )
}
