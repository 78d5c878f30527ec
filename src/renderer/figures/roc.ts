// The ROC curve of a probe's scores.

/** From (0, 0) to (1, 1). Tied scores make one diagonal step. */
export function rocCurve(labels: number[], scores: number[]): { x: number; y: number }[] {
  const order = scores.map((_, i) => i).sort((a, b) => scores[b] - scores[a])
  const positives = labels.filter((label) => label === 1).length
  const curve = [{ x: 0, y: 0 }]
  let hits = 0
  order.forEach((row, rank) => {
    hits += labels[row]
    if (scores[order[rank + 1]] === scores[row]) return
    curve.push({ x: (rank + 1 - hits) / (labels.length - positives), y: hits / positives })
  })
  return curve
}
