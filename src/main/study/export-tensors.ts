// A run's directions, probes or activations, as the bytes of a file or of a part of one.
import type { Directions } from '../../shared/activation-views'
import { UserError } from '../../shared/errors'
import { NO_LAYER_0, type LayerChoice, type TensorRequest } from '../../shared/exports'
import { bytesOf } from '../../shared/number-blocks'
import type { Caller } from '../../shared/progress'
import { sourceOf } from '../../shared/run'
import type { FittedName } from '../../shared/steering-setting'
import { encodeControlVector, type ControlVector } from '../checkpoint/control-vector'
import { safetensorsChunks, type FloatTensor } from '../checkpoint/safetensors'
import { describe } from '../engine/architectures'
import { cellActivations, directionsAt } from '../experiments/activations'
import { fitProbes } from '../experiments/fitted-probes'
import { range } from '../stats/summaries'
import type { OpenRun } from './run-models'

/** A whole file, but for activations: of those, the rows of the questions from `first` up to `end`, with no header. */
export type TensorPart =
  | Exclude<TensorRequest, { kind: 'activations' }>
  | { kind: 'rows'; cell: string; layer: number; first: number; end: number }

export interface ActivationRows {
  /** The question of the first row. */
  first: number
  hidden: number
  rows: Float32Array
}

/** Small enough to pass between processes at once. */
const VALUES_PER_SLICE = 1 << 20

export async function tensorFile(run: OpenRun, part: TensorPart, caller: Caller): Promise<Uint8Array[]> {
  switch (part.kind) {
    case 'rows':
      return (await activationSlices(run, part, caller)).map(({ rows }) => bytesOf(rows))
    case 'directions':
      return directionsFile(run, part.layer, caller)
    case 'control-vector':
      return [await controlVectorFile(run, part.direction, part.layer, caller)]
    case 'probes':
      return probesFile(run, caller)
  }
}

export async function activationSlices(
  { subject }: OpenRun,
  { layer, cell, first = 0, end }: { layer: number; cell: string; first?: number; end?: number },
  caller: Caller,
): Promise<ActivationRows[]> {
  const all = await cellActivations(subject, cell, layer, caller, first, end) // [questions, hidden]
  const { hidden } = describe(subject.locked.model)
  const count = Math.ceil(VALUES_PER_SLICE / hidden)
  const slices: ActivationRows[] = []
  for (let row = 0; row * hidden < all.length; row += count) {
    slices.push({ first: first + row, hidden, rows: all.subarray(row * hidden, (row + count) * hidden) })
  }
  return slices
}

function originOf({ subject, sources }: OpenRun): Record<string, string> {
  return { study: subject.study.name, base: sourceOf(sources, 'base')?.source ?? '' }
}

async function directionsByLayer(
  { subject }: OpenRun,
  choice: LayerChoice,
  caller: Caller,
): Promise<Map<number, Directions>> {
  const layers = choice === 'all' ? range(describe(subject.locked.model).depth) : [choice]
  const byLayer = new Map<number, Directions>()
  for (const layer of layers) byLayer.set(layer, await directionsAt(subject, layer, caller))
  return byLayer
}

/** Under each direction's name, [hidden], or [layers, hidden] with zeros where it has no length. */
async function directionsFile(run: OpenRun, choice: LayerChoice, caller: Caller): Promise<Uint8Array[]> {
  const { depth, hidden } = describe(run.subject.locked.model)
  const tensors: Record<string, FloatTensor> = {}
  for (const [layer, directions] of await directionsByLayer(run, choice, caller)) {
    for (const [name, values] of Object.entries(directions)) {
      if (choice !== 'all') tensors[name] = { shape: [hidden], values }
      else {
        tensors[name] ??= { shape: [depth, hidden], values: new Float32Array(depth * hidden) }
        tensors[name].values.set(values, layer * hidden)
      }
    }
  }
  return safetensorsChunks(tensors, { layer: String(choice), ...originOf(run) })
}

async function controlVectorFile(
  run: OpenRun,
  name: FittedName,
  choice: LayerChoice,
  caller: Caller,
): Promise<Uint8Array> {
  if (choice === 0) throw new UserError(NO_LAYER_0)
  const vector: ControlVector = new Map()
  for (const [layer, { [name]: values }] of await directionsByLayer(run, choice, caller)) {
    if (values && layer > 0) vector.set(layer, values)
  }
  if (vector.size === 0) {
    throw new UserError(`The ${name} direction has no length at ${choice === 'all' ? 'any layer' : `layer ${choice}`}.`)
  }
  return encodeControlVector(vector, describe(run.subject.locked.model).family)
}

/** `KIND.LAYER.weight` is [hidden], and `KIND.LAYER.bias` is [1]. */
async function probesFile(run: OpenRun, caller: Caller): Promise<Uint8Array[]> {
  const tensors: Record<string, FloatTensor> = {}
  for (const { kind, layer, weights, bias } of await fitProbes(run.subject, caller)) {
    tensors[`${kind}.${layer}.weight`] = { shape: [weights.length], values: Float32Array.from(weights) }
    tensors[`${kind}.${layer}.bias`] = { shape: [1], values: Float32Array.of(bias) }
  }
  const classifier = run.subject.study.protocol === 'careful' ? 'ridge' : 'logistic'
  return safetensorsChunks(tensors, { classifier, ...originOf(run) })
}
