// The part of the form that says where the questions are.
import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { questionSets, type QuestionSet } from '../../../shared/question'
import { QuestionSetFields } from '../../parts/QuestionSetFields'
import { Button, Select } from '../../ui/controls'
import type { FormProps } from './draft'

export function QuestionFields({ draft, change, errorAt, topics }: FormProps & { topics: string[] }): ReactNode {
  const sets = questionSets(draft.questions)
  const put = (next: QuestionSet[]): void => change({ questions: next.length === 1 ? next[0] : next })
  const errors = sets.map((_, i) => errorAt(`questions.${i}`))
  const choices = [...new Set([...topics, draft.targetTopic ?? []].flat())]
  return (
    <fieldset className="card stack">
      <legend>Questions</legend>
      {sets.map((set, i) => (
        <QuestionSetFields
          key={i}
          label={sets.length === 1 ? 'Question source' : `Question source ${i + 1}`}
          set={set}
          error={errors[i] ?? (i === 0 && !errors.some(Boolean) ? errorAt('questions') : undefined)}
          removable={sets.length > 1}
          onChange={(next) => put(next ? sets.with(i, next) : sets.toSpliced(i, 1))}
        />
      ))}
      <div className="row">
        <Select
          label="Target topic"
          layout="inline"
          value={draft.targetTopic}
          options={[[undefined, 'All questions'], ...choices.map((topic) => [topic, topic] as const)]}
          onChange={(targetTopic) => change({ targetTopic })}
        />
        <span className="grow" />
        <Button look="quiet" icon={Plus} onClick={() => put([...sets, { file: '' }])}>
          Add a source
        </Button>
      </div>
      {errorAt('targetTopic') && <p className="error">{errorAt('targetTopic')}</p>}
    </fieldset>
  )
}
