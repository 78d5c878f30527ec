import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Cancelled, UserError } from './errors'
import { pack, unpack } from './packing'

const roundTrip = (value) => unpack(pack(value))

test('rows of numbers of any lengths come back exactly', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.double())), (rows) => void expect(roundTrip({ rows })).toEqual({ rows })),
    { seed: 1 },
  )
})

test('rows that hold anything but numbers are left as they are', () => {
  const value = [[[1, null]], [[1], ['2']], [[], []], [[[1]], [[2, 3]]]]
  expect(roundTrip(value)).toEqual(value)
})

test('a view into a larger array comes back as its own values, wherever it lies in the message', () => {
  const rows = Float32Array.of(1, 2.5, -3, 4).subarray(1, 3)
  for (const pad of ['', 'a', 'ab', 'abc']) expect(roundTrip({ pad, rows }).rows).toEqual(Float32Array.of(2.5, -3))
})

test('a mistake keeps its class, message and field', () => {
  const [mistake, cancelled, bug] = roundTrip([
    new UserError('No.', 'prompt.password'),
    new Cancelled(),
    new TypeError('x'),
  ])
  expect(mistake).toBeInstanceOf(UserError)
  expect(mistake).toMatchObject({ message: 'No.', field: 'prompt.password' })
  expect(cancelled).toBeInstanceOf(Cancelled)
  expect(bug).not.toBeInstanceOf(UserError)
  expect(bug.stack).toContain('packing.test.ts')
})

test('a block is an ordinary array to whatever first reads it, and a change to it is not lost', () => {
  for (const value of [[[1, 2], [3]], Array.from({ length: 300 }, (_, i) => i / 7)]) {
    const uses = [
      Object.keys,
      JSON.stringify,
      (array) => [...array],
      (array) => 1 in array,
      (array) => [].concat(array),
    ]
    for (const use of uses) expect(use(roundTrip(roundTrip(value)))).toEqual(use(value))
    const changed = roundTrip(value)
    changed[0] = value[1]
    expect([...roundTrip(changed)]).toEqual([value[1], ...value.slice(1)])
  }
})
