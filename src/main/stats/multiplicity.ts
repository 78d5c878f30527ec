// Guards against the best of many tries looking like an effect.
import type { Groups } from './groups'
import { totalsOf } from './groups'
import { improvementP } from './paired'
import { best, range, sum } from './summaries'

export const ALPHA = 0.05

/** Holm's step-down correction, in the order given. */
export function holm(ps: number[]): number[] {
  const adjusted = [...ps]
  let floor = 0
  range(ps.length)
    .sort((a, b) => ps[a] - ps[b])
    .forEach((i, rank) => (adjusted[i] = floor = Math.min(1, Math.max(floor, (ps.length - rank) * ps[i]))))
  return adjusted
}

/** The rank of `observed` among draws from the null. Ties count against it. */
export function rankAmong(observed: number, draws: number[]): { asGood: number; p: number } {
  const asGood = draws.filter((draw) => draw >= observed).length
  return { asGood, p: (asGood + 1) / (draws.length + 1) }
}

/**
 * Scores each half with the candidate that did best on the other. Candidates and controls hold 1 or 0 for each row.
 * Each half's choice depends on the other's answers, so the halves are tested apart and the lower p-value is doubled.
 */
export function heldOutBest(
  candidates: number[][],
  controls: number[][],
  halves: Groups[],
): { right: number[]; p: number } {
  const right = [...candidates[0]]
  const ps = halves.map((half, h) => {
    const chosen = best(candidates, (candidate) => sum(totalsOf(candidate, halves[1 - h])))
    for (const row of half.flat()) right[row] = chosen[row]
    return Math.max(...controls.map((control) => improvementP(chosen, control, half)))
  })
  return { right, p: Math.min(1, 2 * Math.min(...ps)) }
}
