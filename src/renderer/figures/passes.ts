// Every edited pass that is known for a run, whether the study made it or a slider did.
import type { Interval } from '../../shared/run'
import { settingKey, type Edited, type Setting } from '../../shared/trial'
import type { Look } from '../ui/palette'
import { cellOf, type ShownCell } from './cells'
import type { Results, Shown } from './results'

export interface Pass extends Partial<Edited> {
  setting: Setting
  accuracy: number
}

/** By `settingKey`. */
export function passesOf({ results, trials = [] }: Shown): Map<string, Pass> {
  const rows = [...results.steering, ...(results.interventions ?? [])].map((row) => ({ ...row, setting: row }))
  return new Map([...trials, ...rows].map((pass) => [settingKey(pass.setting), pass]))
}

/** The passes whose settings differ from `setting` in nothing but the `free` fields. */
export function passesLike(passes: Map<string, Pass>, setting: Setting, free: (keyof Setting)[]): Pass[] {
  const key = settingKey(setting)
  const fixed = Object.fromEntries(free.map((field) => [field, setting[field]]))
  return [...passes.values()].filter((pass) => settingKey({ ...pass.setting, ...fixed }) === key)
}

export const DIRECTION_FIELDS: (keyof Setting)[] = ['direction', 'draw', 'mix', 'imported', 'topic']

/** The random directions that were tried in the place of this setting's. */
export function randomDraws(passes: Map<string, Pass>, setting: Setting): Pass[] {
  if (setting.action === 'patch') return []
  return passesLike(passes, setting, DIRECTION_FIELDS).filter((pass) => pass.setting.direction === 'random')
}

/** The cell that a setting edits, as it is unedited. */
export function editedCell(results: Results, { role = 'locked', condition = 'none' }: Setting): ShownCell | undefined {
  return cellOf(results, `${role}/${condition}`)
}

export function accuracyRange(passes: Pass[]): Interval {
  const accuracies = passes.map((pass) => pass.accuracy)
  return { low: Math.min(...accuracies), high: Math.max(...accuracies) }
}

export function lookOf({ direction, action }: Setting): Look {
  return action === 'patch' || direction === 'mix' || direction === 'imported' ? 'plain' : direction
}
