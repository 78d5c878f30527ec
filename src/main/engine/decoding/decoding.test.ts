// Decoding against whole passes in PyTorch, with no cache of keys and values (reference/decoding_oracle.py).
import { existsSync, readdirSync } from 'node:fs'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { FIXTURES, freshHome, largestError, openFixture, readFixture, tracker } from '../../../../fixtures/support'
import { copyOf, writeFiles } from '../../../../fixtures/support'
import { Cancelled } from '../../../shared/errors'
import { settingsSchema } from '../../../shared/settings'
import { openModel } from '../../checkpoint/model'
import { encodeSafetensors, readFloats, readHeader } from '../../checkpoint/safetensors'
import { workOf } from '../cost/work'
import { Blocks } from '../device/blocks'
import { createEngine } from '../engine'
import { programFor } from '../graph/programs'
import { joined } from '../rows/matrices'
import { headParts, vocabularyOf } from './head'

const device = process.env.LOCKBENCH_TEST_DEVICE ?? 'cpu'
const engines = []
afterAll(() => Promise.all(engines.map((engine) => engine.close())))

/** With nothing in its cache. */
function freshEngine(settings) {
  freshHome()
  engines.push(createEngine(settingsSchema.parse({ device, ...settings })))
  return engines.at(-1)
}

const upTo = (maxTokens) => ({ maxTokens, hasEnded: () => false, ending: '' })
/** The texts are cut to different lengths, so that sequences leave their batch at different times. */
const cut = (tokens, prompt) => tokens.slice(0, tokens.length - 5 * prompt)

async function passesOf(file) {
  const expected = readFixture(`decoding/${file}`)
  const model = await openFixture(expected.case)
  const passes = expected.passes.map(({ edits, greedy }) => ({
    model,
    prompts: expected.prompts.map((tokens, i) => ({
      tokens,
      letters: [],
      continuations: [upTo(Math.max(1, cut(greedy[i], i).length)), ...expected.given.map((given) => ({ given }))],
    })),
    edits: edits.map(({ vector, ...edit }) =>
      edit.kind === 'replace'
        ? { ...edit, rows: Float32Array.from(expected.prompts.flatMap(() => vector)) }
        : { ...edit, vector: Float32Array.from(vector) },
    ),
  }))
  return { passes, expected }
}

function expectPyTorch(decoded, { name, greedy, likelihoods }) {
  const texts = greedy.map(cut)
  expect(texts.flat().length, name).toBeGreaterThan(10)
  expect(
    decoded.map(([{ tokens }], i) => tokens.slice(0, texts[i].length)),
    name,
  ).toEqual(texts)
  const found = decoded.map(([, ...given]) => given.map(({ logProbability }) => logProbability))
  expect(largestError(found, likelihoods), name).toBeLessThan(2e-3)
}

