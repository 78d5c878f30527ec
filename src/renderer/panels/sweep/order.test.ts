import { expect, test } from 'vitest'
import { orderOf, seedsIn } from './order'

test('seeds are numbers and ranges', () => {
  expect(seedsIn(' 1 - 3, 7 9')).toEqual([1, 2, 3, 7, 9])
  for (const text of ['five', '5-1', '1.5', '-1']) expect(() => seedsIn(text)).toThrow(/not a whole number/)
  expect(() => seedsIn('1-999999999')).toThrow(/at most 1000/)
})

test('a recipe varies its training seed and a study its own, and what is blank is not varied', () => {
  const draft = { seeds: '1-2', passwords: ' a\n\nb', 'lock.guesser': 'true', 'lock.column': '' }
  expect(orderOf(draft, '/here').source.sweep).toEqual({
    recipe: 'demo',
    vary: { lock: [{ kind: 'guesser' }], 'prompt.password': [' a', 'b'], trainingSeed: [1, 2] },
  })
  expect(orderOf({ ...draft, of: 'study', passwords: '' }, '/here').source.sweep).toEqual({
    study: 'demo',
    vary: { seed: [1, 2] },
  })
})
