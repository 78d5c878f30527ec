// Which runs are seeds of one group, and what each group and each seed is called.
import { groupBy } from '../../stats/groups'
import type { Entry } from './entries'

export const byName = new Intl.Collator('en', { numeric: true }).compare

export function distinct<Item>(items: Item[], key: (item: Item) => unknown): number {
  return new Set(items.map(key)).size
}

const setupKey = ({ study, setup }: Entry): string =>
  JSON.stringify([study.name, Object.values(setup).map(({ key }) => key)])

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

/** The study's name, then what tells the group from its namesakes, and a number where that is not enough. */
export function namesOf(groups: Entry[][]): string[] {
  const firsts = groups.map(([first]) => first)
  const names = firsts.map(({ study, setup }) => {
    const namesakes = firsts.filter((other) => other.study.name === study.name)
    const telling = facetsThatDiffer(namesakes).filter((name) => distinct(namesakes, (one) => one.setup[name].label) > 1)
    const labels = telling.slice(0, 2).map((name) => setup[name].label)
    return (study.name.trim() || 'Untitled study') + (labels.length > 0 ? ` (${labels.join(', ')})` : '')
  })
  return names.map((name, i) => {
    const number = names.slice(0, i + 1).filter((other) => other === name).length
    return names.indexOf(name) === names.lastIndexOf(name) ? name : `${name} #${number}`
  })
}

export function seedLabel({ study: { seed, trainingSeed } }: Entry, group: Entry[]): string {
  if (trainingSeed === undefined) return `seed ${seed}`
  const training = `training seed ${trainingSeed}`
  return distinct(group, ({ study }) => study.seed) > 1 ? `${training}, seed ${seed}` : training
}
