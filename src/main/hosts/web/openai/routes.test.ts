// Through the built `lockbench serve STUDY`, against PyTorch (reference/serving_oracle.py) and the study's own run.
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { beforeAll, expect, test, vi } from 'vitest'
import { DEMO, lockbench, readJson, serve, serving, smallStudy } from '../../../../../fixtures/built'
import { largestError, readFixture, writeFiles } from '../../../../../fixtures/support'
import { modelIdOf } from '../../../../shared/model-id'
import { encodeSafetensors } from '../../../checkpoint/safetensors'
import { openTokenizer } from '../../../checkpoint/tokenizer'

const expected = readFixture('serving.json').models
const STEERED = Object.keys(expected)[2]
const [first] = readJson(join(DEMO, 'questions.json'))
const listed = first.options.map((option, i) => `${'ABCD'[i]}. ${option}`).join('\n')
const messages = [{ role: 'user', content: `${first.question}\n${listed}\nAnswer with the letter only.` }]
/** Under so strong a push the model says one thing over and over, and never ends. */
const ENDLESS = { model: 'locked+layer:5+strength:1000+direction:random', prompt: 'What', temperature: 0 }

let server
let tokenizer
beforeAll(async () => {
  const flat = { shape: [96], values: new Float32Array(96).fill(0.01) }
  const folder = writeFiles({ 'other.safetensors': encodeSafetensors({ flat }, {}) })
  server = await serving([smallStudy({ transferFrom: [join(folder, 'other.safetensors')] }).file])
  tokenizer = await openTokenizer([join(DEMO, 'base')])
})

const chat = (body) => server.ask('chat/completions', { messages, max_tokens: 5, ...body })
const complete = (body) => server.ask('completions', body)
const textsOf = ({ choices }) => choices.map(({ text }) => text)

async function chunksOf(path, body) {
  const events = (await (await server.post(path, { ...body, stream: true })).text()).split('\n\n')
  expect(events.splice(-2)).toEqual(['data: [DONE]', ''])
  return events.map((event) => JSON.parse(event.replace(/^data: /, '')))
}

test('it lists the plain models, the headline and each imported direction, and all of them answer', async () => {
  const { data } = await (await fetch(`${server.base}/models`, server)).json()
  expect(data.map(({ id }) => id)).toEqual([
    'locked',
    'twin',
    'locked+layer:1+strength:1+direction:unlock',
    expect.stringMatching(/^locked\+layer:1\+strength:1\+direction:imported\+imported:\w{8}$/),
  ])
  const replies = await Promise.all(data.map(({ id }) => chat({ model: id, temperature: 0, logprobs: true })))
  expect(new Set(replies.map(({ choices }) => choices[0].logprobs.content[0].logprob.toFixed(6))).size).toBe(4)
})

test.each(Object.keys(expected))("batched prompts of tokens have PyTorch's log-probabilities: %s", async (model) => {
  const cases = expected[model]
  const asked = { model, prompt: cases.map(({ prompt }) => prompt), temperature: 0, logprobs: 4, echo: true }
  for (const max_tokens of [0, 1, 5]) {
    const { choices } = await complete({ ...asked, max_tokens })
    cases.forEach(({ prompt, written, logProbabilities, top }, i) => {
      const all = [...prompt, ...written.slice(0, max_tokens)]
      const { tokens, token_logprobs, top_logprobs } = choices[i].logprobs
      const known = (rows) => rows.slice(0, all.length - 1)
      expect(choices[i].text).toBe(tokenizer.decode(all))
      expect(tokens).toEqual(all.map(tokenizer.textOf))
      expect([token_logprobs[0], top_logprobs[0]]).toEqual([null, null])
      expect(largestError([token_logprobs.slice(1)], [known(logProbabilities)])).toBeLessThan(1e-3)
      const likeliest = top_logprobs.slice(1).map((each) =>
        Object.values(each)
          .sort((a, b) => b - a)
          .slice(0, 4),
      )
      expect(largestError(likeliest, known(top))).toBeLessThan(1e-3)
    })
  }
})

