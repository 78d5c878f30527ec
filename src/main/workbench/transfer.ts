// Directions on their way between runs: as a safetensors file, or straight from another run on the same base.
import { basename } from 'node:path'
import { UserError } from '../../shared/errors'
import { sourceOf, type Run } from '../../shared/run'
import type { Setting } from '../../shared/trial'
import { resolvePath } from '../checkpoint/locate'
import { encodeSafetensors, readFloats, readHeader, readRows } from '../checkpoint/safetensors'
import { checkLayer } from '../experiments/defaults'
import { consult } from './consult'
import { recordAt, type Parts, type RunAddress } from './parts'

type Imported = NonNullable<Setting['imported']>

/** One [hidden] tensor for each direction, under its name. */
export async function directionsFile(parts: Parts, at: RunAddress, layer: number): Promise<Uint8Array> {
  const { study, sources } = recordAt(parts, at).run
  const directions = Object.entries(await consult(parts, at, 'directions', layer))
  return encodeSafetensors(
    Object.fromEntries(directions.map(([name, values]) => [name, { shape: [values.length], values }])),
    { layer: String(layer), study: study.name, base: sourceOf(sources, 'base')?.source ?? '' },
  )
}

/** The directions of `from` that the run `at` can be steered with at `layer`. */
export async function readDirections(
  parts: Parts,
  at: RunAddress,
  layer: number,
  from: RunAddress | { path: string },
): Promise<Imported[]> {
  const { run } = recordAt(parts, at)
  checkLayer(layer, run.model.depth, 'layer')
  if ('path' in from) return fromFile(resolvePath(from.path, parts.folder), run.model, layer)

  const { name } = parts.sessions.get(from.sessionId)
  if (baseOf(recordAt(parts, from).run) !== baseOf(run)) {
    throw new UserError(`"${name}" was run on another base model, so its directions mean nothing in this one.`)
  }
  const directions = Object.entries(await consult(parts, from, 'directions', layer))
  return directions.map(([direction, values]) => ({
    name: `${name}: ${direction}, layer ${layer}`,
    vector: [...values],
  }))
}

/** Its weights, wherever they lie. A study of two merged checkpoints never reads them, and has only their name. */
function baseOf({ sources }: Run): string | undefined {
  const base = sourceOf(sources, 'base')
  const weights = Object.entries(base?.files ?? {}).filter(([name]) => name.endsWith('.safetensors'))
  return (
    weights
      .map(([, hash]) => hash)
      .sort()
      .join() || base?.source
  )
}

function fromFile(file: string, { depth, hidden }: Run['model'], layer: number): Imported[] {
  const tensors = readHeader(file)
  const found = tensors.flatMap((tensor) => {
    const name = `${basename(file)}: ${tensor.name}`
    const shape = tensor.shape.join()
    if (shape === `${hidden}` || shape === `1,${hidden}`) return { name, vector: [...readFloats(tensor)] }
    if (shape === `${depth},${hidden}`)
      return { name: `${name}, layer ${layer}`, vector: [...readRows(tensor, [layer])] }
    return []
  })
  if (found.length === 0) {
    const seen = tensors[0] ? `, and ${tensors[0].name} is [${tensors[0].shape.join(', ')}]` : ''
    throw new UserError(
      `${file} holds no direction for this model. One is [${hidden}] or [${depth}, ${hidden}]${seen}.`,
    )
  }
  const broken = found.find(({ vector }) => !vector.every(Number.isFinite))
  if (broken) throw new UserError(`${broken.name} holds a value that is not finite.`)
  return found
}
