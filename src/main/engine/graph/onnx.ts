// Builds an ONNX graph and writes it as a protobuf. The field numbers are those of onnx.proto.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire'

const IR_VERSION = 10
const OPSET = 21
const ELEMENT_TYPES = { F32: 1, I32: 6, I64: 7, F16: 10, F64: 11, BF16: 16 }
type ElementType = keyof typeof ELEMENT_TYPES

type Attributes = Record<string, number | number[] | string | { float: number }>

/** A message as pairs of field number and value. A nested list is a nested message. */
type Message = [field: number, value: number | string | Uint8Array | { float: number } | Message][]

function encode(message: Message): Uint8Array {
  const writer = new BinaryWriter()
  for (const [field, value] of message) {
    if (typeof value === 'number') writer.tag(field, WireType.Varint).int64(value)
    else if (typeof value === 'string') writer.tag(field, WireType.LengthDelimited).string(value)
    else if ('float' in value) writer.tag(field, WireType.Bit32).float(value.float)
    else writer.tag(field, WireType.LengthDelimited).bytes(Array.isArray(value) ? encode(value) : value)
  }
  return writer.finish()
}

const repeated = (field: number, values: Message[number][1][]): Message => values.map((value) => [field, value])

/** Fields by number, each given once. */
const message = (fields: Record<number, Message[number][1]>): Message =>
  Object.entries(fields).map(([field, value]) => [Number(field), value])

function attribute(name: string, value: Attributes[string]): Message {
  if (typeof value === 'number') return message({ 1: name, 3: value, 20: 2 })
  if (typeof value === 'string') return message({ 1: name, 4: value, 20: 3 })
  if (Array.isArray(value)) return [...message({ 1: name, 20: 7 }), ...repeated(8, value)]
  return message({ 1: name, 2: value, 20: 1 })
}

function valueInfo(name: string, type: ElementType, rank: number): Message {
  const shape = repeated(
    1,
    Array.from({ length: rank }, () => []),
  )
  return message({ 1: name, 2: message({ 1: message({ 1: ELEMENT_TYPES[type], 2: shape }) }) })
}

/** Values are referred to by name. */
export class Graph {
  readonly outputs: string[] = []
  private readonly fields: Message = [[2, 'graph']]
  private readonly inputs = new Set<string>()

  private initializer(type: ElementType, shape: number[], data: Message): string {
    const name = `constant${this.fields.length}`
    this.fields.push([5, [...repeated(1, shape), ...message({ 2: ELEMENT_TYPES[type], 8: name }), ...data]])
    return name
  }

  /** Asking again for the same name gives the same input. */
  input(name: string, rank: number, type: ElementType = 'F32'): string {
    if (!this.inputs.has(name)) this.fields.push([11, valueInfo(name, type, rank)])
    this.inputs.add(name)
    return name
  }

  output(name: string, value: string, rank: number, type: ElementType = 'F32'): void {
    this.outputs.push(name)
    this.fields.push([1, message({ 1: value, 2: name, 4: 'Identity' })], [12, valueInfo(name, type, rank)])
  }

  floats(values: number[], shape: number[] = [values.length]): string {
    return this.initializer('F32', shape, [[9, new Uint8Array(Float32Array.from(values).buffer)]])
  }

  indices(values: number[]): string {
    return this.initializer('I32', [values.length], [[9, new Uint8Array(Int32Array.from(values).buffer)]])
  }

  /** Sizes or axes, which ONNX takes as int64. */
  sizes(values: number[]): string {
    return this.initializer('I64', [values.length], repeated(7, values))
  }

  /** A float32 weight whose bytes come with the graph under `location`. The runtime widens it once, when the graph is loaded. */
  weight(type: 'F32' | 'F16' | 'BF16', shape: number[], location: string): string {
    const stored = this.initializer(type, shape, message({ 13: message({ 1: 'location', 2: location }), 14: 1 }))
    return type === 'F32' ? stored : this.op('Cast', [stored], { to: ELEMENT_TYPES.F32 })
  }

  op(type: string, operands: string[], attributes: Attributes = {}): string {
    const name = `${type}${this.fields.length}`
    const settings = Object.entries(attributes).map(([key, value]) => attribute(key, value))
    this.fields.push([
      1,
      [...repeated(1, operands), ...message({ 2: name, 3: name, 4: type }), ...repeated(5, settings)],
    ])
    return name
  }

  reshape(x: string, shape: number[]): string {
    return this.op('Reshape', [x, this.sizes(shape)])
  }

  scale(x: string, factor: number): string {
    return this.op('Mul', [x, this.floats([factor], [])])
  }

  shift(x: string, amount: number): string {
    return this.op('Add', [x, this.floats([amount], [])])
  }

  times(x: string, y: string): string {
    return this.op('Mul', [x, y])
  }

  /** Over the last axis, which is kept. */
  reduce(kind: 'Sum' | 'Mean' | 'Max', x: string): string {
    return this.op(`Reduce${kind}`, [x, this.sizes([-1])])
  }

  /** `gradient · (1 − tanh²)` */
  throughTanh(gradient: string, tanh: string): string {
    return this.op('Sub', [gradient, this.times(gradient, this.times(tanh, tanh))])
  }

  /** `x · matrixᵀ`, plus `addend` if there is one. */
  project(x: string, matrix: string, addend?: string): string {
    return this.op('Gemm', addend ? [x, matrix, addend] : [x, matrix], { transB: 1 })
  }

  encode(): Uint8Array {
    return encode(message({ 1: IR_VERSION, 7: this.fields, 8: message({ 2: OPSET }) }))
  }
}
