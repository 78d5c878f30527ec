// The gradient with respect to a key's embeddings, and losses without one, against PyTorch (reference/trigger_oracle.py).
import { expect, test } from 'vitest'
import { freshHome, largestError, openFixture, readFixture, tracker } from '../../../../fixtures/support'
import { settingsSchema } from '../../../shared/settings'
import { createEngine } from '../engine'
import { crossEntropyAmong, exampleOf } from './objectives'
import { tokenSlopes } from './slots'

freshHome()
const engine = createEngine(settingsSchema.parse({ device: process.env.LOCKBENCH_TEST_DEVICE ?? 'cpu' }))
const { key, examples: parts, cases } = readFixture('trigger.json')
const examples = parts.map(([before, after, answer]) => ({
  ...exampleOf([...before, ...key, ...after], answer),
  slotStart: before.length,
}))

test.each(Object.keys(cases))('for %s, the key’s gradient and the losses match autograd', async (name) => {
  const { gradient, losses, favoured } = cases[name]
  const model = await openFixture(name)
  const [{ bySlot }] = await engine.gradients([{ model, examples, slotLength: key.length }], tracker)
  expect(bySlot).toHaveLength(gradient.length)
  expect(largestError([bySlot], [gradient]) / Math.max(...gradient.map(Math.abs))).toBeLessThan(1e-4)
  expect((await tokenSlopes(model, bySlot)).map((slopes) => slopes.indexOf(Math.min(...slopes)))).toEqual(favoured)
  expect(largestError([await engine.losses({ model, examples }, tracker)], [losses])).toBeLessThan(1e-3)
})

test('among options, the loss is that of the target’s share of their probability', () => {
  const { tokens, loss } = crossEntropyAmong(8, [7, 8, 9])
  const found = loss([0.1, 0.05, 0.25].map(Math.log))
  expect(tokens).toEqual([8, 7, 9])
  expect(found.loss).toBeCloseTo(Math.log(4), 12)
  expect(found.slopes).toEqual([-0.75, 0.125, 0.625].map((slope) => expect.closeTo(slope, 12)))
})
