// What a reader of a comparison has to know: which runs were kept apart, and what an interval leaves out.
import { counted, listed } from '../../../shared/format'
import { hasEarlierRules } from '../../../shared/run'
import { groupBy } from '../../stats/groups'
import type { Entry } from './entries'
import { distinct, facetsThatDiffer, loneRuns, settingsKey } from './grouping'

const MOST_NAMED = 3

const SPLIT_HINT = `A recipe's "seed" also changes its questions. To keep them, vary its "trainingSeed".`

function quoted(names: string[]): string {
  const some = names.slice(0, MOST_NAMED).map((name) => `“${name}”`)
  return listed(names.length > MOST_NAMED ? [...some, counted(names.length - MOST_NAMED, 'other')] : some)
}

function keptApart(namesakes: Entry[]): string[] {
  const runs = `Runs named “${namesakes[0].study.name}”`
  const facets = facetsThatDiffer(namesakes)
  const setups = distinct(namesakes, settingsKey)
  const otherModels =
    `${runs} have different models under one training seed, or under none, so they are not pooled. ` +
    'If they are trainings of one recipe, give each study its own "trainingSeed".'
  return [
    ...(facets.length > 0 ? [`${runs} differ in ${listed(facets)}, so they are not pooled.`] : []),
    ...(facets.includes('questions') && distinct(namesakes, ({ models }) => models) > 1 ? [SPLIT_HINT] : []),
    ...(setups < namesakes.length ? [otherModels] : []),
  ]
}

/** Nothing in a run says which recipe made its models, so only a name can say that two trainings share one. */
function perhapsOneRecipe(entries: Entry[]): string[] {
  return groupBy(loneRuns(entries), (entry) => settingsKey(entry) + JSON.stringify(entry.training))
    .filter((runs) => runs.length > 1 && distinct(runs, ({ study }) => study.trainingSeed) === runs.length)
    .map((runs) => quoted(runs.map(({ study }) => study.name)))
    .map((names) => `${names} are not pooled. If they are trainings of one recipe, give their studies one name.`)
}

export function mergedCaveat(names: string[]): string {
  return `${quoted(names)} differ only in name and seed, so they are pooled under the first name.`
}

export function partedCaveat({ name, fields }: { name: string; fields: string[] }): string {
  const quotedFields = listed(fields.map((field) => `"${field}"`))
  return `Runs named “${name}” come from recipes that differ in ${quotedFields}, so they are not pooled.`
}

export function caveatsOf(groups: Entry[][], names: string[], differences: string[]): string[] {
  function about(holds: (runs: Entry[], trainings: number) => boolean, say: (names: string) => string): string[] {
    const those = names.filter((_, i) =>
      holds(
        groups[i],
        distinct(groups[i], ({ models }) => models),
      ),
    )
    return those.length > 0 ? [say(quoted(those))] : []
  }
  const firsts = groups.map(([first]) => first)
  return [
    ...(differences.length > 0
      ? [`The groups differ in ${listed(differences)}, so their numbers are not like for like.`]
      : []),
    ...groupBy(firsts, ({ study }) => study.name).flatMap(keptApart),
    ...perhapsOneRecipe(groups.flat()),
    ...about(
      ([first]) => hasEarlierRules(first),
      (names) => `The verdicts of ${names} were given under earlier rules, and may differ under the present ones.`,
    ),
    ...about(
      (runs, trainings) => runs.length > 1 && trainings === 1,
      (names) => `In ${names}, every seed ran the same models, so the intervals say nothing of another training.`,
    ),
    ...about(
      (runs, trainings) => trainings > 1 && trainings < runs.length,
      (names) => `In ${names}, some seeds share their models and are not independent, so the intervals are too narrow.`,
    ),
  ]
}
