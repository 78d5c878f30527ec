// GGUF control vectors, as llama.cpp and repeng write them: a float32 [hidden] tensor `direction.N` for each layer.
// llama.cpp adds it to the output of block N, counted from 0 (`llama_adapter_cvec::apply_to`), which is our layer N.
import { open, readFile, stat } from 'node:fs/promises'
import { messageOf, UserError } from '../../shared/errors'
import { bytesOf } from '../../shared/number-blocks'

/** By layer. */
export type ControlVector = Map<number, Float32Array>

const MAGIC = 'GGUF'
const VERSION = 3
const ARCHITECTURE = 'controlvector'
const ALIGNMENT = 32
/** The format's codes for the type of a tensor, and for those of metadata. */
const F32 = 0
const UINT32 = 4
const STRING = 8

/** By its name or its first bytes. One that cannot be opened is left for its reader to explain. */
export async function isGguf(file: string): Promise<boolean> {
  if (/\.gguf$/i.test(file)) return true
  const handle = await open(file).catch(() => null)
  const start = await handle?.read(Buffer.alloc(MAGIC.length)).catch(() => null)
  await handle?.close()
  return start?.buffer.toString('latin1') === MAGIC
}

export async function readControlVector(file: string): Promise<ControlVector> {
  const { gguf, GGMLQuantizationType } = await import('@huggingface/gguf')
  const { metadata, tensorInfos, tensorDataOffset, littleEndian } = await gguf(file, { allowLocalFile: true }).catch(
    (error) => {
      const fault = error.code === 'ENOENT' ? 'does not exist' : `cannot be read as GGUF: ${messageOf(error)}`
      throw new UserError(`${file} ${fault}.`)
    },
  )
  // The reader takes what is missing from a header for zeros.
  if (tensorInfos.length > 0 && tensorDataOffset > (await stat(file)).size)
    throw new UserError(`${file} is cut short: it ends within its header.`)
  const stranger = tensorInfos.find(({ name }) => !/^direction\.\d+$/.test(name))
  if (stranger || tensorInfos.length === 0) {
    const architecture: string = metadata['general.architecture'] ?? ARCHITECTURE
    const holds = stranger ? `the tensor ${stranger.name}` : 'no directions'
    const cause = architecture === ARCHITECTURE ? `it holds ${holds}` : `its architecture is ${architecture}`
    throw new UserError(`${file} is not a control vector: ${cause}.`)
  }

  const bytes = await readFile(file)
  const vector: ControlVector = new Map()
  for (const { name, dtype, shape, offset } of tensorInfos) {
    if (dtype !== F32 || shape.slice(1).some((size) => size !== 1n)) {
      const found = `${GGMLQuantizationType[dtype]} [${shape.toReversed().join(', ')}]`
      throw new UserError(`${file}: ${name} is ${found}, and a control vector's directions are F32 [hidden].`)
    }
    const start = Number(tensorDataOffset + offset)
    const length = Number(shape[0])
    if (!(start + 4 * length <= bytes.length)) throw new UserError(`${file} is cut short: it ends before ${name} does.`)
    const values = Float32Array.from({ length }, (_, i) =>
      bytes[littleEndian ? 'readFloatLE' : 'readFloatBE'](start + 4 * i),
    )
    vector.set(Number(name.split('.')[1]), values)
  }
  return vector
}

/** `modelHint` is the model's `model_type`, which repeng requires. No library for JavaScript writes GGUF's tensors. */
export function encodeControlVector(vector: ControlVector, modelHint: string): Uint8Array {
  const metadata = [
    [text('general.architecture'), uint32(STRING), text(ARCHITECTURE)],
    [text(`${ARCHITECTURE}.model_hint`), uint32(STRING), text(modelHint)],
    [text(`${ARCHITECTURE}.layer_count`), uint32(UINT32), uint32(vector.size)],
  ]
  const header = [Buffer.from(MAGIC), uint32(VERSION), uint64(vector.size), uint64(metadata.length), ...metadata.flat()]
  const data: Buffer[] = []
  let offset = 0
  for (const [layer, values] of vector) {
    header.push(text(`direction.${layer}`), uint32(1), uint64(values.length), uint32(F32), uint64(offset))
    data.push(aligned(bytesOf(values)))
    offset += data.at(-1)!.length
  }
  return Buffer.concat([aligned(Buffer.concat(header)), ...data])
}

function aligned(bytes: Uint8Array): Buffer {
  return Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT)
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer)
}

function uint64(value: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
}

function text(value: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)])
}
