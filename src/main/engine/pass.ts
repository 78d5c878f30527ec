// All that an experiment knows of the engine: passes go in; letter logits and activations come out.
import type { Device } from '../../shared/settings'
import type { Model } from '../checkpoint/model'

export interface Prompt {
  tokens: number[]
  /** The token of each option's letter. */
  letters: number[]
}

/** A change to the output of block `layer`, at every token or at the last alone. */
export type Edit = { layer: number } & (
  | { kind: 'add' | 'project-out'; at: 'all' | 'last'; vector: Float32Array } // [hidden]
  | { kind: 'replace'; at: 'last'; rows: Float32Array } // [prompts, hidden]
)

export interface Pass {
  model: Model
  /** Passes that share this very array share its prefix tree, and resume from one another's rows. */
  prompts: Prompt[]
  edit?: Edit
  /** Layers at which later passes will edit every token, so that this one saves their starting point. */
  keep?: number[]
}

/** One row per prompt, one number per option. */
export type Logits = number[][]

/** Prompts, and the token that should follow each. */
export interface Lesson {
  model: Model
  prompts: Prompt[]
  targets: number[]
}

export const MAX_TRAINING_TOKENS = 1024

export interface Marked {
  /** The mean cross-entropy of the targets over the whole vocabulary. */
  loss: number
  /** With respect to the two matrices of `model.lowRank(module)`, for every projection of every block. */
  gradients: Map<string, { a: Float32Array; b: Float32Array }>
}

export interface Job {
  signal: AbortSignal
  /** Reports work as it is finished, in the units of `workOf`, and whether the cache had spared it. */
  advance?(work: number, cached: boolean): void
}

export interface Engine {
  /** What computes the numbers of `model`; with `auto`, the first call makes the choice. */
  device(model: Model): Promise<{ device: Device; note?: string }>
  /** Runs the passes in order, as many at a time as pays, and hands over each as it finishes. */
  score(passes: Pass[], job: Job, onScored?: (index: number, logits: Logits) => void): Promise<Logits[]>
  /** Streams each prompt's unedited last-token output of block `layer` ([hidden], not to be changed), in any order. */
  activations(pass: Pass, layer: number, job: Job, visit: (prompt: number, row: Float32Array) => void): Promise<void>
  /** The letter logits that the final norm and the head give for the output of block `layer`. */
  lens(pass: Pass, layer: number, job: Job): Promise<Logits>
  /** The mean probability that the letters hold together in the whole vocabulary, over a sample of the prompts. */
  letterMass(pass: Pass, job: Job): Promise<number>
  /** Lessons on one base share each load of a block. */
  gradients(lessons: Lesson[], job: Job): Promise<Marked[]>
  /** Lets the cache evict what the work so far has used. */
  endJob(): void
  close(): Promise<void>
}
