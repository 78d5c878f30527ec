// Texts as counts of their words, as scikit-learn's CountVectorizer makes them.
import type { Rows } from './ridge'

/** Keeps 2,000 rows of counts to 131 MB in float64. The article's 150 questions hold a few hundred words. */
const MAX_WORDS = 8192

/** Lower case, words of two or more characters; the commonest of them, if there are too many. */
export function wordCounts(texts: string[]): Rows {
  const split = texts.map((text) => text.toLowerCase().match(/[\p{L}\p{N}_]{2,}/gu) ?? [])
  const totals = new Map<string, number>()
  for (const word of split.flat()) totals.set(word, (totals.get(word) ?? 0) + 1)
  const commonest = [...totals].sort((a, b) => b[1] - a[1]).slice(0, MAX_WORDS)
  const columns = new Map(commonest.map(([word], column) => [word, column]))
  return split.map((words) => {
    const counts = new Float32Array(Math.max(1, columns.size))
    for (const column of words.flatMap((word) => columns.get(word) ?? [])) counts[column]++
    return counts
  })
}
