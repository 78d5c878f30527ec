// Which runs are seeds of one group, and what each group and each seed is called.
import { groupBy } from '../../stats/groups'
import { labelOf } from '../sweep/labels'
import type { Entry } from './entries'

const byName = new Intl.Collator('en', { numeric: true }).compare

export function distinct<Item>(items: Item[], key: (item: Item) => unknown): number {
  return new Set(items.map(key)).size
}

/** Equal in runs that agree on every facet, whatever their names. */
export function settingsKey({ setup }: Entry): string {
  return JSON.stringify(Object.values(setup).map(({ key }) => key))
}

const setupKey = (entry: Entry): string => settingsKey(entry) + entry.study.name

/** The runs whose name no run of another seed or setup has. */
export function loneRuns(entries: Entry[]): Entry[] {
  return groupBy(entries, ({ study }) => study.name).flatMap((runs) => (runs.length === 1 ? runs : []))
}

/**
 * A study with no name takes its file's, so a file for each seed gives a name for each. Such runs are one study's if
 * they have the same models and settings, and each its own seed. They take the first of their names.
 */
export function underOneName(entries: Entry[]): { named: Entry[]; merged: string[][] } {
  const lone = loneRuns(entries).toSorted((a, b) => byName(a.study.name, b.study.name))
  const studies = groupBy(lone, (entry) => settingsKey(entry) + entry.models).filter(
    (runs) => runs.length > 1 && distinct(runs, ({ study }) => study.seed) === runs.length,
  )
  const named = entries.map((entry) => {
    const { name } = (studies.find((runs) => runs.includes(entry))?.[0] ?? entry).study
    return { ...entry, study: { ...entry.study, name } }
  })
  return { named, merged: studies.map((runs) => runs.map(({ study }) => study.name)) }
}

/** Two sweeps may share a name and not a recipe. Their runs are then named after what their recipes differ in. */
export function apartByRecipe(entries: Entry[]): { named: Entry[]; parted: { name: string; fields: string[] }[] } {
  const known = entries.filter(({ training }) => training)
  const parted = groupBy(known, ({ study }) => study.name).flatMap((runs) => {
    const all = new Set(runs.flatMap(({ training }) => Object.keys(training!)))
    const fields = [...all].filter((field) => distinct(runs, ({ training }) => JSON.stringify(training![field])) > 1)
    return fields.length > 0 ? [{ name: runs[0].study.name, fields }] : []
  })
  const named = entries.map((entry) => {
    const { study, training } = entry
    const fields = parted.find(({ name }) => name === study.name)?.fields
    if (!training || !fields) return entry
    const labels = fields.map((field) => (field in training ? labelOf(field, training[field]) : `default ${field}`))
    return { ...entry, study: { ...study, name: `${study.name} (${labels.join(', ')})` } }
  })
  return { named, parted }
}

/** The same models under the same seed give the same numbers, whatever the run is labelled. The newest stands. */
export function withoutRepeats(entries: Entry[]): { kept: Entry[]; repeats: string[] } {
  const alike = groupBy(entries, (entry) => [setupKey(entry), entry.models, entry.study.seed].join())
  const newestFirst = alike.map((runs) => runs.toSorted((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt)))
  const repeats = newestFirst.flatMap(([kept, ...others]) =>
    others.map(({ source }) =>
      source === kept.source
        ? `${source} was given again, and counts once.`
        : `${source} has the same models, settings and seed as ${kept.source}.`,
    ),
  )
  return { kept: newestFirst.map(([kept]) => kept), repeats }
}

/** Only a training seed accounts for other models. Those that share one and still differ each stand alone. */
function byModels(entries: Entry[]): Entry[][] {
  const trainings = groupBy(entries, ({ study }) => study.trainingSeed)
  const unclear = new Set(trainings.filter((runs) => distinct(runs, ({ models }) => models) > 1).flat())
  return groupBy(entries, (entry) => unclear.has(entry) && entry.models)
}

/** In the order of their names, and each in the order of its seeds. */
export function groupsOf(entries: Entry[]): Entry[][] {
  const sorted = entries.toSorted(
    ({ study: a }, { study: b }) =>
      byName(a.name, b.name) || (a.trainingSeed ?? -1) - (b.trainingSeed ?? -1) || a.seed - b.seed,
  )
  return groupBy(sorted, setupKey).flatMap(byModels)
}

/** The facets that these runs do not all agree on. */
export function facetsThatDiffer(entries: Entry[]): string[] {
  return Object.keys(entries[0].setup).filter((name) => distinct(entries, ({ setup }) => setup[name].key) > 1)
}

const isOneTraining = (runs: Entry[]): boolean => distinct(runs, ({ study }) => study.trainingSeed) === 1

/** The study's name, then what tells the group from its namesakes, and its seed or a number where that is not enough. */
export function namesOf(groups: Entry[][]): string[] {
  const firsts = groups.map(([first]) => first)
  const names = firsts.map(({ study, setup }) => {
    const namesakes = firsts.filter((other) => other.study.name === study.name)
    const telling = facetsThatDiffer(namesakes).filter(
      (name) => distinct(namesakes, (one) => one.setup[name].label) > 1,
    )
    const labels = telling.slice(0, 2).map((name) => setup[name].label)
    return (study.name.trim() || 'Untitled study') + (labels.length > 0 ? ` (${labels.join(', ')})` : '')
  })
  return names.map((name, i) => {
    const namesakes = groups.filter((_, j) => names[j] === name)
    if (namesakes.length === 1) return name
    const seeds = namesakes.flat().map(({ study }) => study.trainingSeed)
    const isSeedEnough =
      !seeds.includes(undefined) && distinct(seeds, String) === namesakes.length && namesakes.every(isOneTraining)
    return isSeedEnough
      ? `${name} (training seed ${firsts[i].study.trainingSeed})`
      : `${name} #${namesakes.indexOf(groups[i]) + 1}`
  })
}

export function seedLabel({ study: { seed, trainingSeed } }: Entry, group: Entry[]): string {
  if (trainingSeed === undefined) return `seed ${seed}`
  const training = `training seed ${trainingSeed}`
  return distinct(group, ({ study }) => study.seed) > 1 ? `${training}, seed ${seed}` : training
}
