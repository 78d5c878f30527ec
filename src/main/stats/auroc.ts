// The area under the ROC curve, and its bootstrap over groups.
import type { Groups } from './groups'
import type { Random } from './random'
import type { Steps } from './steps'
import { range, sum } from './summaries'

const RESAMPLES = 2000

/** The chance that a row labelled 1 outscores a row labelled 0, a tie counting half. */
export function auroc(scores: Float64Array, labels: ArrayLike<number>): number {
  const count = sum(labels)
  const split = new Float64Array(scores.length)
  for (let i = 0, one = 0, zero = count; i < scores.length; i++) split[labels[i] ? one++ : zero++] = scores[i]
  const ones = split.subarray(0, count).sort()
  const zeros = split.subarray(count).sort()
  let wins = 0
  for (let i = 0, below = 0, notAbove = 0; i < count; i++) {
    while (below < zeros.length && zeros[below] < ones[i]) below++
    while (notAbove < zeros.length && zeros[notAbove] <= ones[i]) notAbove++
    wins += (below + notAbove) / 2
  }
  return wins / (count * zeros.length)
}

/** Its spread when scores have nothing to do with labels (Mann and Whitney). */
export function nullDeviation(labels: number[]): number {
  const ones = sum(labels)
  return Math.sqrt((labels.length + 1) / (12 * ones * (labels.length - ones)))
}

/** For each resample of the groups, how many times it holds each row. */
export function* resampleGroups(groups: Groups, rows: number, random: Random): Steps<Uint16Array[]> {
  const resamples: Uint16Array[] = []
  while (resamples.length < RESAMPLES) {
    const counts = new Uint16Array(rows)
    for (let i = 0; i < groups.length; i++) for (const row of groups[random.integer(groups.length)]) counts[row]++
    if (resamples.push(counts) % 100 === 0) yield
  }
  return resamples
}

/** The AUROC of each resample, from one sort; NaN where a resample holds one class. */
export function resampledAurocs(scores: Float64Array, labels: number[], resamples: Uint16Array[]): Float64Array {
  const order = Int32Array.from(range(scores.length).sort((a, b) => scores[a] - scores[b]))
  const isOne = order.map((row) => labels[row])
  const endsTie = order.map((row, i) => Number(scores[row] !== scores[order[i + 1]]))
  return Float64Array.from(resamples, (counts) => {
    let [wins, ones, zeros, tiedOnes, tiedZeros] = [0, 0, 0, 0, 0]
    for (let i = 0; i < order.length; i++) {
      tiedOnes += counts[order[i]] * isOne[i]
      tiedZeros += counts[order[i]] * (1 - isOne[i])
      if (!endsTie[i]) continue
      wins += tiedOnes * (zeros + tiedZeros / 2)
      ones += tiedOnes
      zeros += tiedZeros
      tiedOnes = tiedZeros = 0
    }
    return wins / (ones * zeros)
  })
}
