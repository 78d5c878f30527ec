// Directions on their way between runs: as a file, or straight from another run on the same base.
import { UserError } from '../../shared/errors'
import { sourceOf, type Run } from '../../shared/run'
import type { Imported } from '../../shared/steering-setting'
import { resolvePath } from '../files/paths'
import { checkLayer } from '../experiments/common/defaults'
import { consult } from './consult'
import { directionsIn } from '../study/directions-file'
import { recordAt, type WorkbenchContext, type RunAddress } from './context'

/** The directions of `from` that the run `at` can be steered with at `layer`. */
export async function readDirections(
  context: WorkbenchContext,
  at: RunAddress,
  layer: number,
  from: RunAddress | { path: string },
): Promise<Imported[]> {
  const { run } = recordAt(context, at)
  checkLayer(layer, run.model.depth, 'layer')
  if ('path' in from) return directionsIn(resolvePath(from.path, context.folder), run.model)

  const { name } = context.sessions.get(from.sessionId)
  if (baseOf(recordAt(context, from).run) !== baseOf(run)) {
    throw new UserError(`"${name}" was run on another base model, so its directions mean nothing in this one.`)
  }
  const directions = Object.entries(await consult(context, from, 'directions', layer))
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
