// A family's design at the sizes that one config.json gives it.
import type { Value } from './block'
import type { Rope } from './rope'

export interface Architecture {
  family: string
  depth: number
  hidden: number
  vocabulary: number
  /** The longest prompt that can be run, in tokens. */
  context: number
  parameters: number
  /** Those of one block's matrices. */
  blockParameters: number
  /** The width of the block's widest value. */
  widest: number
  heads: number
  keyHeads: number
  headSize: number
  tied: boolean
  block: Value
  rope: Rope
  /** How many tokens each layer sees, the token itself included. */
  windows: number[]
  normEpsilon: number
  normOffset: number
  embeddingScale: number
  logitCap: number | null
}

/** Electron's allocator kills the process on a larger one. */
export const MAX_BUFFER_BYTES = 2 ** 29
