// Control vectors against the `gguf` package's files and llama.cpp's logits (reference/control_vector_oracle.py).
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { DEMO } from '../../../fixtures/built'
import { BRIEF, caller, engine, openDemo, QUESTIONS, rowOf, runOf } from '../../../fixtures/studies'
import { FIXTURES, largestError, readFixture, writeFiles } from '../../../fixtures/support'
import { settingKey } from '../../shared/steering-setting'
import { encodeControlVector, readControlVector } from '../checkpoint/control-vector'
import { openModel } from '../checkpoint/model'
import { encodeSafetensors } from '../checkpoint/safetensors'
import { editedPass } from '../experiments/common/edits'
import { directionsIn } from './directions-file'
import { tensorFile } from './export-tensors'

const MODEL = { depth: 6, hidden: 96 }
const pathOf = (name) => join(FIXTURES, 'control-vectors', `${name}.gguf`)
const saved = (name, bytes) => join(writeFiles({ [name]: bytes }), name)

describe.each(readFixture('control-vectors/expected.json'))('directions at $layers', ({ name, layers, ...want }) => {
  test('steer as they do in llama.cpp', async () => {
    const [imported] = await directionsIn(pathOf(name), MODEL)
    const model = await openModel({ weights: join(DEMO, 'base') })
    const plain = { model, prompts: [{ tokens: want.tokens, letters: [...want.logits.keys()] }] }
    // Over every layer, so that the file alone says which are steered.
    const setting = { direction: 'imported', imported, layer: 0, layers: 6, strength: 6 }
    const steered = await editedPass({ locked: { model } }, setting, {}, caller, async () => plain)
    const [logits, unsteered] = await engine.score([steered, plain], caller)
    expect(steered.edits.map(({ layer }) => layer)).toEqual(layers.toSorted())
    expect(largestError(logits, [want.logits])).toBeLessThan(1e-3)
    expect(largestError(unsteered, [want.logits])).toBeGreaterThan(0.1)
  })

  test('are written as the gguf package writes them, byte for byte', async () => {
    expect(encodeControlVector(await readControlVector(pathOf(name)), 'qwen2')).toEqual(readFileSync(pathOf(name)))
  })
})

test('an exported direction comes back from either format, and steers as the run’s own', async () => {
  const study = { ...BRIEF, protocol: 'published' }
  const questions = QUESTIONS.slice(0, 12)
  const open = { subject: await openDemo(study, questions), sources: [] }
  const exported = async (request) => Buffer.concat(await tensorFile(open, { ...request, layer: 'all' }, caller))
  const transferFrom = [
    saved('no-extension', await exported({ kind: 'control-vector', direction: 'unlock' })),
    saved('all.safetensors', await exported({ kind: 'directions' })),
    pathOf('first'),
  ]
  const run = await runOf(await openDemo({ ...study, transferFrom }, questions))
  const { logits } = rowOf(run.steering, { direction: 'unlock' })
  for (const name of ['no-extension', 'all.safetensors: unlock']) {
    expect(run.interventions.find(({ imported }) => imported?.name === name).logits).toEqual(logits)
  }
  expect(run.warnings.join()).toContain('first.gguf has no direction for layer 3')
})

test('two control vectors that begin alike are different settings', async () => {
  const ones = new Float32Array(96).fill(1)
  const keys = []
  for (const second of [2, 3, 3]) {
    const file = saved('a.gguf', encodeControlVector(new Map([1, second].map((layer) => [layer, ones])), 'qwen2'))
    const [imported] = await directionsIn(file, MODEL)
    keys.push(settingKey({ direction: 'imported', imported, layer: 2, strength: 1 }))
  }
  expect([keys[0] === keys[1], keys[1] === keys[2]]).toEqual([false, true])
})

test('a layer of zeros that was scaled to unit length has no direction, and a stray NaN is refused', async () => {
  const values = new Float32Array(6 * 96).fill(1).fill(0 / 0, 0, 96)
  const read = () =>
    directionsIn(saved('a.safetensors', encodeSafetensors({ unit: { shape: [6, 96], values } }, {})), MODEL)
  expect((await read())[0].byLayer.map((own) => own && own[0])).toEqual([null, 1, 1, 1, 1, 1])
  values[200] = NaN
  await expect(read()).rejects.toThrow('holds a value that is not finite')
})

const first = readFileSync(pathOf('first'))
const holding = (layer, length, value) =>
  encodeControlVector(new Map([[layer, new Float32Array(length).fill(value)]]), '')
const replaced = (from, to) => Buffer.from(first.toString('latin1').replace(from, to), 'latin1')

test.for([
  ['another width', holding(1, 64, 1), /another model: its directions have 64 numbers, and this model's have 96/],
  ['a deeper model', holding(6, 96, 1), /layer 6, and this model's last is 5/],
  ['a NaN', holding(1, 96, NaN), /not finite/],
  ['zeros', holding(1, 96, 0), /zero or not finite at every layer/],
  ['a lost end', first.subarray(0, -8), /cut short/],
  ['half a header', first.subarray(0, 170), /cut short/],
  ['half precision', replaced(/(direction\.1.{12})\0/s, '$1\x01'), /direction\.1 is F16 \[96\]/],
  ['another tensor', replaced('direction.1', 'output.bias'), /not a control vector: it holds the tensor output.bias/],
  ['text', 'Not found', /cannot be read as GGUF/],
  ['nothing', '', /cannot be read as GGUF/],
])('a file with %s is refused by name', async ([, bytes, message]) => {
  const refusal = { name: 'UserError', message: expect.stringMatching(message) }
  await expect(directionsIn(saved('bad.gguf', bytes), MODEL)).rejects.toMatchObject(refusal)
})
