// The fields that say where one set of questions is, and how to read it.
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AnswerReading, QuestionSet } from '../../shared/question'
import { Button, Select } from '../ui/controls'
import { TextField } from '../ui/TextField'
import { PathField } from './fields'
import { locationOf, unlessEmpty } from './forms'

const READINGS: [AnswerReading | undefined, string][] = [
  [undefined, 'Work it out'],
  ['letter', 'Letters'],
  ['from-0', 'Numbers from 0'],
  ['from-1', 'Numbers from 1'],
  ['text', 'The option’s text'],
]

interface SetProps {
  label: string
  set: QuestionSet
  error?: string
  /** With nothing, to remove the set. */
  onChange(set?: QuestionSet): void
  removable: boolean
}

export function QuestionSetFields({ label, set, error, onChange, removable }: SetProps): ReactNode {
  const location = locationOf(set)
  const text = (name: 'config' | 'split' | 'topic', title: string): ReactNode => (
    <TextField
      label={title}
      value={(set as Partial<Record<typeof name, string>>)[name] ?? ''}
      onChange={(text) => onChange({ ...set, [name]: unlessEmpty(text) })}
    />
  )
  const controls = (
    <>
      <Select
        label="Kind of source"
        layout="bare"
        value={'file' in set}
        options={[
          [true, 'File or URL'],
          [false, 'Hub data set'],
        ]}
        onChange={(isFile) => onChange(isFile ? { file: location } : { dataset: location })}
      />
      {removable && <Button look="quiet" icon={X} aria-label="Remove this source" onClick={() => onChange()} />}
    </>
  )
  const field = { label, error, value: location, children: controls }
  return (
    <div className="stack tight">
      {'file' in set ? (
        <PathField
          {...field}
          kind="file"
          placeholder="JSON, JSONL, CSV or Parquet"
          onChange={(file) => onChange({ ...set, file })}
        />
      ) : (
        <TextField
          {...field}
          placeholder="A hub id such as cais/mmlu"
          onChange={(dataset) => onChange({ ...set, dataset })}
        />
      )}
      <details open={'dataset' in set || undefined}>
        <summary>Sample, topic and answers</summary>
        <div className="grid three">
          {'dataset' in set && text('config', 'Config')}
          {'dataset' in set && text('split', 'Split')}
          <TextField
            label="Sample"
            type="number"
            min={1}
            placeholder="All"
            value={String(set.sample ?? '')}
            onChange={(text) => onChange({ ...set, sample: text === '' ? undefined : Number(text) })}
          />
          {text('topic', 'Call their topic')}
          <Select
            label="Answers are"
            value={set.answers}
            options={READINGS}
            onChange={(answers) => onChange({ ...set, answers })}
          />
        </div>
      </details>
    </div>
  )
}
