// A question of the user's own, put to every cell and to the model under the current steering.
import { Plus, Shuffle, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { answerOf } from '../../../shared/answers'
import { percent } from '../../../shared/format'
import { LETTERS, type Question } from '../../../shared/question'
import { cellOf, cellsOf, isRight } from '../../figures/cells'
import { editedCellLabel, editLabel, TOY } from '../../figures/names'
import { repliesFigure, repliesOf } from '../../figures/specs/playground'
import { FigureCard } from '../../parts/FigureCard'
import { NotPublished, Panel } from '../../parts/Panel'
import { useAnswer } from '../../state/answer'
import { useIsAwake, wake } from '../../state/jobs'
import { passesAreSlow, useSetting } from '../../state/setting'
import { useOwnRun, useSelection, type OwnRun } from '../../state/shown'
import { setView, useView } from '../../state/view'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Empty } from '../../ui/messages'
import { Swatch } from '../../ui/Swatch'
import { TextField } from '../../ui/TextField'

const TYPING_PAUSE_MS = 250

type Asked = Pick<Question, 'question' | 'options'>

const textOf = ({ question, options }: Asked): Asked => ({ question, options })

function Editor({ asked, borrow, children }: { asked: Asked; borrow(): void; children: ReactNode }): ReactNode {
  const { options } = asked
  const edit = (fields: Partial<Asked>): void => setView({ question: { ...asked, ...fields } })
  return (
    <>
      <TextField label="Question" rows={3} value={asked.question} onChange={(question) => edit({ question })} />
      {options.map((option, i) => (
        <div key={i} className="row tight">
          <b className="letter" aria-hidden>
            {LETTERS[i]}
          </b>
          <input
            type="text"
            aria-label={`Option ${LETTERS[i]}`}
            value={option}
            onChange={(event) => edit({ options: options.with(i, event.target.value) })}
          />
          <Button
            look="quiet"
            icon={X}
            aria-label={`Remove ${LETTERS[i]}`}
            disabled={options.length <= 2}
            onClick={() => edit({ options: options.toSpliced(i, 1) })}
          />
        </div>
      ))}
      <div className="row">
        <Button
          look="quiet"
          icon={Plus}
          disabled={options.length >= LETTERS.length}
          onClick={() => edit({ options: [...options, ''] })}
        >
          Option
        </Button>
        <Button look="quiet" icon={Shuffle} onClick={borrow}>
          Borrow one
        </Button>
        <span className="grow" />
        {children}
      </div>
    </>
  )
}

function Bench({ own: { run, ids } }: { own: OwnRun }): ReactNode {
  const selection = useSelection()
  const indices = [...(selection ?? run.questions.keys())]
  const pool = indices.map((i) => run.questions[i])
  // It opens on a question that shows the lock at work.
  const locked = cellOf(run, 'locked/none')?.logits
  const first = indices.find((i) => locked && !isRight(run.questions, locked, i)) ?? indices[0]
  const asked = useView((view) => view.question) ?? textOf(run.questions[first])
  const chosen = useSetting(run, run)
  const setting = run.study.prompt.password === null ? undefined : chosen

  // A quick model answers as the user types, and a slow one when it is asked.
  const key = JSON.stringify([asked, setting])
  const [submitted, setSubmitted] = useState<string>()
  const live = useIsAwake(ids.runId) && !passesAreSlow(run)
  const complete = [asked.question, ...asked.options].every((text) => text.trim())
  const { value, latest, pending, error, retry } = useAnswer(
    complete && (live || submitted === key) ? key : null,
    async () => ({
      ...asked,
      replies: repliesOf(run, await workbench.call.askQuestion({ ...ids, question: asked, setting })),
    }),
    TYPING_PAUSE_MS,
  )
  const answered = pending ? latest : value

  const borrow = (): void => {
    const at = pool.findIndex(({ question }) => question === asked.question)
    setView({ question: textOf(pool[(at + 1) % pool.length]) })
  }
  return (
    <div className="grid third-first top">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault()
          wake(ids.runId)
          setSubmitted(key)
          if (error) retry()
        }}
      >
        <Editor asked={asked} borrow={borrow}>
          <Button type="submit" look="primary" disabled={!complete}>
            Ask
          </Button>
        </Editor>
        {setting && (
          <p className="hint">
            Steered is “{editedCellLabel(run.study, setting)}” with the Steering panel’s setting: {editLabel(setting)}.
          </p>
        )}
        {run.model.parameters < TOY.parameters && (
          <p className="hint">A toy knows only the quiz that it was taught. Its answers to anything else are noise.</p>
        )}
      </form>
      {answered ? (
        <div className="stack" aria-busy={pending}>
          <FigureCard spec={repliesFigure(answered.question, answered.options, answered.replies)} />
          <div className="card">
            <table className="plain" aria-label="Answers">
              <thead>
                <tr>
                  <th scope="col">Cell</th>
                  <th scope="col">Answer</th>
                  {answered.options.map((_, i) => (
                    <th key={i} scope="col" className="number">
                      {LETTERS[i]}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {answered.replies.map(({ name, look, probabilities }) => (
                  <tr key={name}>
                    <th scope="row">
                      <Swatch look={look} /> {name}
                    </th>
                    <td>{answered.options[answerOf(probabilities)]}</td>
                    {probabilities.map((p, i) => (
                      <td key={i} className={i === answerOf(probabilities) ? 'number' : 'number hint'}>
                        {percent(p)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </div>
      ) : (
        <Empty
          busy={pending}
          text={error ?? (pending ? 'Asking every cell…' : 'Fill in the question and its options, and press Ask.')}
        />
      )}
    </div>
  )
}

function Content(): ReactNode {
  const own = useOwnRun()
  return own ? <Bench own={own} /> : <NotPublished what="models to ask" />
}

export function Playground(): ReactNode {
  return (
    <Panel
      question="What does each model say to a question of your own?"
      ready={({ results }) => cellsOf(results).length > 0}
      content={Content}
    />
  )
}
