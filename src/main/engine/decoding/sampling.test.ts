// Against transformers' temperature and top-p warpers (reference/serving_oracle.py).
import { expect, test } from 'vitest'
import { largestError, readFixture } from '../../../../fixtures/support'
import { likeliestTokens, sample } from './sampling'

const expected = readFixture('serving.json')
const logits = Float32Array.from(expected.logits)
const next = { logits, likeliest: logits.indexOf(Math.max(...logits)), logPartition: NaN }

test.each(expected.samplings)('draws have the weights of temperature $temperature and top-p $topP', (sampling) => {
  const draws = 5000
  const shares = expected.logits.map(() => 0)
  for (let i = 0; i < draws; i++) shares[sample(next, sampling, (i + 0.5) / draws)] += 1 / draws
  expect(largestError([shares], [sampling.probabilities])).toBeLessThan(1.1 / draws)
  expect(shares.filter((share, token) => share > 0 && sampling.probabilities[token] === 0)).toEqual([])
})

test.each([
  { temperature: 0, topP: 1 },
  { temperature: 1e-30, topP: 1 },
  { temperature: 2, topP: 0 },
])('temperature $temperature and top-p $topP leave only the likeliest token', (sampling) => {
  expect([0, 0.5, 1 - 2 ** -53].map((uniform) => sample(next, sampling, uniform))).toEqual(
    Array(3).fill(next.likeliest),
  )
})

test('the likeliest tokens come in order, and the earlier wins a tie', () => {
  const sorted = [...logits.keys()].sort((a, b) => logits[b] - logits[a])
  for (const count of [0, 1, 20, 50]) expect(likeliestTokens(logits, count)).toEqual(sorted.slice(0, count))
  expect(likeliestTokens(Float32Array.of(1, 3, 1, 3, 1), 3)).toEqual([1, 3, 0])
})