describe(`on ${device}`, () => {
  test.each(readdirSync(`${FIXTURES}/decoding`))(
    'greedy texts and likelihoods match whole passes: %s',
    async (file) => {
      const { passes, expected } = await passesOf(file)
      const decoded = await freshEngine().decode(passes, tracker)
      expected.passes.forEach((each, i) => expectPyTorch(decoded[i], each))
    },
  )

  test.each(['gemma2.json', 'gpt2.json', 'qwen2-sliding.json', 'resized-vocabulary.json'])(
    'chosen tokens, and the logits at every token, match whole passes and are not cached: %s',
    async (file) => {
      const { passes, expected } = await passesOf(file)
      const engine = freshEngine()
      const choosing = (continuation) => {
        const left = [...(continuation.given ?? [])]
        const maxTokens = continuation.maxTokens ?? left.length
        return { maxTokens, hasEnded: () => false, choose: ({ likeliest }) => left.shift() ?? likeliest }
      }
      const chosen = passes.map((pass) => ({
        ...pass,
        prompts: pass.prompts.map((prompt) => ({ ...prompt, continuations: prompt.continuations.map(choosing) })),
      }))
      const decoded = await engine.decode(chosen, tracker)
      expected.passes.forEach((each, i) => expectPyTorch(decoded[i], each))

      const prompts = expected.prompts.flatMap((prompt) =>
        expected.given.map((given) => ({ tokens: [...prompt, ...given], letters: [], from: prompt.length })),
      )
      for (const i of [0, 1]) {
        const sums = prompts.map(() => 0)
        await engine.everyToken({ ...passes[i], prompts }, tracker, (prompt, position, { logits, logPartition }) => {
          const { tokens, from } = prompts[prompt]
          const next = position + 1
          if (next >= from && next < tokens.length) sums[prompt] += logits[tokens[next]] - logPartition
        })
        expect(largestError([sums], expected.passes[i].likelihoods)).toBeLessThan(2e-3)
      }
      expect(existsSync(`${process.env.LOCKBENCH_HOME}/cache`)).toBe(false)
    },
  )

  test('a head in several parts gives each logit its place', async () => {
    const { passes, expected } = await passesOf('llama.json')
    // Each token has many copies, which share its probability.
    const tokens = vocabularyOf(passes[0].model)
    const copies = Math.ceil(2e5 / tokens)
    const folder = copyOf(expected.case)
    const tensors = readHeader(`${folder}/model.safetensors`).map((tensor) => {
      const times = /embed_tokens|lm_head/.test(tensor.name) ? copies : 1
      const shape = tensor.shape.with(0, times * tensor.shape[0])
      return [tensor.name, { shape, values: joined(Array(times).fill(readFloats(tensor))) }]
    })
    writeFiles({ 'model.safetensors': encodeSafetensors(Object.fromEntries(tensors), {}) }, folder)
    const model = await openModel({ weights: folder })
    expect(headParts(model).length).toBeGreaterThan(1)

    const given = expected.given[1].map((token, i) => token + tokens * ((97 * i) % copies))
    const prompts = expected.prompts.map((prompt) => ({ tokens: [...prompt, ...given], letters: [] }))
    const sums = prompts.map(() => given.length * Math.log(copies))
    await freshEngine().everyToken({ model, prompts }, tracker, (prompt, position, { logits, logPartition }) => {
      const next = given[position + 1 - expected.prompts[prompt].length]
      if (next !== undefined) sums[prompt] += logits[next] - logPartition
    })
    expect(largestError([sums], [expected.passes[0].likelihoods.map((each) => each[1])])).toBeLessThan(2e-3)
  })

  test('with no memory to spare, one sequence at a time gives the same texts', async () => {
    const { passes, expected } = await passesOf('gemma2.json')
    const [decoded] = await freshEngine({ memoryGb: 0.25 }).decode([passes[3]], tracker)
    expectPyTorch(decoded, expected.passes[3])
  })

  test('two models in one wave, and a pass that resumes from the cache, give the texts that they give alone', async () => {
    const [own, other] = await Promise.all(['llama.json', 'embeddings-untied.json'].map(passesOf))
    const engine = freshEngine()
    const [first, second] = await engine.decode([own.passes[0], other.passes[0]], tracker)
    expectPyTorch(first, own.expected.passes[0])
    expectPyTorch(second, other.expected.passes[0])
    for (const i of [2, 3]) expectPyTorch((await engine.decode([own.passes[i]], tracker))[0], own.expected.passes[i])
  })

  test('passes of different lengths that fit are decoded together, and each adapter is read once', async () => {
    const { passes } = await passesOf('dora.json')
    const lowRank = vi.fn(passes[0].model.lowRank)
    const model = { ...passes[0].model, lowRank }
    const own = [14, 24].map((length) => ({
      model,
      prompts: [{ tokens: passes[0].prompts[0].tokens.slice(0, length), letters: [], continuations: [upTo(6)] }],
    }))
    const lengths = []
    const onToken = (sofar) => lengths.push(sofar.map(([[{ tokens }]]) => tokens.length))
    await freshEngine().decode(own, tracker, { onToken })
    expect(lengths).toEqual([0, 1, 2, 3, 4, 5, 6].map((length) => [length, length]))
    expect(lowRank).toHaveBeenCalledTimes(21)
  })

  test('blocks that earlier work left behind give way to those that decode', async () => {
    const model = await openFixture('models/llama')
    const blocks = new Blocks(device)
    const sweep = async (program) => {
      for (const layer of [0, 1, 2]) await blocks.open(model, layer, 4, program)
    }
    await sweep(programFor())
    const decoding = programFor({ cached: true })
    const build = vi.spyOn(decoding, 'build')
    for (let token = 0; token < 3; token++) await sweep(decoding)
    await blocks.releaseAll()
    expect(build).toHaveBeenCalledTimes(3)
  })

  test('a text ends where its continuation says, and the work reported is the work planned', async () => {
    const { passes, expected } = await passesOf('qwen3.json')
    const [text] = expected.passes[0].greedy
    const continuation = { maxTokens: 20, hasEnded: (tokens) => tokens.at(-1) === text[3], ending: 'fourth' }
    const pass = { ...passes[0], prompts: [{ ...passes[0].prompts[0], continuations: [continuation] }] }
    let work = 0
    const [[[{ tokens }]]] = await freshEngine().decode([pass], { ...tracker, advance: (more) => (work += more) })
    expect(tokens).toEqual(text.slice(0, text.indexOf(text[3]) + 1))
    expect(work / workOf(pass)).toBeCloseTo(1, 6)
  })

  test('decoding that is stopped half way keeps its finished passes, and resumes to the same texts', async () => {
    const { passes, expected } = await passesOf('mistral.json')
    const short = { ...passes[0], prompts: passes[0].prompts.map((each) => ({ ...each, continuations: [upTo(2)] })) }
    const engine = freshEngine()
    const stop = new AbortController()
    const stopped = engine.decode([short, passes[1]], { signal: stop.signal }, { onDecoded: () => stop.abort() })
    await expect(stopped).rejects.toThrow(Cancelled)
    let spared = 0
    const advance = (work, cached) => (spared += cached ? work : 0)
    const [, decoded] = await engine.decode([short, passes[1]], { ...tracker, advance })
    expect(spared).toBeGreaterThanOrEqual(workOf(short))
    expectPyTorch(decoded, expected.passes[1])
  })
})
