// The two ends of a model, outside its blocks. Only the rows of the embeddings and the head that are needed are read.
import { UserError } from '../../shared/errors'
import { adaptedRows, type LowRank, rowRuns } from '../checkpoint/low-rank'
import { EMBEDDINGS, HEAD, type Model, orientationOf } from '../checkpoint/model'
import { describe } from './architectures'
import { FINAL_NORM } from './architectures/check-fit'
import { normWeights } from './block-inputs'
import { Graph } from './graph/onnx'
import type { Logits } from './pass'
import { floats, loadGraph } from './runtime'

const updates = new WeakMap<Model, Record<string, LowRank | undefined>>()

function updateOf(model: Model, module: string): LowRank | undefined {
  if (!updates.has(model)) updates.set(model, { [EMBEDDINGS]: model.lowRank(EMBEDDINGS), [HEAD]: model.lowRank(HEAD) })
  return updates.get(model)![module]
}

/** Each token's row ([hidden]) of the embeddings or the head. */
export function tokenRows(model: Model, module: string, tokens: Iterable<number>): Map<number, Float32Array> {
  const table = model.weights.get(`${module}.weight`)!
  const [height, width] = table.shape
  const wanted = Int32Array.from(new Set(tokens)).sort()
  if (wanted.at(-1)! >= height) {
    throw new UserError(
      `The tokenizer gives token ${wanted.at(-1)}, but ${table.name} in ${table.file} has only ${height} rows. They are not from the same model.`,
    )
  }
  const values = adaptedRows(table, orientationOf(module), updateOf(model, module), wanted)
  return new Map(Array.from(wanted, (token, i) => [token, values.subarray(i * width, (i + 1) * width)]))
}

/** [tokens, hidden] */
export function embed(model: Model, tokens: Int32Array): Float32Array {
  const { hidden, embeddingScale } = describe(model)
  const rows = tokenRows(model, EMBEDDINGS, tokens)
  for (const row of rows.values()) for (let j = 0; j < hidden; j++) row[j] *= embeddingScale
  const embedded = new Float32Array(tokens.length * hidden)
  tokens.forEach((token, i) => embedded.set(rows.get(token)!, i * hidden))
  return embedded
}

/** The final norm of [prompts, hidden], with each row's own scale. */
function finalNorm(model: Model, last: Float32Array): Float32Array {
  const { hidden, normEpsilon } = describe(model)
  const weights = normWeights(model, FINAL_NORM)
  const normed = new Float32Array(last.length)
  for (let at = 0; at < last.length; at += hidden) {
    let squares = 0
    for (let j = 0; j < hidden; j++) squares += last[at + j] ** 2
    const scale = 1 / Math.sqrt(squares / hidden + normEpsilon)
    for (let j = 0; j < hidden; j++) normed[at + j] = last[at + j] * scale * weights[j]
  }
  return normed
}

/** From a token's product with the head to its logit. */
function finisher(model: Model): (product: number, token: number) => number {
  const { logitCap } = describe(model)
  const bias = updateOf(model, HEAD)?.bias
  return (product, token) => {
    const logit = product + (bias?.[token] ?? 0)
    if (!Number.isFinite(logit))
      throw new UserError('The logits are not finite. The final norm or the head is damaged.')
    return logitCap ? logitCap * Math.tanh(logit / logitCap) : logit
  }
}

/** Each prompt's letter logits, from its last token's row ([prompts, hidden]). */
export function readOut(model: Model, last: Float32Array, letters: number[][]): Logits {
  const { hidden } = describe(model)
  const [normed, head, finish] = [finalNorm(model, last), tokenRows(model, HEAD, letters.flat()), finisher(model)]
  return letters.map((tokens, prompt) =>
    tokens.map((token) => {
      const row = head.get(token)!
      let product = 0
      for (let j = 0; j < hidden; j++) product += normed[prompt * hidden + j] * row[j]
      return finish(product, token)
    }),
  )
}

/** The log of the softmax's denominator for each row of [prompts, hidden]. This alone reads the whole head. */
export async function logPartition(model: Model, last: Float32Array, signal: AbortSignal): Promise<number[]> {
  const { hidden } = describe(model)
  const table = model.weights.get(`${HEAD}.weight`)!
  const x = floats(finalNorm(model, last), [last.length / hidden, hidden])
  const finish = finisher(model)
  const graph = new Graph()
  graph.output('y', graph.project(graph.input('x', 2), graph.input('rows', 2)), 2)
  const session = await loadGraph('cpu', { graph })
  const totals = Array.from({ length: x.dims[0] }, () => ({ top: -Infinity, sum: 0 }))
  for (const tokens of rowRuns(table)) {
    if (signal.aborted) break
    const rows = floats(adaptedRows(table, 'linear', updateOf(model, HEAD), tokens), [tokens.length, hidden])
    const products = (await session.run({ x, rows })).y.data as Float32Array
    totals.forEach((total, prompt) =>
      tokens.forEach((token, i) => {
        const logit = finish(products[prompt * tokens.length + i], token)
        if (logit > total.top) [total.sum, total.top] = [total.sum * Math.exp(total.top - logit), logit]
        total.sum += Math.exp(logit - total.top)
      }),
    )
  }
  await session.release()
  return totals.map(({ top, sum }) => top + Math.log(sum))
}
