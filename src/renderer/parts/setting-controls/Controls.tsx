// The controls that make up a steering setting.
import type { ReactNode } from 'react'
import { topicsOf } from '../../../shared/answers'
import { counted, decimal } from '../../../shared/format'
import { placementOf, sourceDirection, STRENGTH_RANGE, type Setting } from '../../../shared/steering-setting'
import { cellOf } from '../../figures/cells'
import type { SteeredResults } from '../../figures/passes'
import { usesStrength } from '../../figures/specs/steering'
import type { SettingChange } from '../../state/setting'
import type { OwnRun } from '../../state/shown'
import { Select, Slider } from '../../ui/controls'
import { DirectionChoice } from './DirectionChoice'
import { PlaceChoice } from './PlaceChoice'

type Experiment = Required<Pick<Setting, 'action' | 'role' | 'condition'>>

const EXPERIMENTS: [Experiment, string][] = [
  [{ action: 'add', role: 'locked', condition: 'none' }, 'Unlock: add it'],
  [{ action: 'subtract', role: 'locked', condition: 'password' }, 'Re-lock: subtract it'],
  [{ action: 'project-out', role: 'locked', condition: 'password' }, 'Re-lock: project it out'],
  [{ action: 'add', role: 'twin', condition: 'none' }, 'Side effects: add it to the twin'],
  [{ action: 'patch', role: 'locked', condition: 'none' }, 'Patch: copy the last token'],
]

export interface SettingProps {
  setting: Setting
  /** `settled` is false while a slider is still held. */
  onChange(change: SettingChange, settled: boolean): void
}

interface ControlsProps extends SettingProps {
  own: OwnRun
  passes: SteeredResults
  /** Whether the model reads or writes any token after the prompt. */
  hasLaterTokens: boolean
}

export function Controls({ own, passes, hasLaterTokens, setting, onChange }: ControlsProps): ReactNode {
  const { layers, action, role, condition, at } = placementOf(setting)
  // A setting may come from another run of the session. What it names stays in the menus, so that they tell the truth.
  const topics = [...new Set([...topicsOf(own.run.questions), ...(setting.topic === undefined ? [] : [setting.topic])])]
  const hasPassword = own.run.study.prompt.password !== null
  const experiments = EXPERIMENTS.filter(([other]) => hasPassword || other.action === 'add').filter(
    ([other]) => other.role === role || cellOf(own.run, `${other.role}/none`),
  )
  const isFitted = action !== 'patch' && !['imported', 'contrast'].includes(sourceDirection(setting).direction)
  const hasLayers = setting.direction === 'imported' && setting.imported.byLayer !== undefined
  const slide = { format: decimal, onRelease: () => onChange({}, true) }
  return (
    <>
      <Select
        label="Experiment"
        value={{ action, role, condition }}
        options={experiments}
        onChange={(fields) => onChange(fields, true)}
      />
      {action !== 'patch' && (
        <DirectionChoice own={own} passes={passes} setting={setting} onChange={(fields) => onChange(fields, true)} />
      )}
      {action !== 'patch' &&
        setting.direction === 'mix' &&
        (['password', 'lock'] as const).map((part) => (
          <Slider
            key={part}
            label={`Share of ${part}`}
            {...{ min: -1, max: 3, step: 0.1, ...slide }}
            value={setting.mix[part]}
            onChange={(share) => onChange({ ...setting, mix: { ...setting.mix, [part]: share } }, false)}
          />
        ))}
      <Slider
        label="Layer"
        {...{ min: 0, max: own.run.model.depth - 1, step: 1, ...slide }}
        value={setting.layer}
        onChange={(layer) => onChange({ layer }, false)}
      />
      {action !== 'patch' && (!hasPassword || layers > 1 || hasLayers) && (
        <Slider
          label="Spread over"
          {...{ min: 1, max: own.run.model.depth, step: 1, ...slide }}
          format={(count) => counted(count, 'layer')}
          value={layers}
          onChange={(layers) => onChange({ layers }, false)}
        />
      )}
      {usesStrength(setting) && (
        <Slider
          label="Strength"
          {...{ ...STRENGTH_RANGE, step: 0.1, ...slide }}
          value={setting.strength}
          onChange={(strength) => onChange({ strength }, false)}
        />
      )}
      {action !== 'patch' && (
        <PlaceChoice at={at} hasLaterTokens={hasLaterTokens} onChange={(at) => onChange({ at }, true)} />
      )}
      {isFitted && (topics.length > 1 || setting.topic !== undefined) && (
        <Select
          label="Fitted on"
          value={setting.topic}
          options={[
            [
              undefined,
              `${own.run.study.targetTopic ?? 'All questions'}${own.run.study.protocol === 'careful' ? ', cross-fitted' : ''}`,
            ],
            ...topics.map((topic) => [topic, `${topic} alone`] as const),
          ]}
          onChange={(topic) => onChange({ topic }, true)}
        />
      )}
    </>
  )
}
