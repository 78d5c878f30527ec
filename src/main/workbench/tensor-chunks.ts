// A file of tensors on its way from the engine to the disk, for the window and the command line alike. Activations are
// asked for a part at a time, as the disk takes them, so that neither process ever holds more than one part.
import type { TensorRequest } from '../../shared/exports'
import type { Run } from '../../shared/run'
import { npyHeader } from '../files/npy'
import type { Chunks } from '../files/output'
import { range } from '../stats/summaries'
import type { TensorPart } from '../study/export-tensors'

const PART_BYTES = 32 << 20

type Ask = (part: TensorPart, onPiece: (chunk: Uint8Array) => void) => Promise<unknown>

/** The first part is there before this returns, so a request that is refused starts no file. */
export async function tensorChunks(
  run: Run,
  request: TensorRequest,
  ask: Ask,
  partBytes = PART_BYTES,
): Promise<Chunks> {
  async function chunksOf(part: TensorPart): Promise<Uint8Array[]> {
    const chunks: Uint8Array[] = []
    await ask(part, (chunk) => chunks.push(chunk))
    return chunks
  }
  if (request.kind !== 'activations') return chunksOf(request)

  const { depth, hidden } = run.model
  const count = run.questions.length
  const step = Math.ceil(partBytes / (hidden * Float32Array.BYTES_PER_ELEMENT))
  const [opening, ...rest] = (request.layer === 'all' ? range(depth) : [request.layer]).flatMap((layer) =>
    range(Math.ceil(count / step)).map((i): TensorPart => {
      return { kind: 'rows', cell: request.cell, layer, first: i * step, end: Math.min((i + 1) * step, count) }
    }),
  )
  const ready = [
    npyHeader(request.layer === 'all' ? [depth, count, hidden] : [count, hidden]),
    ...(await chunksOf(opening)),
  ]
  return (async function* () {
    yield* ready.splice(0)
    for (const part of rest) yield* await chunksOf(part)
  })()
}
