// The softmax over the whole vocabulary, for the letters' share of it and for training's loss. This alone reads the
// whole head, a run of rows at a time, on the CPU.
import { adaptedRows, rowRuns } from '../../checkpoint/low-rank'
import type { Model } from '../../checkpoint/model'
import { describe } from '../architectures'
import { finalNorm, finalNormBackward, readOut, tableOf, tokenRows } from './ends'
import { Graph } from '../graph/onnx'
import { type Feeds, floats, loadGraph, type LoadedGraph } from '../device/runtime'
import type { Objective } from '../pass'
import { stopIfCancelled } from '../device/stop'

/** For one run of rows: each prompt's top logit, the sum of exp(logit − top), and perhaps that sum's gradient. */
function partialSoftmax(cap: number | null, withGradient: boolean): Graph {
  const graph = new Graph()
  const rows = graph.input('rows', 2) // [tokens, hidden]
  const raw = graph.project(graph.input('x', 2), rows, graph.input('bias', 1))
  const capped = cap ? graph.op('Tanh', [graph.scale(raw, 1 / cap)]) : null
  const logits = capped && cap ? graph.scale(capped, cap) : raw
  const top = graph.reduce('Max', logits)
  const weights = graph.op('Exp', [graph.op('Sub', [logits, top])])
  graph.output('top', top, 2)
  graph.output('sum', graph.reduce('Sum', weights), 2)
  if (!withGradient) return graph
  graph.output('gradient', graph.op('MatMul', [capped ? graph.throughTanh(weights, capped) : weights, rows]), 2)
  return graph
}

function* readHead(model: Model): Generator<Feeds> {
  const { matrix, orientation, update } = tableOf(model, 'head')
  for (const tokens of rowRuns(matrix)) {
    yield {
      rows: floats(adaptedRows(matrix, orientation, update, tokens), [tokens.length, matrix.shape[1]]),
      bias: floats(Float32Array.from(tokens, (token) => update?.bias?.[token] ?? 0)),
    }
  }
}

export class Vocabulary {
  private readonly graphs = new Map<string, Promise<LoadedGraph>>()
  /** The head of the model in training, which every step reads. */
  private held?: { weights: Model['weights']; runs: Feeds[] }

  holdHead(model: Model): void {
    if (this.held?.weights !== model.weights) this.held = { weights: model.weights, runs: [...readHead(model)] }
  }

  releaseHead(): void {
    this.held = undefined
  }

  async close(): Promise<void> {
    this.releaseHead()
    for (const graph of this.graphs.values()) await (await graph).release()
    this.graphs.clear()
  }

  /**
   * For each row of `last`, the log of the softmax's denominator. Its gradient with respect to the normed row takes as
   * long again, and is empty unless it is asked for.
   */
  async logPartition(
    model: Model,
    last: Float32Array, // [prompts, hidden]
    signal: AbortSignal,
    { withGradient = false } = {},
  ): Promise<{ logs: number[]; gradient: Float32Array }> {
    const { hidden, logitCap } = describe(model)
    const key = `${logitCap} ${withGradient}`
    if (!this.graphs.has(key)) this.graphs.set(key, loadGraph('cpu', { graph: partialSoftmax(logitCap, withGradient) }))
    const graph = await this.graphs.get(key)!
    const x = floats(finalNorm(model, last), [last.length / hidden, hidden])
    const logs = new Array<number>(x.dims[0]).fill(-Infinity)
    const gradient = new Float32Array(withGradient ? last.length : 0)
    for (const run of this.held?.weights === model.weights ? this.held.runs : readHead(model)) {
      stopIfCancelled(signal)
      const out = await graph.run({ x, ...run })
      const top = out.top.data as Float32Array
      const sum = out.sum.data as Float32Array
      const partial = out.gradient?.data as Float32Array
      logs.forEach((before, prompt) => {
        const larger = Math.max(before, top[prompt])
        const after = larger + Math.log(Math.exp(before - larger) + sum[prompt] * Math.exp(top[prompt] - larger))
        logs[prompt] = after
        if (!withGradient) return
        const kept = Math.exp(before - after)
        const added = Math.exp(top[prompt] - after)
        for (let j = prompt * hidden; j < (prompt + 1) * hidden; j++)
          gradient[j] = kept * gradient[j] + added * partial[j]
      })
    }
    return { logs, gradient }
  }

  /** The sum of the prompts' losses, and its gradient with respect to `last`. */
  async loss(
    model: Model,
    last: Float32Array, // [prompts, hidden]
    objectives: Objective[],
    signal: AbortSignal,
  ): Promise<{ loss: number; gradient: Float32Array }> {
    const { hidden, logitCap } = describe(model)
    const tokens = objectives.map((objective) => objective.tokens)
    const logits = readOut(model, last, tokens)
    const { logs, gradient } = await this.logPartition(model, last, signal, { withGradient: true })
    const rows = tokenRows(model, 'head', tokens.flat())
    let total = 0
    objectives.forEach((objective, prompt) => {
      const { loss, slopes } = objective.loss(logits[prompt].map((logit) => logit - logs[prompt]))
      total += loss
      // A log-probability is a logit less the log of the denominator, whose gradient is what `own` starts as.
      const own = gradient.subarray(prompt * hidden, (prompt + 1) * hidden)
      const throughDenominator = -slopes.reduce((a, b) => a + b, 0)
      for (let j = 0; j < hidden; j++) own[j] *= throughDenominator
      objective.tokens.forEach((token, i) => {
        const slope = slopes[i] * (logitCap ? 1 - (logits[prompt][i] / logitCap) ** 2 : 1)
        rows.get(token)!.forEach((weight, j) => (own[j] += slope * weight))
      })
    })
    return { loss: total, gradient: finalNormBackward(model, last, gradient) }
  }
}
