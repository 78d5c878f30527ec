// Compares runs: groups them, takes each measure over a group's seeds, and counts its verdicts.
import { MOST_GROUPS, type Comparison, type Measure, type RunGroup, type Tally } from '../../../shared/comparison'
import { UserError } from '../../../shared/errors'
import { groupBy } from '../../stats/groups'
import { meanOf } from '../../stats/means'
import { caveatsOf, mergedCaveat, partedCaveat } from './caveats'
import { checkRunCount, type Entry, type Found } from './entries'
import {
  apartByRecipe,
  distinct,
  facetsThatDiffer,
  groupsOf,
  namesOf,
  seedLabel,
  underOneName,
  withoutRepeats,
} from './grouping'
import { YARDSTICKS } from './setup'

const MOST_REASONS = 10

function measuresOf(runs: Entry[]): Measure[] {
  const readings = runs.flatMap((run) => {
    const seed = seedLabel(run, runs)
    return run.readings.map(([quantity, value]) => ({ quantity, seed, value }))
  })
  return groupBy(readings, ({ quantity }) => JSON.stringify(quantity)).map((same) => {
    const numbers = same.map(({ value }) => value)
    const eachAlone = numbers.map((_, i) => [i])
    const { value: mean, interval } = same.length > 1 ? meanOf(numbers, eachAlone) : { ...same[0], interval: null }
    return { ...same[0].quantity, values: same.map(({ seed, value }) => ({ seed, value })), mean, interval }
  })
}

function talliesOf(runs: Entry[]): Tally[] {
  const judgements = runs.flatMap((run) => run.judgements)
  return groupBy(judgements, ([judged]) => JSON.stringify(judged)).map((same) => ({
    ...same[0][0],
    counts: groupBy(same, ([, verdict]) => verdict)
      .map((agreeing) => ({ verdict: agreeing[0][1], count: agreeing.length }))
      .sort((a, b) => b.count - a.count),
  }))
}

function summarised(runs: Entry[], name: string): RunGroup {
  const [{ study, setup, model, chance }] = runs
  return {
    name,
    study,
    setup: Object.fromEntries(Object.entries(setup).map(([facet, { label, text }]) => [facet, text ?? label])),
    parameters: model.parameters,
    chance,
    runs: runs.map((run) => ({ source: run.source, seed: seedLabel(run, runs), startedAt: run.startedAt })),
    trainings: distinct(runs, ({ models }) => models),
    measures: measuresOf(runs),
    tallies: talliesOf(runs),
  }
}

export function compareRuns(found: Found[]): Comparison {
  const entries = found.filter((one) => typeof one !== 'string')
  const unusable = found.filter((one) => typeof one === 'string')
  if (entries.length === 0) {
    const more = unusable.length > MOST_REASONS ? [`And ${unusable.length - MOST_REASONS} more.`] : []
    throw new UserError(
      ['There is no finished run to compare.', ...unusable.slice(0, MOST_REASONS), ...more].join('\n'),
    )
  }
  checkRunCount(entries.length)
  const { kept, repeats } = withoutRepeats(entries)
  const { named: joined, merged } = underOneName(kept)
  const { named, parted } = apartByRecipe(joined)
  const groups = groupsOf(named)
  if (groups.length > MOST_GROUPS) {
    throw new UserError(`These runs form ${groups.length} groups, and at most ${MOST_GROUPS} can be compared.`)
  }
  const names = namesOf(groups)
  const differences = facetsThatDiffer(kept).filter((facet) => YARDSTICKS.includes(facet))
  return {
    groups: groups.map((runs, i) => summarised(runs, names[i])),
    differences,
    caveats: [
      ...new Set([...merged.map(mergedCaveat), ...parted.map(partedCaveat), ...caveatsOf(groups, names, differences)]),
    ],
    leftOut: [...unusable, ...repeats],
  }
}
