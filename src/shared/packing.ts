// Values as bytes, between processes and in a session's files: MessagePack, with logits in blocks and errors kept whole.
import { decode, encode, ExtensionCodec } from '@msgpack/msgpack'
import { Cancelled, UserError } from './errors'

const bytesOf = (array: ArrayBufferView): Uint8Array => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)

/** A copy, since the message that holds these bytes need not align them. */
const aligned = (bytes: Uint8Array): ArrayBuffer => new Uint8Array(bytes).buffer

function isRow(row: unknown): row is number[] {
  return Array.isArray(row) && row.every((value) => typeof value === 'number')
}

/** Each row as its length, then its values. */
function packRows(rows: number[][]): Uint8Array {
  const block = new Float64Array(rows.reduce((sum, row) => sum + 1 + row.length, 0))
  let at = 0
  for (const row of rows) {
    block[at++] = row.length
    for (const value of row) block[at++] = value
  }
  return bytesOf(block)
}

function unpackRows(bytes: Uint8Array): number[][] {
  const block = new Float64Array(aligned(bytes))
  const rows: number[][] = []
  for (let at = 0; at < block.length;) {
    const length = block[at++]
    if (!(length <= block.length - at)) throw new RangeError('A row runs past the end of its block.')
    const row = new Array<number>(length)
    for (let i = 0; i < length; i++) row[i] = block[at++]
    rows.push(row)
  }
  return rows
}

function packError(error: Error): Uint8Array {
  const { name, message, stack, field } = error as UserError
  return pack({ name, message, stack, field })
}

function unpackError(bytes: Uint8Array): Error {
  const { name, message, stack, field } = unpack(bytes) as UserError
  if (name === 'UserError') return new UserError(message, field)
  if (name === 'Cancelled') return new Cancelled()
  return Object.assign(new Error(message), { stack })
}

const extensionCodec = new ExtensionCodec()
extensionCodec.register({
  type: 0,
  encode: (value) => (value instanceof Float32Array ? bytesOf(value) : null),
  decode: (bytes) => new Float32Array(aligned(bytes)),
})
extensionCodec.register({
  type: 1,
  encode: (value) => (Array.isArray(value) && value.length > 0 && value.every(isRow) ? packRows(value) : null),
  decode: unpackRows,
})
extensionCodec.register({
  type: 2,
  encode: (value) => (value instanceof Error ? packError(value) : null),
  decode: unpackError,
})

/** Takes what JSON takes, and `Uint8Array`, `Float32Array` and errors. No number is rounded. */
export function pack(value: unknown): Uint8Array {
  return encode(value, { extensionCodec, ignoreUndefined: true })
}

export function unpack(bytes: Uint8Array): unknown {
  return decode(bytes, { extensionCodec })
}
