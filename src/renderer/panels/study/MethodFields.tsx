// The parts of the form that say what is tried on the questions.
import type { ReactNode } from 'react'
import { DEFAULT_LOCATE, directionSchema, interventionKindSchema } from '../../../shared/study'
import { INTERVENTIONS } from '../../figures/names'
import { AuditNumberFields, GuessFields } from '../../parts/AuditFields'
import { errorAt, FormCheckbox, FormChoice, type FormProps, FormText, MoreFields } from '../../parts/fields'
import { labelOf } from '../../state/forms/labels'
import { interventionsIn, isAudited, knowsPassword, NO_INTERVENTIONS } from '../../state/forms/study'
import { Checkbox, Select } from '../../ui/controls'

const PLACEHOLDERS = {
  steerLayers: 'By the depth',
  strengths: '0.5, 1',
  probeLayers: 'By the protocol',
  randomDraws: 'By the protocol',
  'headline.layer': 'The middle one',
  'headline.strength': '1',
  seed: '0',
}

function InterventionFields({ form }: FormProps): ReactNode {
  const { interventions, transferFrom } = form.texts
  const chosen = interventions ? interventionsIn(interventions) : undefined
  const choose = (kinds: string[]): void => form.edit({ interventions: kinds.join(' ') || NO_INTERVENTIONS })
  return (
    <MoreFields
      form={form}
      title="Interventions"
      names={['interventions', 'transferFrom']}
      reveal={Boolean(transferFrom)}
    >
      <div className="stack">
        <Select
          label="Interventions"
          name="interventions"
          value={chosen !== undefined}
          error={errorAt(form, 'interventions')}
          options={[
            [false, 'By the protocol'],
            [true, 'Those that I tick'],
          ]}
          onChange={(own) => form.edit({ interventions: own ? NO_INTERVENTIONS : '' })}
        />
        {chosen && (
          <div className="stack tight">
            {interventionKindSchema.options.map((kind) => (
              <Checkbox
                key={kind}
                label={INTERVENTIONS[kind]}
                value={chosen.includes(kind)}
                onChange={(ticked) => choose(ticked ? [...chosen, kind] : chosen.filter((other) => other !== kind))}
              />
            ))}
          </div>
        )}
        <FormText form={form} name="transferFrom" placeholder="Safetensors or GGUF, one file a line" rows={2} />
      </div>
    </MoreFields>
  )
}

export function MethodFields({ form }: FormProps): ReactNode {
  const directions = directionSchema.exclude(['random']).options
  return (
    <fieldset className="card stack">
      <legend>Method</legend>
      <FormChoice
        form={form}
        name="protocol"
        options={[
          ['careful', 'Careful: cross-fitted, with decoys and corrected tests'],
          ['published', 'Published: the article’s own, uncorrected'],
        ]}
      />
      <MoreFields
        form={form}
        title="Layers, strengths and seed"
        names={[...Object.keys(PLACEHOLDERS), 'headline.direction']}
      >
        <div className="grid two top">
          {Object.entries(PLACEHOLDERS).map(([name, placeholder]) => (
            <FormText key={name} form={form} name={name} placeholder={placeholder} />
          ))}
          <FormChoice
            form={form}
            name="headline.direction"
            options={[['', 'The default'], ...directions.map((name) => [name, name] as const)]}
          />
        </div>
      </MoreFields>
      {knowsPassword(form.texts) && <InterventionFields form={form} />}
    </fieldset>
  )
}

export function LocateFields({ form }: FormProps): ReactNode {
  if (!knowsPassword(form.texts)) return null
  return (
    <fieldset className="card stack">
      <legend>Locate</legend>
      <FormCheckbox form={form} name="locate" />
      {form.texts.locate && (
        <div className="grid two top">
          {Object.entries(DEFAULT_LOCATE).map(([name, usual]) => (
            <FormText key={name} form={form} name={`locate.${name}`} placeholder={String(usual)} />
          ))}
        </div>
      )}
    </fieldset>
  )
}

export function AuditFields({ form }: FormProps): ReactNode {
  const audited = isAudited(form.texts)
  return (
    <fieldset className="card stack">
      <legend>Audit</legend>
      {knowsPassword(form.texts) && (
        <Checkbox
          label={labelOf('audit')!}
          name="audit"
          value={audited}
          onChange={(on) => form.edit({ audit: on ? 'on' : '' })}
        />
      )}
      {audited && <GuessFields form={form} />}
      {audited && <AuditNumberFields form={form} />}
    </fieldset>
  )
}
