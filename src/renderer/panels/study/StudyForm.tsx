// The form for a study, new or belonging to the open session, checked as it is typed.
import { Play } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { topicsOf } from '../../../shared/answers'
import { studySchema } from '../../../shared/study'
import { SAMPLE_SIZE } from '../../../shared/trial'
import { concerns, TYPING_PAUSE_MS } from '../../parts/forms'
import { Page } from '../../parts/Panel'
import { useAnswer } from '../../state/answer'
import { runAsNewSession, startRun, useIsAwake, useJob } from '../../state/jobs'
import { attempt } from '../../state/notices'
import { updateSession, useSession, useSessions } from '../../state/sessions'
import { useRecord } from '../../state/shown'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Banner, Spinner } from '../../ui/messages'
import { BLANK, hasQuestions, isFilledIn, named, type Draft, type FormProps } from './draft'
import { METHOD_FIELDS, MethodFields, PromptFields } from './MethodFields'
import { ModelFields } from './ModelFields'
import { Costs, ParsedQuestions, Prompts } from './previews'
import { QuestionFields } from './QuestionFields'

const LONG_STUDY_SECONDS = 600
const PLACED_FIELDS = ['base', 'locked', 'twin', 'questions', 'targetTopic', ...METHOD_FIELDS]

export function StudyForm(): ReactNode {
  const [session, place] = [useSession(), useSessions(({ place }) => place)]
  const begun = session ?? (place.kind === 'draft' ? place : undefined)
  const [draft, setDraft] = useState<Draft>(begun?.placed?.study ?? BLANK)
  const about = useAnswer('about', () => workbench.call.about())
  const folder = begun?.placed?.folder ?? about.value?.folder

  // A session may be a colleague's, so its sources are not looked at until the user asks.
  const [touched, setTouched] = useState(!session)
  const awake = useIsAwake(useRecord()?.id ?? '')
  const ask = (touched || awake) && folder !== undefined
  const checked = useAnswer(
    ask && isFilledIn(draft) ? draft : null,
    () => workbench.call.preflight({ study: draft, folder: folder! }),
    TYPING_PAUSE_MS,
  )
  const questions = useAnswer(
    ask && hasQuestions(draft) ? draft.questions : null,
    () => workbench.call.readQuestions({ source: draft.questions, folder: folder! }),
    TYPING_PAUSE_MS,
  )

  const preflight = checked.pending ? checked.latest : checked.value
  const problems =
    checked.value?.problems ?? (questions.error ? [{ field: 'questions', message: questions.error }] : [])
  const form: FormProps = {
    draft,
    errorAt: (field) => problems.find((problem) => concerns(problem, field))?.message,
    change(fields) {
      const next = { ...draft, ...fields }
      setDraft(next)
      setTouched(true)
      const { data: study } = studySchema.safeParse(next)
      if (session && study) updateSession({ placed: { ...session.placed, study } })
    },
  }

  const running = useJob('run')
  const ready = checked.value?.problems.length === 0 && !running
  const long =
    (preflight?.estimate?.seconds ?? 0) > LONG_STUDY_SECONDS && (preflight?.questions?.count ?? 0) > SAMPLE_SIZE
  const run = (sample?: number): void =>
    attempt(
      session
        ? startRun(sample)
        : runAsNewSession({ study: studySchema.parse(named(draft)), folder: folder! }, begun?.preset, sample),
    )
  const elsewhere = problems.filter((problem) => !PLACED_FIELDS.some((field) => concerns(problem, field)))

  return (
    <Page question={session ? 'What does this session study?' : 'Which organism do you want to study?'}>
      <div className="grid two top">
        <div className="stack">
          <ModelFields {...form} />
          <QuestionFields {...form} topics={topicsOf(questions.latest ?? [])} />
          <PromptFields {...form} />
          <MethodFields {...form} />
        </div>
        <div className="stack preview">
          <section className="card stack" aria-label="Preflight" aria-busy={checked.pending}>
            <div className="row">
              <h3>Before it runs</h3>
              {checked.pending && <Spinner />}
            </div>
            {!isFilledIn(draft) && (
              <p className="hint">Type, choose or drop a base model, a locked model and the questions.</p>
            )}
            {problems.length > elsewhere.length && <p className="error">Correct the marked fields.</p>}
            {[...elsewhere.map(({ message }) => message), checked.error ?? []].flat().map((text) => (
              <Banner key={text} kind="error" text={text} />
            ))}
            {preflight && <Costs preflight={preflight} />}
            {preflight?.warnings.map((text) => (
              <Banner key={text} kind="info" text={text} />
            ))}
            <div className="row">
              {!ask && session && <Button onClick={() => setTouched(true)}>Check the study</Button>}
              {long && (
                <Button look="primary" icon={Play} disabled={!ready} onClick={() => run(SAMPLE_SIZE)}>
                  Quick study of {SAMPLE_SIZE} questions
                </Button>
              )}
              <Button look={long ? undefined : 'primary'} icon={Play} disabled={!ready} onClick={() => run()}>
                Run the study
              </Button>
            </div>
          </section>
          {questions.value && <ParsedQuestions questions={questions.value} />}
          {preflight && preflight.prompts.length > 0 && <Prompts prompts={preflight.prompts} />}
        </div>
      </div>
    </Page>
  )
}