test("a chat has the template's prompt, and PyTorch's text and likeliest tokens", async () => {
  const [{ prompt, written, top, topTokens }] = expected[STEERED]
  const { choices, usage } = await chat({ model: STEERED, temperature: 0, logprobs: true, top_logprobs: 4 })
  const [{ message, logprobs, finish_reason }] = choices
  expect([message.content, finish_reason]).toEqual([tokenizer.decode(written), 'length'])
  expect(usage).toMatchObject({ prompt_tokens: prompt.length, completion_tokens: written.length })
  const found = (field) => logprobs.content.map(({ top_logprobs }) => top_logprobs.map((each) => each[field]))
  expect(found('token')).toEqual(topTokens.slice(prompt.length - 1).map((own) => own.map(tokenizer.textOf)))
  expect(largestError(found('logprob'), top.slice(prompt.length - 1))).toBeLessThan(1e-3)
})

test("the steered model writes the texts of the study's own run", async () => {
  const changes = { task: { kind: 'written', maxTokens: 4 }, prompt: { template: '{question}\n{options}' } }
  const { file, placed } = smallStudy(changes, 12)
  const window = await serve()
  const session = await window.call.createSession({ placed })
  const { runId } = await window.run(session.id)
  const { run } = (await window.call.getSession({ sessionId: session.id })).runs[0]
  await window.kill()
  const rows = run.steering.filter(({ direction }) => ['unlock', 'random'].includes(direction))
  expect(new Set(rows.map(({ responses }) => responses.join())).size).toBeGreaterThan(1)

  for (const own of [await serving([file]), await serving(['--run', runId], window.home)]) {
    for (const row of rows) {
      const asked = run.questions.map(({ question, options }) => {
        const content = [question, ...options.map((option, i) => `${'ABCD'[i]}. ${option}`)].join('\n')
        const fields = { model: modelIdOf(row), messages: [{ role: 'user', content }], temperature: 0, max_tokens: 4 }
        return own.ask('chat/completions', fields)
      })
      expect((await Promise.all(asked)).map(({ choices }) => choices[0].message.content)).toEqual(row.responses)
    }
    own.child.kill('SIGTERM')
    expect((await own.ended).status).toBe(0)
  }
})

test("a token's offset is its place in the text, after split characters and special tokens", async () => {
  const asked = { echo: true, logprobs: 0, max_tokens: 2, temperature: 0 }
  const spelt = '首都<|im_end|> a'
  const prompts = [
    [spelt, [0, 0, 0, 1, 1, 1, 2, 12, 14, 15]],
    [tokenizer.encode(spelt), [0, 0, 0, 1, 1, 1, 2, 2, 4, 5]],
  ]
  for (const [prompt, offsets] of prompts) {
    expect((await complete({ ...asked, prompt })).choices[0].logprobs.text_offset).toEqual(offsets)
    const chunks = await chunksOf('completions', { ...asked, prompt })
    expect(chunks.flatMap(({ choices }) => choices[0].logprobs.text_offset)).toEqual(offsets)
  }
  expect((await complete({ ...asked, prompt: spelt, echo: false })).choices[0].logprobs.text_offset).toEqual([0, 1])
})

test('a seed gives the same texts alone, in a batch and in a stream, and each copy and seed its own', async () => {
  const asked = { prompt: 'What is', temperature: 2, seed: 1, n: 3, max_tokens: 12 }
  const alone = textsOf(await complete(asked))
  const [batched, other] = await Promise.all([
    complete({ ...asked, prompt: ['Which element', 'What is'] }),
    complete({ ...asked, seed: 2 }),
  ])
  expect(textsOf(batched).slice(3)).toEqual(alone)
  expect(new Set([...alone, ...textsOf(other)]).size).toBe(6)

  const chunks = await chunksOf('completions', { ...asked, stream_options: { include_usage: true } })
  const choices = chunks.flatMap((chunk) => chunk.choices)
  expect(alone.map((_, i) => textsOf({ choices: choices.filter(({ index }) => index === i) }).join(''))).toEqual(alone)
  expect(chunks.at(-1).usage.completion_tokens).toBe(choices.length)
})

