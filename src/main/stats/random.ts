// Seeded random numbers. Each purpose gets its own stream, so that adding one never shifts another.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { uniformInt } from 'pure-rand/distribution/uniformInt'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'

export interface Random {
  /** From 0 up to, but not including, 1. */
  uniform(): number
  /** From 0 up to, but not including, `count`. */
  integer(count: number): number
  /** Independent standard normal values. */
  gaussians(length: number): Float32Array
  /** A copy in random order. */
  shuffle<T>(items: readonly T[]): T[]
}

/** The stream for a seed and a purpose: `seeded(study.seed, 'random direction', layer, draw)`. */
export function seeded(seed: number, ...purpose: (string | number)[]): Random {
  const generator = xoroshiro128plus(fnv1a([seed, ...purpose].join('/')))
  generator.jump() // The first outputs after seeding are barely mixed.
  const uniform = (): number => uniformFloat64(generator)
  const integer = (count: number): number => uniformInt(generator, 0, count - 1)
  return {
    uniform,
    integer,
    gaussians(length) {
      const values = new Float32Array(length)
      for (let i = 0; i < length; i++) {
        values[i] = Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform())
      }
      return values
    },
    shuffle(items) {
      const order = [...items]
      for (let i = order.length - 1; i > 0; i--) {
        const j = integer(i + 1)
        ;[order[i], order[j]] = [order[j], order[i]]
      }
      return order
    },
  }
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193)
  return hash
}
