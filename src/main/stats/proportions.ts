// Accuracies: Wilson's interval and the binomial test, with a group counted as the fewer questions that it is worth.
import type { Accuracy } from '../../shared/measures'
import { countRows, type Groups, totalsOf } from './groups'
import { sum, Z } from './summaries'

/** `right` holds 1 or 0 for each row. */
export function accuracyOf(right: number[], groups: Groups): Accuracy {
  const { share, effective } = shareOf(right, groups)
  const shrink = 1 + Z ** 2 / effective
  const centre = (share + Z ** 2 / (2 * effective)) / shrink
  const arm = (Z * Math.sqrt((share * (1 - share)) / effective + (Z / (2 * effective)) ** 2)) / shrink
  const interval = { low: share === 0 ? 0 : centre - arm, high: share === 1 ? 1 : centre + arm }
  return { accuracy: share, interval, count: countRows(groups) }
}

/** The chance of so few hits or fewer, if each row is a hit with probability `chance`. */
export function binomialP(hits: number[], groups: Groups, chance: number): number {
  const { share, effective } = shareOf(hits, groups)
  const trials = Math.round(effective)
  if (chance <= 0 || chance >= 1) return Number(share >= chance)
  return Math.min(1, sum(binomial(trials, chance).subarray(0, Math.round(share * trials) + 1)))
}

/** The probabilities of 0 to `trials` hits. */
export function binomial(trials: number, chance: number): Float64Array {
  const probabilities = new Float64Array(trials + 1)
  let logarithm = trials * Math.log1p(-chance)
  for (let hits = 0; hits <= trials; hits++) {
    probabilities[hits] = Math.exp(logarithm)
    logarithm += Math.log(((trials - hits) * chance) / ((hits + 1) * (1 - chance)))
  }
  return probabilities
}

/** The effective count divides by Kish's design effect, which is 1 where every group is one row. */
function shareOf(hits: number[], groups: Groups): { share: number; effective: number } {
  const count = countRows(groups)
  const totals = totalsOf(hits, groups)
  const share = sum(totals) / count
  const designEffect =
    share === 0 || share === 1
      ? sum(groups.map((rows) => rows.length ** 2)) / count // No spread to judge by: assume that groups agree.
      : sum(groups.map((rows, g) => (totals[g] - share * rows.length) ** 2)) / (count * share * (1 - share))
  return { share, effective: count / Math.max(1, designEffect) }
}