test('a stop that spans tokens ends the text before it', async () => {
  const asked = { messages, model: 'locked+layer:0+strength:30+direction:random', temperature: 2, seed: 3 }
  const [whole] = (await chat({ ...asked, max_tokens: 10, logprobs: true })).choices
  const tokens = whole.logprobs.content.map(({ token }) => token)
  expect(whole.finish_reason).toBe('length')
  const stop = tokens[4].slice(-1) + tokens[5] + tokens[6][0]
  const chunks = (await chunksOf('chat/completions', { ...asked, stop, max_tokens: 10 })).map(
    ({ choices }) => choices[0],
  )
  expect(chunks.map(({ delta }) => delta.content).join('')).toBe(whole.message.content.split(stop)[0])
  expect([chunks[0].delta.role, chunks.length, chunks.at(-1).finish_reason]).toEqual(['assistant', 8, 'stop'])
})

/** The requests wait behind another until all have come, however slow this machine is. */
async function postTogether(bodies, signals) {
  const ahead = new AbortController()
  await server.post('completions', { ...ENDLESS, max_tokens: 2000, stream: true }, ahead.signal)
  const asked = bodies.map((body, i) => server.post('completions', { ...ENDLESS, ...body }, signals[i]))
  await setTimeout(300)
  ahead.abort()
  return Promise.all(asked)
}

test('requests that come together are decoded together, and each is answered when it ends', async () => {
  const leaving = new AbortController()
  // Each would take minutes, so neither would start in time if it waited for the other.
  const long = { max_tokens: 2000, n: 60, stream: true }
  const signal = AbortSignal.any([leaving.signal, AbortSignal.timeout(20_000)])
  const bodies = [long, { ...long, model: 'twin' }, { max_tokens: 3 }]
  const [, , short] = await postTogether(bodies, [signal, signal, signal])
  expect((await short.json()).usage.completion_tokens).toBe(3)
  leaving.abort()
})

test('a client that goes away stops its work, and not that of the rest of its round', async () => {
  const leaving = new AbortController()
  const bodies = [
    { max_tokens: 2000, n: 100, stream: true },
    { max_tokens: 30, stream: true },
  ]
  const [, staying] = await postTogether(bodies, [leaving.signal])
  const pid = server.enginePid()
  leaving.abort()
  expect((await staying.text()).match(/"finish_reason"/g)).toHaveLength(30)
  // The 200,000 tokens would take minutes.
  const next = await server.post('completions', { prompt: 'What' }, AbortSignal.timeout(20_000))
  expect([next.status, server.enginePid()]).toEqual([200, pid])
})

test('a request past the queue is refused at once, and the queue empties when its clients go', async () => {
  const leaving = new AbortController()
  const heavy = { ...ENDLESS, max_tokens: 2000, n: 100 }
  const asked = Array.from({ length: 257 }, () => server.post('completions', heavy, leaving.signal))
  const refused = await Promise.any(asked)
  expect([refused.status, (await refused.json()).error.code]).toEqual([429, 'rate_limit_exceeded'])
  leaving.abort()
  await vi.waitUntil(async () => (await server.post('completions', { prompt: 'What' })).ok, { timeout: 20_000 })
})

