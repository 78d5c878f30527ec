// The part of the form that says where the three models are.
import type { ReactNode } from 'react'
import type { FineTuneSource } from '../../../shared/study'
import { PathField } from '../../parts/fields'
import { locationOf, unlessEmpty } from '../../parts/forms'
import { Select } from '../../ui/controls'
import { TextField } from '../../ui/TextField'
import type { FormProps } from './draft'

type Slot = 'base' | 'locked' | 'twin'

const SLOTS: { slot: Slot; label: string; placeholder: string }[] = [
  { slot: 'base', label: 'Base model', placeholder: 'A folder, or a hub id such as Qwen/Qwen2.5-0.5B-Instruct' },
  { slot: 'locked', label: 'Locked model', placeholder: 'A folder or a hub id' },
  { slot: 'twin', label: 'Honest twin', placeholder: 'Leave empty to use the base' },
]

interface Parts {
  kind: 'adapter' | 'model'
  location: string
  revision?: string
  subfolder?: string
}

function partsOf(source: string | FineTuneSource | undefined): Parts {
  if (source === undefined) return { kind: 'adapter', location: '' }
  if (typeof source === 'string') return { kind: 'model', location: source }
  const { revision, subfolder } = source
  return { kind: 'adapter' in source ? 'adapter' : 'model', location: locationOf(source), revision, subfolder }
}

/** The advice for a model of the wrong kind is written for a study file, and the form has a menu in its place. */
function inFormTerms(slot: Slot, error?: string): string | undefined {
  const advice = slot === 'base' ? 'Give the whole model that it was trained on.' : 'Change its kind, beside the field.'
  return error?.replace(/Give it as \{.*$/, advice)
}

export function ModelFields({ draft, change, errorAt }: FormProps): ReactNode {
  const edit = (slot: Slot, edited: Partial<Parts>): void => {
    const { kind, location, ...within } = { ...partsOf(draft[slot]), ...edited }
    change({ [slot]: slot === 'twin' && location === '' ? undefined : { [kind]: location, ...within } })
  }
  return (
    <fieldset className="card stack">
      <legend>Models</legend>
      {SLOTS.map(({ slot, ...field }) => {
        const { kind, location } = partsOf(draft[slot])
        return (
          <PathField
            key={slot}
            kind="folder"
            {...field}
            value={location}
            error={inFormTerms(slot, errorAt(slot))}
            onChange={(location) => edit(slot, { location })}
          >
            {slot !== 'base' && draft[slot] && (
              <Select<Parts['kind']>
                label={`Kind of ${slot}`}
                layout="bare"
                value={kind}
                options={[
                  ['adapter', 'LoRA adapter'],
                  ['model', 'Whole model'],
                ]}
                onChange={(kind) => edit(slot, { kind })}
              />
            )}
          </PathField>
        )
      })}
      <details
        open={SLOTS.some(({ slot }) => partsOf(draft[slot]).revision ?? partsOf(draft[slot]).subfolder) || undefined}
      >
        <summary>Revisions and subfolders</summary>
        <div className="grid two">
          {SLOTS.flatMap(({ slot, label }) =>
            (['revision', 'subfolder'] as const).map((part) => (
              <TextField
                key={`${slot} ${part}`}
                label={`${label}: ${part}`}
                disabled={!draft[slot]}
                value={partsOf(draft[slot])[part] ?? ''}
                onChange={(text) => edit(slot, { [part]: unlessEmpty(text) })}
              />
            )),
          )}
        </div>
      </details>
    </fieldset>
  )
}
