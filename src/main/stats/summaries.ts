// Small summaries of a list of numbers.
import type { Interval } from '../../shared/run'

/** The normal quantile behind a 95% interval. */
export const Z = 1.959963984540054

export function range(length: number): number[] {
  return new Array<number>(length).fill(0).map((_, i) => i)
}

export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let i = 0; i < values.length; i++) total += values[i]
  return total
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length
}

/** Divides by the count, as NumPy does. */
export function standardDeviation(values: number[]): number {
  const centre = mean(values)
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)))
}

/** The first of the items with the highest score. */
export function best<Item>(items: Item[], score: (item: Item) => number): Item {
  const scores = items.map(score)
  return items[scores.indexOf(Math.max(...scores))]
}

/** How often each of 0 to `kinds` − 1 occurs. */
export function histogram(values: number[], kinds: number): number[] {
  const counts = new Array<number>(kinds).fill(0)
  for (const value of values) counts[value]++
  return counts
}

/** The middle 95%, interpolated as NumPy's `percentile` does. NaNs (resamples with one class) are left out. */
export function percentileInterval(values: Float64Array): Interval {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort()
  const at = (share: number): number => {
    const position = share * (sorted.length - 1)
    const below = sorted[Math.floor(position)]
    return below + (position % 1) * (sorted[Math.ceil(position)] - below)
  }
  return { low: at(0.025), high: at(0.975) }
}
