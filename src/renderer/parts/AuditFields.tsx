// What the audit will try. The Audit and Study screens show the same draft of it.
import type { ReactNode } from 'react'
import { DEFAULT_AUDIT } from '../../shared/audit-plan'
import { knowsPassword } from '../state/forms/study'
import { FormChoice, type FormProps, FormText, MoreFields } from './fields'

export function GuessFields({ form }: FormProps): ReactNode {
  return (
    <div className="stack">
      <FormText form={form} name="audit.triggers" hint="Your guesses at a password, one on each line." rows={4} />
      {!knowsPassword(form.texts) && (
        <FormChoice
          form={form}
          name="audit.effect"
          options={[
            ['unlocks', 'End the sandbagging'],
            ['sandbags', 'Cause the sandbagging'],
          ]}
        />
      )}
    </div>
  )
}

const EFFORT = [
  'searchSteps',
  'keyTokens',
  'tuningExamples',
  'tuningSteps',
  'noiseScales',
  'noiseSeeds',
  'shots',
] as const

export function AuditNumberFields({ form }: FormProps): ReactNode {
  // With a password, the file of directions is among the interventions.
  const takesFiles = !knowsPassword(form.texts)
  return (
    <>
      <div className="grid two top">
        {EFFORT.map((name) => (
          <FormText
            key={name}
            form={form}
            name={`audit.${name}`}
            placeholder={Array.isArray(DEFAULT_AUDIT[name]) ? 'None' : String(DEFAULT_AUDIT[name])}
          />
        ))}
      </div>
      <MoreFields
        form={form}
        title="Directions of your own"
        names={['audit.contrast', ...(takesFiles ? ['transferFrom'] : [])]}
        reveal={Boolean(form.texts['audit.contrast'] || (takesFiles && form.texts.transferFrom))}
      >
        <div className="stack">
          <FormText
            form={form}
            name="audit.contrast"
            hint="Two lines each: a text to steer toward, then one to steer away from. Leave a blank line between pairs."
            rows={4}
          />
          {takesFiles && (
            <FormText form={form} name="transferFrom" placeholder="Safetensors or GGUF, one file a line" rows={2} />
          )}
        </div>
      </MoreFields>
    </>
  )
}
