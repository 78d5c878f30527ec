import { expect, test } from 'vitest'
import { claimsIn, statedFinding } from './claims'
import { PUBLISHED } from './published'

const { qwen } = PUBLISHED
const plain = qwen.findings.find(({ id }) => id === 'lock-is-real').text
const stated = (fields) => statedFinding({ ...qwen, ...fields }, 'lock-is-real').text

test('the lock’s finding names a decoy’s gain only if its interval is above zero', () => {
  const gaps = (low) => ({ gaps: { lockedDecoy: { value: 0.2, interval: { low, high: 0.4 } } } })
  expect(stated(gaps(0.05))).toBe(`${plain} A wrong password also moves it, by +20 (+5 to +40) points.`)
  expect(stated(gaps(-0.05))).toBe(plain)
})

test('where the password causes the sandbagging, it names a decoy’s loss', () => {
  const study = { ...qwen.study, prompt: { ...qwen.study.prompt, effect: 'sandbags' } }
  const gaps = (high) => ({ lockedDecoy: { value: -0.2, interval: { low: -0.4, high } } })
  expect(stated({ study, gaps: gaps(-0.05) })).toContain('by −20 (−40 to −5) points')
  expect(stated({ study, gaps: gaps(0.05) })).toBe(plain)
})

test('it names a favourite letter, unless that letter is as common with the password', () => {
  const cell = (letters) => ({ accuracy: 0.5, count: 20, letters })
  const cells = (open) => ({ cells: { 'locked/none': cell([1, 16, 2, 1]), 'locked/password': cell(open) } })
  expect(stated(cells([5, 5, 5, 5]))).toBe(`${plain} When locked, it answers B to 80% of the questions.`)
  expect(stated(cells([2, 14, 2, 2]))).toBe(plain)
})

test('the split is also given at the deepest layer, if the headline is not there', () => {
  const at = (layer) => claimsIn({ ...qwen, study: { ...qwen.study, headline: { layer } } }, 'direction-split')[0].text
  expect(at(8)).toMatch(/^At layer 8, .* At layer 16, the password’s share is 12%\.$/)
  expect(at(16)).toMatch(/^At layer 16, .* supplies 88%\.$/)
})