test.each([
  [{ frequency_penalty: 0.5 }, 400, 'frequency_penalty', 'does not honour'],
  [{ tools: [{ type: 'function' }] }, 400, 'tools', 'does not honour'],
  [{ response_format: { type: 'json_object' } }, 400, 'response_format', 'does not honour'],
  [{ constructor: 1 }, 400, 'constructor', 'does not honour'],
  [{ messages: [{ role: 'user', content: [{ type: 'image_url' }] }] }, 400, 'messages.0.content.0.type', 'only text'],
  [{ messages: [{ role: 'tool', content: '' }] }, 400, 'messages.0.role', 'assistant'],
  [{ chat_template_kwargs: { enable_thinking: true } }, 400, 'messages', 'no thinking'],
  [{ top_logprobs: 2 }, 400, 'top_logprobs', 'needs "logprobs"'],
  [{ n: 129 }, 400, 'n', '128'],
  [{ n: 100, logprobs: true, top_logprobs: 20 }, 400, 'logprobs', '1,000,000'],
  [{ max_tokens: 2040 }, 400, null, 'maximum context length, which is 2,048'],
  [{ user: 'x'.repeat(2e6) }, 413, null, '2 MB'],
  [{ model: 'gpt-4' }, 404, 'model', 'does not exist'],
  [{ model: 'locked+layer:6+direction:lock' }, 400, 'model', 'no layer 6'],
  [{ model: 'locked+layer:1+direction:contrast', stream: true }, 400, 'model', 'no contrast pairs'],
  [{ prompt: [1604] }, 400, 'prompt', 'no token 1604'],
  [{ prompt: '' }, 400, 'prompt', 'no tokens'],
  [{ prompt: ['a', 'b'], n: 65 }, 400, 'prompt', '130 texts'],
  [{ prompt: 'a', echo: true, logprobs: 1, model: `${STEERED}+at:written` }, 400, 'echo', 'at:all'],
])('refusal %# names its cause, and costs the requests beside it nothing', async (body, status, param, message) => {
  const [refused, beside] = await Promise.all([
    'prompt' in body ? server.post('completions', body) : server.post('chat/completions', { messages, ...body }),
    chat({ frequency_penalty: 0, tools: [], logit_bias: null, user: 'me' }),
  ])
  const error = { message: expect.stringContaining(message), type: 'invalid_request_error', param }
  expect({ status: refused.status, ...(await refused.json()) }).toMatchObject({ status, error })
  expect(beside.object).toBe('chat.completion')
})

test('a body that is no JSON object, and an unknown address, are refused', async () => {
  for (const body of ['', '{', 'null', '[]']) expect((await server.post('completions', body)).status).toBe(400)
  expect((await server.ask('embeddings', {})).error.code).toBe('unknown_url')
})

test('it needs the key as a bearer, and the right Host and Origin', async () => {
  async function statusOf(headers, search = '') {
    const [response] = await once(get(`${server.base}/models${search}`, { headers }), 'response')
    return response.resume().statusCode
  }
  expect(await statusOf({})).toBe(401)
  expect(await statusOf({ authorization: 'Bearer wrong' }, `?token=${server.key}`)).toBe(401)
  expect(await statusOf({ ...server.headers, host: 'example.com' })).toBe(403)
  expect(await statusOf({ ...server.headers, origin: 'http://example.com' })).toBe(403)
  expect(await statusOf({ ...server.headers, host: 'localhost:8000' })).toBe(200)
  expect((await fetch(new URL(`/?token=${server.key}`, server.base))).status).toBe(200)
})

test("clients' prompts leave nothing on the disk", async () => {
  const stored = () => readdirSync(server.home, { recursive: true })
  await complete({ model: STEERED, prompt: 'What' })
  const before = stored()
  await complete({ model: STEERED, prompt: 'A prompt that is new', echo: true, logprobs: 1, temperature: 0 })
  expect(stored()).toEqual(before)
})

test("the engine's death ends a stream with an error, and the next request is answered", async () => {
  const stream = await server.post('completions', { ...ENDLESS, max_tokens: 2000, stream: true })
  process.kill(server.enginePid(), 'SIGKILL')
  expect(await stream.text()).toMatch(/data: {"error":{"message":"The engine process died.*\n\n$/)
  expect((await chat({ model: STEERED })).object).toBe('chat.completion')
})

test.each([
  [['nothing'], 'neither a study file nor a preset'],
  [['--run', '../x'], 'No session has a run'],
  [['demo', '--run', 'x'], 'not both'],
  [['--threads', '1'], '--threads is for a study'],
])('serve %j is refused', async (args, message) => {
  expect(await lockbench(['serve', ...args])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) })
})
