// Every finding with its verdict, the two figures that carry the argument, and the session's notes.
import { ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { counted, dateAndTime, duration } from '../../../shared/format'
import type { Session } from '../../../shared/session'
import { CLAIMS } from '../../figures/names'
import type { Shown } from '../../figures/results'
import { findingIdsOf, SECTIONS } from '../../figures/run-figures'
import { splitSentence } from '../../figures/specs/direction-split'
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

interface RowProps {
  screen: keyof typeof SECTIONS
  claim: string
  text?: string
  children?: ReactNode
}

function Row({ screen, claim, text, children }: RowProps): ReactNode {
  const running = useJob('run')
  return (
    <li>
      <button type="button" onClick={() => setView({ screen })}>
        <span className="hint">{SECTIONS[screen].title}</span>
        <span>
          <b>{claim}</b>
          <span className="hint">{text ?? (running ? 'Waiting for results…' : 'Not reached in this run.')}</span>
        </span>
        <span>{text === undefined && running ? <Spinner /> : children}</span>
        <ChevronRight size={14} aria-hidden />
      </button>
    </li>
  )
}

function Findings({ shown: { results } }: { shown: Shown }): ReactNode {
  const { study, audit } = results
  const findingsOf = (screen: keyof typeof SECTIONS): ReactNode =>
    findingIdsOf(SECTIONS[screen], results).map((id) => {
      const finding = results.findings.find((finding) => finding.id === id)
      return (
        <Row key={id} screen={screen} claim={CLAIMS[id]} text={finding?.text}>
          {finding && <VerdictChip verdict={finding.verdict ?? 'published'} />}
        </Row>
      )
    })
  return (
    <ol className="card flush findings" aria-label="Findings">
      {study.prompt.password !== null && (
        <>
          {findingsOf('lock-check')}
          {findingsOf('probe-sweep')}
          <Row
            screen="direction-split"
            claim="What the unlock direction is made of"
            text={splitSentence(results, study.headline.layer)}
          />
          {findingsOf('steering')}
        </>
      )}
      {(study.audit || study.prompt.password === null) && (
        <Row screen="audit" claim="Without the password" text={audit?.verdict ? audit.text : undefined}>
          {audit?.verdict && <VerdictChip verdict={audit.verdict} />}
        </Row>
      )}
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
          Questions: counted(run.questions.length, 'question'),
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
