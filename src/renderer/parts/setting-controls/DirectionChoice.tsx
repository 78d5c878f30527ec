// The Direction menu, with the directions that were imported, and a word on the one that is chosen.
import { Import } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { decimal } from '../../../shared/format'
import type { Run } from '../../../shared/run'
import { runLabel } from '../../../shared/run-label'
import { lengthLabel } from '../../../shared/setting-labels'
import {
  importedAt,
  layerWithDirection,
  sourceDirection,
  type Direction,
  type Imported,
  type Setting,
} from '../../../shared/steering-setting'
import { directionKey, distinctImports, namedDirection } from '../../figures/directions'
import type { SteeredResults } from '../../figures/passes'
import { choosePath } from '../../state/dialogs'
import { attempt } from '../../state/notices'
import { useSessions } from '../../state/sessions'
import { NAMED, type Named, offeredDirections } from '../../state/setting'
import type { OwnRun } from '../../state/shown'
import { setView, useView } from '../../state/view'
import { workbench } from '../../state/workbench'
import { Select } from '../../ui/controls'
import { Menu } from '../../ui/Menu'

function importedHint({ directions }: Run, layer: number, imported: Imported): string {
  const vector = importedAt(imported, layer)
  if (!vector) {
    const layers = imported.byLayer!.flatMap((own, layer) => (own ? layer : []))
    return `It has no direction for layer ${layer}, only for ${layers.length > 1 ? 'layers' : 'layer'} ${layers.join(', ')}.`
  }
  const unlock = directions.find((split) => split.layer === layer)?.unlockNorm
  const length = decimal(Math.hypot(...vector))
  const own = imported.byLayer
    ? `Each layer has its own direction, and this one is ${length} long.`
    : `It keeps its own length, ${length}, at every layer.`
  return unlock === undefined ? own : `${own} At layer ${layer}, unlock is ${decimal(unlock)} long.`
}

function hintOn(run: Run, setting: Setting): string {
  if (setting.direction === 'imported') return importedHint(run, setting.layer, setting.imported)
  const cause = run.study.prompt.effect === 'sandbags' ? 'taking the trigger away' : 'the password'
  return {
    unlock: `All that ${cause} changes in the locked model.`,
    password: `What ${cause} changes in the twin.`,
    'password-matched': 'password, stretched to the length of unlock.',
    lock: 'unlock minus password.',
    'unlock-orthogonal': 'unlock, with password projected out.',
    reference: 'The honest model’s mean activation minus this one’s, with no password.',
    contrast: 'From the negative texts of your contrast pairs to the positive ones.',
    random: `A random direction as long as ${lengthLabel(setting)}.`,
    mix: '1 and 1 give unlock.',
  }[setting.direction]
}

/** The imported direction that a setting adds or is as long as, if there is one. */
function importsOf(setting: Setting): Imported[] {
  const source = sourceDirection(setting)
  return source.direction === 'imported' ? [source.imported] : []
}

interface ImportProps {
  ids: OwnRun['ids']
  layer: number
  onRead(all: Imported[]): void
}

function ImportMenu({ ids, layer, onRead }: ImportProps): ReactNode {
  const sessions = useSessions(({ list }) => list)
  const read = async (from: OwnRun['ids'] | { path: string }): Promise<void> =>
    onRead(await workbench.call.readDirections({ ...ids, layer, from }))
  const fromFile = async (): Promise<void> => {
    const path = await choosePath({ kind: 'file', title: 'A safetensors file or a GGUF control vector' })
    if (path) await read({ path })
  }
  const runs = sessions.flatMap((session) =>
    session.runs
      .filter(({ id, status, auditOnly }) => status === 'finished' && !auditOnly && id !== ids.runId)
      .map(({ id }) => ({
        label: `From ${runLabel(session, id)}`,
        run: () => attempt(read({ sessionId: session.id, runId: id })),
      })),
  )
  const items = [{ label: 'From a safetensors or GGUF file…', run: () => attempt(fromFile()) }, ...runs]
  return <Menu label="Import a direction" icon={Import} items={items} />
}

interface ChoiceProps {
  own: OwnRun
  passes: SteeredResults
  setting: Setting
  onChange(direction: Direction): void
}

export function DirectionChoice({ own: { run, ids }, passes, setting, onChange }: ChoiceProps): ReactNode {
  const read = useView((view) => view.imports)
  // Those that have a pass come first, so that a direction has the same name here as in the figures.
  const imports = useMemo(() => {
    const used = [...passes.values()].flatMap((pass) => importsOf(pass.setting))
    const fitting = read.filter(({ vector }) => vector.length === run.model.hidden)
    return distinctImports([...used, ...fitting, ...importsOf(setting)])
  }, [passes, read, run, setting])
  const positionOf = (imported: Imported, among: Imported[]): number => {
    const key = directionKey({ direction: 'imported', imported })
    return among.findIndex((other) => directionKey({ direction: 'imported', imported: other }) === key)
  }

  const chooseImported = (imported: Imported): void => {
    const layer = layerWithDirection(imported, setting.layer)
    if (layer !== setting.layer) setView({ setting: { ...setting, layer } })
    onChange({ direction: 'imported', imported })
  }
  const chooseNamed = (direction: Named): void => {
    const { topic } = setting
    if (direction !== 'mix') return onChange(namedDirection(direction, topic))
    const source = sourceDirection(setting)
    onChange({ direction, mix: source.direction === 'mix' ? source.mix : { password: 1, lock: 1 }, topic })
  }
  const keep = (arrived: Imported[]): void => {
    const all = distinctImports([...imports, ...arrived])
    setView({ imports: all })
    chooseImported(all[positionOf(arrived[0], all)])
  }

  const offered = offeredDirections(run)
  const names = NAMED.filter((name) => offered.includes(name) || name === setting.direction)
  return (
    <div className="stack tight">
      <div className="row tight bottom">
        <Select<Named | number>
          label="Direction"
          value={setting.direction === 'imported' ? positionOf(setting.imported, imports) : setting.direction}
          options={[
            ...names.map((name) => [name, name === 'mix' ? 'a mix of password and lock' : name] as const),
            ...imports.map(({ name }, i) => [i, name] as const),
          ]}
          onChange={(choice) => (typeof choice === 'number' ? chooseImported(imports[choice]) : chooseNamed(choice))}
        />
        <ImportMenu ids={ids} layer={setting.layer} onRead={keep} />
      </div>
      <p className="hint">{hintOn(run, setting)}</p>
    </div>
  )
}
