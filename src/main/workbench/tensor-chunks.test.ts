import { buffer } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { caller, openDemo, QUESTIONS } from '../../../fixtures/studies'
import { bytesOf } from '../../shared/number-blocks'
import { cellActivations } from '../experiments/activations'
import { tensorFile } from '../study/export-tensors'
import { tensorChunks } from './tensor-chunks'

test('activations of all layers are asked for in parts as they are written, and join up in order', async () => {
  const subject = await openDemo({}, QUESTIONS.slice(0, 10))
  const run = { model: { depth: 6, hidden: 96 }, questions: subject.questions }
  const sizes = []
  async function ask(part, onPiece) {
    const chunks = await tensorFile({ subject }, part, caller)
    sizes.push(Buffer.concat(chunks).length / (96 * 4))
    chunks.forEach(onPiece)
  }
  const chunks = await tensorChunks(run, { kind: 'activations', layer: 'all', cell: 'twin/none' }, ask, 4 * 96 * 4)
  expect(sizes).toEqual([4])

  const values = (await buffer(chunks)).subarray(128)
  const layers = []
  for (let layer = 0; layer < 6; layer++) layers.push(await cellActivations(subject, 'twin/none', layer, caller))
  expect(values.equals(Buffer.concat(layers.map(bytesOf)))).toBe(true)
  expect(sizes).toEqual(layers.flatMap(() => [4, 4, 2]))
})
