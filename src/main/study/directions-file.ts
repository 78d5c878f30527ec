// The directions in a file that the user names: safetensors, or a GGUF control vector.
import { basename } from 'node:path'
import { UserError } from '../../shared/errors'
import type { Run } from '../../shared/run'
import type { Imported } from '../../shared/steering-setting'
import { isGguf, readControlVector } from '../checkpoint/control-vector'
import { readFloats, readHeader, readRows } from '../checkpoint/safetensors'
import { range } from '../stats/summaries'

type Shape = Pick<Run['model'], 'depth' | 'hidden'>

export async function directionsIn(file: string, model: Shape): Promise<Imported[]> {
  const found = (await isGguf(file)) ? [await fromControlVector(file, model)] : fromSafetensors(file, model)
  const broken = found.find(({ vector, byLayer = [vector] }) =>
    byLayer.some((own) => own?.some((value) => !Number.isFinite(value))),
  )
  if (broken) throw new UserError(`${broken.name} holds a value that is not finite.`)
  return found
}

/** Zeros stand for a layer that has no direction, and so do the NaNs that come of scaling zeros to unit length. */
function layered(name: string, rows: (Float32Array | undefined)[]): Imported {
  const byLayer = rows.map((row) => (row?.some((value) => value !== 0) && !row.every(Number.isNaN) ? [...row] : null))
  const vector = byLayer.find((own) => own !== null)
  if (!vector) throw new UserError(`${name} is zero or not finite at every layer.`)
  return { name, vector, byLayer }
}

async function fromControlVector(file: string, { depth, hidden }: Shape): Promise<Imported> {
  const vector = await readControlVector(file)
  const refusal = (cause: string): UserError =>
    new UserError(`${file} is a control vector for another model: ${cause}.`)
  for (const [layer, { length }] of vector) {
    if (length !== hidden) throw refusal(`its directions have ${length} numbers, and this model's have ${hidden}`)
    if (layer >= depth) throw refusal(`it has a direction for layer ${layer}, and this model's last is ${depth - 1}`)
  }
  return layered(
    basename(file),
    range(depth).map((layer) => vector.get(layer)),
  )
}

function fromSafetensors(file: string, { depth, hidden }: Shape): Imported[] {
  const tensors = readHeader(file)
  const found = tensors.flatMap((tensor) => {
    const name = `${basename(file)}: ${tensor.name}`
    const shape = tensor.shape.join()
    if (shape === `${hidden}` || shape === `1,${hidden}`) return { name, vector: [...readFloats(tensor)] }
    if (shape !== `${depth},${hidden}`) return []
    return layered(
      name,
      range(depth).map((layer) => readRows(tensor, [layer])),
    )
  })
  if (found.length > 0) return found
  const seen = tensors[0] ? `, and ${tensors[0].name} is [${tensors[0].shape.join(', ')}]` : ''
  throw new UserError(`${file} holds no direction for this model. One is [${hidden}] or [${depth}, ${hidden}]${seen}.`)
}
