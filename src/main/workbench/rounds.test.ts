import { expect, test, vi } from 'vitest'
import { Cancelled } from '../../shared/errors'
import { createRounds } from './rounds'

/** Rounds that end when the test says. */
function heldRounds() {
  const rounds = []
  const ask = createRounds((requests, options) => {
    const ending = Promise.withResolvers()
    rounds.push({ names: requests.map(({ name }) => name), ...options, ...ending })
    return ending.promise
  })
  function client(name, { copies = 1, bytes = 1 } = {}) {
    const gone = new AbortController()
    const asking = { request: { name, prompts: [''], copies }, bytes, signal: gone.signal, onEvent() {} }
    const ended = ask(asking).catch((error) => error)
    return { ended, leave: () => gone.abort() }
  }
  const round = (i) => vi.waitUntil(() => rounds[i], { interval: 5 })
  return { client, round }
}

test('requests that come together share a round, as far as the limits on texts and bytes allow', async () => {
  const { client, round } = heldRounds()
  client('a', { copies: 100 })
  client('b', { copies: 28 })
  client('c', { bytes: 1.5e6 })
  client('d', { bytes: 1.5e6 })
  client('e')
  for (const [i, names] of [['a', 'b'], ['c'], ['d', 'e']].entries()) {
    expect((await round(i)).names).toEqual(names)
    ;(await round(i)).resolve()
  }
})

test('a client that leaves is never decoded if it was waiting, and a round stops when nobody awaits it', async () => {
  const { client, round } = heldRounds()
  const [a, b, c] = ['a', 'b', 'c'].map((name) => client(name))
  const first = await round(0)
  const [d] = ['d', 'e'].map((name) => client(name))
  d.leave()
  a.leave()
  first.onPiece({ request: 1, usage: {} })
  expect([await a.ended, await b.ended]).toEqual([new Cancelled(), undefined])
  expect([first.signal, ...first.parts].map(({ aborted }) => aborted)).toEqual([false, true, false, false])
  c.leave()
  expect(first.signal.aborted).toBe(true)
  first.reject(new Cancelled())
  expect((await round(1)).names).toEqual(['e'])
})
