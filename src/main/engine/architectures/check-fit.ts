// Checks that a model has every tensor that its architecture reads, and that no block's or adapter's tensor goes unused.
import { UserError } from '../../../shared/errors'
import { misfit } from '../../checkpoint/adapter'
import { EMBEDDINGS, HEAD, type Model, orientationOf } from '../../checkpoint/model'
import type { StoredTensor } from '../../checkpoint/safetensors'
import type { Architecture } from './architecture'
import { inOrder, moduleAt } from './block'

export const FINAL_NORM = 'model.norm'

export function expectedShapes(
  weights: Model['weights'],
  { block, depth, hidden, vocabulary }: Architecture,
): Map<string, number[]> {
  const shapes = new Map([[`${FINAL_NORM}.weight`, [hidden]]])
  for (const name of [`${EMBEDDINGS}.weight`, `${HEAD}.weight`]) {
    // A vocabulary may have been resized after the config was written.
    shapes.set(name, [weights.get(name)?.shape[0] ?? vocabulary, hidden])
  }
  for (let layer = 0; layer < depth; layer++) {
    for (const value of inOrder(block)) {
      if (value.op !== 'norm' && value.op !== 'linear') continue
      const module = moduleAt(layer, value.module)
      shapes.set(`${module}.weight`, value.op === 'norm' ? [value.span] : [value.width, value.x.width])
      if (value.op === 'linear' && value.bias) shapes.set(`${module}.bias`, [value.width])
    }
  }
  return shapes
}

function checkShape(tensor: StoredTensor | undefined, shape: number[]): void {
  if (tensor && tensor.shape.join() !== shape.join()) {
    throw misfit(tensor, `has the shape [${tensor.shape.join(', ')}], where the model needs [${shape.join(', ')}]`)
  }
}

export function checkFit(model: Model, architecture: Architecture): void {
  const shapes = expectedShapes(model.weights, architecture)
  for (const [name, shape] of shapes) {
    const tensor = model.weights.get(name)
    const borrowed =
      !architecture.tied &&
      [EMBEDDINGS, HEAD].some((table) => name === `${table}.weight` && !tensor?.name.includes(table))
    if (!tensor || borrowed)
      throw new UserError(`${model.folder} lacks the tensor ${name}, which its config.json calls for.`)
    checkShape(tensor, shape)
  }
  for (const [name, tensor] of model.weights) {
    const matters = /^(model|lm_head)\./.test(name) || model.adapter?.replacements.has(name)
    if (matters && !shapes.has(name) && !name.endsWith('rotary_emb.inv_freq')) {
      throw misfit(tensor, 'fits nothing that config.json describes')
    }
  }
  for (const [module, lora] of model.adapter?.loras ?? []) {
    const shape = shapes.get(`${module}.weight`)
    if (shape?.length !== 2) throw misfit(lora.a, 'fits nothing in the base model')
    const [outputs, inputs] = orientationOf(module) === 'linear' ? shape : shape.toReversed()
    const rank = lora.a.shape[0] || 1
    checkShape(lora.a, [rank, inputs])
    checkShape(lora.b, [outputs, rank])
    checkShape(lora.magnitude, [outputs])
    checkShape(lora.bias, [outputs])
  }
}
