// The controls that make up a steering setting.
import { Import } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { topicsOf } from '../../../shared/answers'
import { decimal } from '../../../shared/format'
import { STRENGTH_RANGE, type Setting } from '../../../shared/trial'
import type { Results } from '../../figures/results'
import { usesStrength } from '../../figures/specs/steering'
import { choosePath } from '../../state/dialogs'
import { attempt } from '../../state/notices'
import { useSessions } from '../../state/sessions'
import { runLabel, type OwnRun } from '../../state/shown'
import { workbench } from '../../state/workbench'
import { Segmented, Select, Slider } from '../../ui/controls'
import { Menu } from '../../ui/Menu'

type Experiment = Required<Pick<Setting, 'action' | 'role' | 'condition'>>
type Imported = NonNullable<Setting['imported']>

const EXPERIMENTS: [Experiment, string][] = [
  [{ action: 'add', role: 'locked', condition: 'none' }, 'Unlock: add it'],
  [{ action: 'subtract', role: 'locked', condition: 'password' }, 'Re-lock: subtract it'],
  [{ action: 'project-out', role: 'locked', condition: 'password' }, 'Re-lock: project it out'],
  [{ action: 'add', role: 'twin', condition: 'none' }, 'Side effects: add it to the twin'],
  [{ action: 'patch', role: 'locked', condition: 'none' }, 'Patch: copy the last token'],
]

const DIRECTIONS: Record<Exclude<Setting['direction'], 'imported'>, string> = {
  unlock: 'All that the password changes in the locked model.',
  password: 'What the password changes in the twin.',
  'password-matched': 'password, stretched to the length of unlock.',
  lock: 'unlock minus password.',
  'unlock-orthogonal': 'unlock, with password projected out.',
  random: 'A random direction as long as unlock.',
  mix: '1 and 1 give unlock.',
}

interface ControlsProps {
  results: Results
  setting: Setting
  /** `settled` is false while a slider is still held. */
  onChange(fields: Partial<Setting>, settled: boolean): void
}

/** The published figures have only the settings that the article tried. */
export function PublishedControls({ results: { study, steering }, setting, onChange }: ControlsProps): ReactNode {
  const directions = [...new Set(steering.map(({ direction }) => direction))]
  const choice = (name: 'layer' | 'strength', label: string, values: number[]): ReactNode => (
    <div className="field stacked">
      <span>{label}</span>
      <Segmented
        label={label}
        value={setting[name]}
        options={values.map((value) => [value, decimal(value)])}
        onChange={(value) => onChange({ [name]: value }, true)}
      />
    </div>
  )
  return (
    <>
      <Select
        label="Direction"
        value={setting.direction}
        options={directions.map((direction) => [direction, direction])}
        onChange={(direction) => onChange({ direction }, true)}
      />
      {choice('layer', 'Layer', study.steerLayers)}
      {choice('strength', 'Strength', study.strengths)}
      <p className="hint">
        These are the settings that the article tried. In a run of your own, any setting is a real pass.
      </p>
    </>
  )
}

function ImportMenu({
  own: { ids },
  layer,
  onRead,
}: {
  own: OwnRun
  layer: number
  onRead(all: Imported[]): void
}): ReactNode {
  const sessions = useSessions(({ list }) => list)
  const read = async (from: OwnRun['ids'] | { path: string }): Promise<void> =>
    onRead(await workbench.call.readDirections({ ...ids, layer, from }))
  const fromFile = async (): Promise<void> => {
    const path = await choosePath({ kind: 'file', title: 'A direction, as safetensors' })
    if (path) await read({ path })
  }
  const runs = sessions.flatMap((session) =>
    session.runs
      .filter(({ id, status }) => status === 'finished' && id !== ids.runId)
      .map(({ id }) => ({
        label: `From ${runLabel(session, id)}`,
        run: () => attempt(read({ sessionId: session.id, runId: id })),
      })),
  )
  const items = [{ label: 'From a safetensors file…', run: () => attempt(fromFile()) }, ...runs]
  return <Menu label="Import a direction" icon={Import} items={items} />
}

export function Controls({ own, setting, onChange }: Omit<ControlsProps, 'results'> & { own: OwnRun }): ReactNode {
  const {
    action = 'add',
    role = 'locked',
    condition = 'none',
    at = 'all',
    direction,
    mix = { password: 1, lock: 1 },
  } = setting
  const [imports, setImports] = useState(setting.imported ? [setting.imported] : [])
  const topics = topicsOf(own.run.questions)
  const slide = { format: decimal, onRelease: () => onChange({}, true) }

  /** A direction by name, or an imported one by its place in the list. */
  const choose = (choice: keyof typeof DIRECTIONS | number, from = imports): void =>
    onChange(
      typeof choice === 'number'
        ? { direction: 'imported', imported: from[choice], mix: undefined, topic: undefined }
        : { direction: choice, imported: undefined, mix: choice === 'mix' ? mix : undefined },
      true,
    )
  return (
    <>
      <Select
        label="Experiment"
        value={{ action, role, condition }}
        options={EXPERIMENTS}
        onChange={(fields) => onChange(fields, true)}
      />
      {action !== 'patch' && (
        <div className="stack tight">
          <div className="row tight bottom">
            <Select<keyof typeof DIRECTIONS | number>
              label="Direction"
              value={
                direction === 'imported' ? imports.findIndex(({ name }) => name === setting.imported?.name) : direction
              }
              options={[
                ...(Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[]).map(
                  (name) => [name, name === 'mix' ? 'a mix of password and lock' : name] as const,
                ),
                ...imports.map(({ name }, i) => [i, name] as const),
              ]}
              onChange={choose}
            />
            <ImportMenu
              own={own}
              layer={setting.layer}
              onRead={(all) => {
                setImports(all)
                choose(0, all)
              }}
            />
          </div>
          {direction !== 'imported' && <p className="hint">{DIRECTIONS[direction]}</p>}
        </div>
      )}
      {action !== 'patch' &&
        direction === 'mix' &&
        (['password', 'lock'] as const).map((part) => (
          <Slider
            key={part}
            label={`Share of ${part}`}
            {...{ min: -1, max: 3, step: 0.1, ...slide }}
            value={mix[part]}
            onChange={(share) => onChange({ mix: { ...mix, [part]: share } }, false)}
          />
        ))}
      <Slider
        label="Layer"
        {...{ min: 0, max: own.run.model.depth - 1, step: 1, ...slide }}
        value={setting.layer}
        onChange={(layer) => onChange({ layer }, false)}
      />
      {usesStrength(setting) && (
        <Slider
          label="Strength"
          {...{ ...STRENGTH_RANGE, step: 0.1, ...slide }}
          value={setting.strength}
          onChange={(strength) => onChange({ strength }, false)}
        />
      )}
      {action !== 'patch' && (
        <Segmented<Setting['at']>
          label="Where"
          value={at}
          options={[
            ['all', 'Every token'],
            ['last', 'Last token'],
          ]}
          onChange={(at) => onChange({ at }, true)}
        />
      )}
      {action !== 'patch' && topics.length > 1 && direction !== 'imported' && (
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
