// Ways to shuffle labels so that they lose their link to the features and keep the rest of their structure.
import { groupBy, type Groups } from './groups'
import type { Random } from './random'
import { range } from './summaries'

export type Shuffle = (labels: number[], random: Random) => number[]

/** Single rows trade labels within their fold. */
export function shuffleRows(folds: number[]): Shuffle {
  return trade(
    groupBy(
      range(folds.length).map((row) => [row]),
      ([row]) => folds[row],
    ),
  )
}

/** Whole groups trade labels within their fold: with groups of the same strata, or failing that of the same size. */
export function shuffleGroups(groups: Groups, folds: number[], strata: number[]): Shuffle {
  const aligned = groups.map((rows) => rows.toSorted((a, b) => strata[a] - strata[b]))
  const alike = groupBy(aligned, (rows) => `${folds[rows[0]]}/${rows.map((row) => strata[row])}`)
  const unmatched = alike.filter((pool) => pool.length === 1).flat()
  return trade([
    ...alike.filter((pool) => pool.length > 1),
    ...groupBy(unmatched, (rows) => `${folds[rows[0]]}/${rows.length}`),
  ])
}

/** For groups in which every question holds both labels: each group swaps the two, or not, at random. */
export function swapPairs(groups: Groups): Shuffle {
  return (labels, random) => {
    const swapped = [...labels]
    for (const rows of groups) if (random.integer(2)) for (const row of rows) swapped[row] = 1 - labels[row]
    return swapped
  }
}

function trade(pools: Groups[]): Shuffle {
  return (labels, random) => {
    const traded = [...labels]
    for (const pool of pools) {
      random.shuffle(pool).forEach((from, i) => from.forEach((row, j) => (traded[pool[i][j]] = labels[row])))
    }
    return traded
  }
}
