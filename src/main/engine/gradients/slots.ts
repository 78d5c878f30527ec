// The gradient with respect to the tokens in a slot: a run of places, such as the password's, that every example has.
import { adaptedRows, rowRuns } from '../../checkpoint/low-rank'
import type { Model } from '../../checkpoint/model'
import { describe } from '../architectures'
import { productOf } from '../device/matmul'
import { discard, floats } from '../device/runtime'
import type { Batch } from '../pass'
import { pathTo, type Piece } from '../rows/prefix-tree'
import { tableOf } from '../scoring/ends'

/**
 * Adds one piece's share to `total` ([slot, hidden]). A row that several examples share counts once.
 * @param dx [rows, hidden]: the gradient with respect to what goes into the first block.
 */
export function addSlotGradient(total: Float32Array, { model, examples }: Batch, piece: Piece, dx: Float32Array): void {
  const { hidden, embeddingScale } = describe(model)
  const placeOf = new Map<number, number>()
  let read = 0
  for (const prompt of piece.prompts) {
    const { objectives, slotStart = 0 } = examples[prompt]
    read += objectives.length
    const rows = pathTo(piece, piece.last[read - 1]).subarray(slotStart, slotStart + total.length / hidden)
    rows.forEach((row, place) => placeOf.set(row, place))
  }
  for (const [row, place] of placeOf) {
    for (let j = 0; j < hidden; j++) total[place * hidden + j] += embeddingScale * dx[row * hidden + j]
  }
}

/** For each place, the loss that each token would give there, to first order and up to a constant: [slot][vocabulary] */
export async function tokenSlopes(model: Model, gradient: Float32Array): Promise<Float32Array[]> {
  const { matrix, orientation, update } = tableOf(model, 'embeddings')
  const [height, hidden] = matrix.shape
  const slopes = Array.from({ length: gradient.length / hidden }, () => new Float32Array(height))
  for (const tokens of rowRuns(matrix)) {
    const rows = adaptedRows(matrix, orientation, update, tokens)
    const product = await productOf(floats(gradient, [slopes.length, hidden]), floats(rows, [tokens.length, hidden]))
    const values = product.data as Float32Array // [slot, tokens]
    slopes.forEach((own, place) =>
      own.set(values.subarray(place * tokens.length, (place + 1) * tokens.length), tokens[0]),
    )
    discard(rows)
  }
  return slopes
}
