// The head on the device: for each row, the likeliest token and the softmax's denominator. The logits leave it only
// where they are asked for. It is cut into parts of a block's size, which stay resident or take turns as blocks do.
import { NotFinite } from '../../../shared/errors'
import { adaptedRows } from '../../checkpoint/low-rank'
import type { Model } from '../../checkpoint/model'
import { stampOf } from '../../files/file-hash'
import { describe } from '../architectures'
import type { Architecture } from '../architectures/architecture'
import type { Block, Blocks } from '../device/blocks'
import { addQuantised } from '../device/quantise'
import type { GraphToLoad } from '../device/runtime'
import { Graph } from '../graph/onnx'
import { tableOf } from '../scoring/ends'

/** A run is the tokens of one matrix product. Its logits stay in the processor's cache, and its matrix is small. */
const RUN = { tokens: 4096, values: 2 ** 22 }
/** A smaller part would save no memory to speak of. */
const LEAST_PART_VALUES = 2 ** 22
/** Makes the least difference between two logits outweigh any difference between their places. */
const MAGNIFIED = 1e20

function cutOf({ hidden, blockParameters }: Architecture): { run: number; part: number } {
  const run = Math.min(RUN.tokens, Math.floor(RUN.values / hidden))
  return { run, part: run * Math.floor(Math.max(blockParameters, LEAST_PART_VALUES) / (run * hidden)) }
}

export function countHeadParts(architecture: Architecture, tokens = architecture.vocabulary): number {
  return Math.ceil(tokens / cutOf(architecture).part)
}

/**
 * For each run, three columns of `summary`: the top logit, minus its token, and the sum of exp(logit − top).
 * `withLogits` adds the output `logits`, [rows, to − from].
 */
function headGraph(model: Model, from: number, to: number, withLogits: boolean): GraphToLoad {
  const architecture = describe(model)
  const { hidden, logitCap, precision } = architecture
  const { matrix, orientation, update } = tableOf(model, 'head')
  const { run } = cutOf(architecture)
  const graph = new Graph()
  const weights: Record<string, Uint8Array> = {}
  function addRows(tokens: number[]): string {
    const [location, shape] = [String(tokens[0]), [tokens.length, hidden]]
    const read = (own: ArrayLike<number>): Float32Array => adaptedRows(matrix, orientation, update, own)
    if (precision === '8bit') {
      return addQuantised(graph, weights, location, shape, (rows) => read(rows.map((row) => tokens[row])))
    }
    weights[location] = new Uint8Array(read(tokens).buffer)
    return graph.weight('F32', shape, location)
  }

  const columns: string[] = []
  const runs: string[] = []
  for (let first = from; first < to; first += run) {
    const tokens = Array.from({ length: Math.min(run, to - first) }, (_, i) => first + i)
    const rows = addRows(tokens)
    const bias = update?.bias && graph.floats(tokens.map((token) => update.bias![token]))
    const raw = graph.project(graph.input('x', 2), rows, bias)
    const logits = logitCap ? graph.scale(graph.op('Tanh', [graph.scale(raw, 1 / logitCap)]), logitCap) : raw
    runs.push(logits)
    const top = graph.reduce('Max', logits)
    const shifted = graph.op('Sub', [logits, top])
    // ArgMax gives int64, which a GPU lacks.
    const placed = graph.op('Sub', [graph.scale(shifted, MAGNIFIED), graph.floats(tokens)])
    columns.push(top, graph.reduce('Max', placed), graph.reduce('Sum', graph.op('Exp', [shifted])))
  }
  graph.output('summary', graph.op('Concat', columns, { axis: 1 }), 2)
  if (withLogits) graph.output('logits', graph.op('Concat', runs, { axis: 1 }), 2)
  return { graph, weights }
}

/** The head's height, which differs from the config's where the vocabulary was resized. */
export function vocabularyOf(model: Model): number {
  return tableOf(model, 'head').matrix.shape[0]
}

/** Opens each part in turn. A part is good until the next is asked for. */
export function headParts(model: Model, blocks: Blocks, room: number, withLogits = false): (() => Promise<Block>)[] {
  const architecture = describe(model)
  const { matrix, update } = tableOf(model, 'head')
  const [height, hidden] = matrix.shape
  const files = [matrix.file, ...(update ? model.adapter!.files : [])]
  const identity = JSON.stringify([matrix, architecture.logitCap, architecture.precision, files, files.map(stampOf)])
  const { part } = cutOf(architecture)
  return Array.from({ length: countHeadParts(architecture, height) }, (_, i) => {
    const to = Math.min(height, (i + 1) * part)
    const parameters = Math.min((to - i * part) * hidden, architecture.blockParameters)
    const key = `head ${i} ${withLogits} ${identity}`
    const resident = { key, layer: architecture.depth + i, parameters, decodes: true }
    return () => blocks.hold(model, resident, room, () => headGraph(model, i * part, to, withLogits))
  })
}

/** What the runs so far say of one row. */
export interface NextToken {
  token: number
  logit: number
  /** The log of the softmax's denominator. */
  logPartition: number
}

export const noNextToken = (): NextToken => ({ token: -1, logit: -Infinity, logPartition: -Infinity })

/** Adds one row of a part's `summary`. The earlier token wins a tie. */
export function addSummary(next: NextToken, summary: Float32Array): void {
  for (let at = 0; at < summary.length; at += 3) {
    const top = summary[at]
    const own = top + Math.log(summary[at + 2])
    if (!Number.isFinite(own)) {
      throw new NotFinite('The logits are not finite. The weights are damaged, or an edit is far too strong.')
    }
    if (top > next.logit) Object.assign(next, { logit: top, token: Math.abs(summary[at + 1]) })
    const larger = Math.max(own, next.logPartition)
    next.logPartition = larger + Math.log(Math.exp(own - larger) + Math.exp(next.logPartition - larger))
  }
}
