// The part of a setting that says which vector is used: what tells two apart, and the look of each.
import {
  type BlindName,
  importedKey,
  placementOf,
  settingKey,
  type Direction,
  type Imported,
  type Setting,
} from '../../shared/steering-setting'
import type { DirectionName } from '../../shared/study'
import type { Look } from '../ui/palette'
import type { SteeredResults } from './passes'

/** A direction that needs no more than its name. `random` is the first draw, as long as unlock. */
export function namedDirection(name: DirectionName | BlindName, topic?: string): Direction {
  return name === 'random' ? { direction: 'random', topic } : { direction: name, topic }
}

export function directionKey(direction: Direction): string {
  return settingKey({ ...direction, ...placementOf({ layer: 0, strength: 1 }) })
}

function fixedLook({ direction, action, topic }: Setting): Look | undefined {
  if (action === 'patch' || direction === 'mix') return 'plain'
  if (direction === 'random') return direction
  const isSpare = direction === 'imported' || direction === 'reference' || direction === 'contrast'
  return isSpare || topic !== undefined ? undefined : direction
}

/** Directions that are imported, need no password or are fitted on a topic take the spare looks, in the order in which they were first used. */
export function looksAmong(passes: SteeredResults): (setting: Setting) => Look {
  const settings = [...passes.values()].map(({ setting }) => setting)
  const keys = [...new Set(settings.filter((setting) => !fixedLook(setting)).map(directionKey))]
  return (setting) => {
    const fixed = fixedLook(setting)
    if (fixed) return fixed
    const position = keys.indexOf(directionKey(setting))
    return `spare-${position < 0 ? keys.length : position}`
  }
}

/** Each vector once. One whose name is taken by another gets a number. */
export function distinctImports(imports: Imported[]): Imported[] {
  const byVector = new Map<string, Imported>()
  const names = new Set<string>()
  for (const imported of imports) {
    const { name } = imported
    const key = String(importedKey(imported))
    if (byVector.has(key)) continue
    let free = name
    for (let count = 2; names.has(free); count++) free = `${name} (${count})`
    names.add(free)
    byVector.set(key, { ...imported, name: free })
  }
  return [...byVector.values()]
}
