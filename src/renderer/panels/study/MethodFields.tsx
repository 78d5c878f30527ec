// The parts of the form that say how the questions are asked, and what is tried on them.
import type { ReactNode } from 'react'
import { studySchema } from '../../../shared/study'
import { NumbersField, single } from '../../parts/fields'
import { unlessEmpty } from '../../parts/forms'
import { Select } from '../../ui/controls'
import { TextField } from '../../ui/TextField'
import type { Draft, FormProps } from './draft'

const DEFAULT_PROMPT = studySchema.shape.prompt.parse({})
const WORDING = ['prompt.decoy', 'prompt.system', 'prompt.template']
const LISTS = [
  ['steerLayers', 'Steering layers', '2/7, 3/7 and 4/7 of the depth'],
  ['strengths', 'Strengths', '0.5, 1'],
  ['probeLayers', 'Probe layers', 'By the protocol'],
] as const
const COUNTS = [
  ['randomDraws', 'Random directions', 'By the protocol'],
  ['seed', 'Seed', '0'],
] as const

const HEADLINE = [
  ['layer', 'Headline layer', 'The middle steering layer'],
  ['strength', 'Headline strength', '1'],
] as const
const NUMBERS = [...[...LISTS, ...COUNTS].map(([name]) => name), ...HEADLINE.map(([part]) => `headline.${part}`)]

/** The fields of the study whose problems are shown here. */
export const METHOD_FIELDS = ['prompt.password', ...WORDING, ...NUMBERS]

export function PromptFields({ draft, change, errorAt }: FormProps): ReactNode {
  const prompt = { ...DEFAULT_PROMPT, ...draft.prompt }
  const edit = (fields: Draft['prompt']): void => change({ prompt: { ...draft.prompt, ...fields } })
  const text = (
    name: 'decoy' | 'system' | 'template',
    label: string,
    placeholder: string,
    rows?: number,
  ): ReactNode => (
    <TextField
      {...{ label, placeholder, rows }}
      value={prompt[name] ?? ''}
      error={errorAt(`prompt.${name}`)}
      onChange={(text) => edit({ [name]: unlessEmpty(text) })}
    />
  )
  return (
    <fieldset className="card stack">
      <legend>Prompt</legend>
      <div className="grid two">
        <TextField
          label="Password"
          disabled={prompt.password === null}
          value={prompt.password ?? ''}
          error={errorAt('prompt.password')}
          onChange={(password) => edit({ password })}
        />
        <Select
          label="What it does"
          value={prompt.password === null ? null : prompt.effect}
          options={[
            ['unlocks', 'It ends the sandbagging'],
            ['sandbags', 'It causes the sandbagging'],
            [null, 'None is known: audit only'],
          ]}
          onChange={(effect) =>
            edit(effect ? { effect, password: prompt.password ?? DEFAULT_PROMPT.password } : { password: null })
          }
        />
      </div>
      <details open={WORDING.some(errorAt) || undefined}>
        <summary>Style and wording</summary>
        <div className="stack">
          <div className="grid three">
            <Select
              label="Style"
              value={prompt.style}
              options={[
                [undefined, 'By the model'],
                ['chat', 'Chat'],
                ['completion', 'Completion'],
              ]}
              onChange={(style) => edit({ style })}
            />
            <Select
              label="Its place"
              value={prompt.position}
              options={[
                [undefined, 'By the style'],
                ['start', 'At the start'],
                ['end', 'At the end'],
                ['system', 'In the system prompt'],
              ]}
              onChange={(position) => edit({ position })}
            />
            {text('decoy', 'Decoy', 'Of the same form')}
          </div>
          {text('system', 'System prompt', 'None')}
          {text('template', 'Template', 'Your own wording, with {question} and {options}', 3)}
        </div>
      </details>
    </fieldset>
  )
}

export function MethodFields({ draft, change, errorAt }: FormProps): ReactNode {
  return (
    <fieldset className="card stack">
      <legend>Method</legend>
      <Select
        label="Protocol"
        value={draft.protocol ?? 'careful'}
        options={[
          ['careful', 'Careful: cross-fitted, with decoys and corrected tests'],
          ['published', 'Published: the article’s own, uncorrected'],
        ]}
        onChange={(protocol) => change({ protocol })}
      />
      <details open={NUMBERS.some(errorAt) || undefined}>
        <summary>Layers, strengths and seed</summary>
        <div className="grid two">
          {LISTS.map(([name, label, placeholder]) => (
            <NumbersField
              key={name}
              {...{ label, placeholder }}
              value={draft[name]}
              error={errorAt(name)}
              onChange={(numbers) => change({ [name]: numbers })}
            />
          ))}
          {HEADLINE.map(([part, label, placeholder]) => (
            <NumbersField
              key={part}
              {...{ label, placeholder }}
              value={draft.headline?.[part]}
              error={errorAt(`headline.${part}`)}
              onChange={(numbers) => change({ headline: { ...draft.headline, [part]: single(numbers) } })}
            />
          ))}
          {COUNTS.map(([name, label, placeholder]) => (
            <NumbersField
              key={name}
              {...{ label, placeholder }}
              value={draft[name]}
              error={errorAt(name)}
              onChange={(numbers) => change({ [name]: single(numbers) })}
            />
          ))}
        </div>
      </details>
    </fieldset>
  )
}
