// Turns a block's description into ONNX nodes. The big matrices are part of the graph, which every model on the same
// base shares; what an adapter can change (its two matrices, norms, biases) comes in as inputs, named after its module.
import type { Architecture } from '../architectures/architecture'
import { inOrder, type Value, type ValueOf } from '../architectures/block'
import type { Graph } from './onnx'

/** What the graph needs to know of one linear module. */
export interface Projection {
  /** The name of its matrix in the graph. */
  matrix: string // [outputs, inputs]
  bias: boolean
  gain: boolean
}

export interface Lowering {
  graph: Graph
  architecture: Architecture
  projections: Map<string, Projection>
}

function linear({ graph, projections }: Lowering, { module }: ValueOf<'linear'>, x: string): string {
  const { matrix, bias, gain } = projections.get(module)!
  const offset = bias ? graph.input(`${module}.bias`, 1) : undefined
  const reduced = graph.project(x, graph.input(`${module}.a`, 2))
  const y = graph.project(x, matrix, graph.project(reduced, graph.input(`${module}.b`, 2), gain ? undefined : offset))
  if (!gain) return y
  const rescaled = graph.op('Mul', [y, graph.input(`${module}.gain`, 1)])
  return offset ? graph.op('Add', [rescaled, offset]) : rescaled
}

function norm({ graph, architecture }: Lowering, { module, span, width }: ValueOf<'norm'>, x: string): string {
  const operands = [span === width ? x : graph.reshape(x, [-1, span]), graph.input(`${module}.weight`, 1)]
  const y = graph.op('SimplifiedLayerNormalization', operands, {
    axis: -1,
    epsilon: { float: architecture.normEpsilon },
  })
  return span === width ? y : graph.reshape(y, [-1, width])
}

/** Each head's first half pairs with its second. `sin` is negated for the first half. */
export function rotate(
  { graph, architecture }: Lowering,
  value: ValueOf<'rotate'>,
  x: string,
  way: 'Add' | 'Sub',
): string {
  const { headSize } = architecture
  const halves = graph.reshape(x, [-1, value.width / headSize, 2, headSize / 2])
  const swapped = graph.op('Gather', [halves, graph.indices([1, 0])], { axis: 2 })
  const [cos, sin] = ['cos', 'sin'].map((name) => graph.input(`${value.rows}.${name}`, 4)) // [rows, 1, 2, headSize / 2]
  return graph.reshape(graph.op(way, [graph.op('Mul', [halves, cos]), graph.op('Mul', [swapped, sin])]), [
    -1,
    value.width,
  ])
}

/** Takes the heads that an index input names out of [rows, width]. */
export function gatherHeads({ graph, architecture }: Lowering, x: string, index: string, rank: number): string {
  return graph.op('Gather', [graph.reshape(x, [-1, architecture.headSize]), graph.input(index, rank, 'I32')])
}

export function transposed(graph: Graph, x: string): string {
  return graph.op('Transpose', [x], { perm: [0, 1, 2, 4, 3] })
}

/** The parts of attention. Rows are gathered into segments (see steps.ts) here alone. */
export function attentionParts(
  lowering: Lowering,
  { scale, cap }: ValueOf<'attend'>,
  rows: { queries: string; keys: string; values: string },
): { queries: string; keys: string; values: string; capped: string | null; shares: string } {
  const { graph } = lowering
  const queries = gatherHeads(lowering, rows.queries, 'queryIndex', 4) // [segments, keyHeads, group, queries, headSize]
  const keys = gatherHeads(lowering, rows.keys, 'keyIndex', 4) // [segments, keyHeads, 1, keys, headSize]
  const values = gatherHeads(lowering, rows.values, 'keyIndex', 4)
  const raw = graph.scale(graph.op('MatMul', [queries, transposed(graph, keys)]), scale / (cap ?? 1))
  const capped = cap ? graph.op('Tanh', [raw]) : null
  const scores = capped && cap ? graph.scale(capped, cap) : raw
  const shares = graph.op('Softmax', [graph.op('Add', [scores, graph.input('mask', 5)])], { axis: -1 })
  return { queries, keys, values, capped, shares }
}

/** `keys` and `values` go out with those of the earlier steps before them, ready to be the next step's past. */
function attend(lowering: Lowering, value: ValueOf<'attend'>, nameOf: (value: Value) => string): string {
  const { graph } = lowering
  const [keys, values] = (['keys', 'values'] as const).map((part) => {
    const all = graph.op('Concat', [graph.input(`past.${part}`, 2), nameOf(value[part])], { axis: 0 })
    graph.output(part, all, 2)
    return all
  })
  const parts = attentionParts(lowering, value, { queries: nameOf(value.queries), keys, values })
  const mixed = graph.op('MatMul', [parts.shares, parts.values])
  return graph.reshape(gatherHeads(lowering, mixed, 'resultIndex', 1), [-1, value.width])
}

function lower(lowering: Lowering, value: Value, nameOf: (value: Value) => string): string {
  const { graph } = lowering
  switch (value.op) {
    case 'input':
      return graph.input('x', 2)
    case 'norm':
      return norm(lowering, value, nameOf(value.x))
    case 'linear':
      return linear(lowering, value, nameOf(value.x))
    case 'queried':
      return graph.op('Gather', [nameOf(value.x), graph.input('queried', 1, 'I32')])
    case 'rotate':
      return rotate(lowering, value, nameOf(value.x), 'Add')
    case 'attend':
      return attend(lowering, value, nameOf)
    case 'silu':
      return graph.op('Mul', [nameOf(value.x), graph.op('Sigmoid', [nameOf(value.x)])])
    case 'gelu':
    case 'gelu-tanh':
      return graph.op('Gelu', [nameOf(value.x)], { approximate: value.op === 'gelu' ? 'none' : 'tanh' })
    case 'add':
    case 'multiply':
      return graph.op(value.op === 'add' ? 'Add' : 'Mul', [nameOf(value.x), nameOf(value.y)])
  }
}

/** Adds the block to the graph, with the outputs `y` (the queried rows) and `last` (those that end a prompt). */
export function addForward(lowering: Lowering): Map<Value, string> {
  const { graph, architecture } = lowering
  const names = new Map<Value, string>()
  for (const value of inOrder(architecture.block))
    names.set(
      value,
      lower(lowering, value, (operand) => names.get(operand)!),
    )
  const y = names.get(architecture.block)!
  graph.output('y', y, 2)
  graph.output('last', graph.op('Gather', [y, graph.input('lastIndex', 1, 'I32')]), 2)
  return names
}
