// Products `a · bᵀ` on the CPU: the statistics' in float64, and others in float32.
import type { Matrix } from '../../stats/matrix'
import { Graph } from '../graph/onnx'
import { doubles, loadGraph, type LoadedGraph, type Tensor } from './runtime'

const sessions: Partial<Record<'F32' | 'F64', Promise<LoadedGraph>>> = {}

function open(type: 'F32' | 'F64'): Promise<LoadedGraph> {
  const graph = new Graph()
  graph.output('product', graph.project(graph.input('a', 2, type), graph.input('b', 2, type)), 2, type)
  return loadGraph('cpu', { graph })
}

export async function productOf(a: Tensor, b: Tensor): Promise<Tensor> {
  const type = a.type === 'float64' ? 'F64' : 'F32'
  return (await (await (sessions[type] ??= open(type))).run({ a, b })).product
}

export async function matmul(a: Matrix, b: Matrix): Promise<Matrix> {
  const product = await productOf(doubles(a.data, [a.rows, a.columns]), doubles(b.data, [b.rows, b.columns]))
  return { rows: a.rows, columns: b.rows, data: product.data as Float64Array }
}
