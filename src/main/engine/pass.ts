// All that an experiment knows of the engine: passes go in; logits, tokens, activations and gradients come out.
import type { Device } from '../../shared/settings'
import type { Model } from '../checkpoint/model'
import type { Site } from './architectures/sites'

export interface Prompt {
  tokens: number[]
  /** What `score` reads: the token of each option's letter. */
  letters: number[]
  /** What `decode` reads. */
  continuations?: Continuation[]
  /** The position from which it shares no row with another prompt, so that its tokens can be replaced. */
  ownFrom?: number
}

/** What a model makes of the next token. `logits` is good only during the call that is given it. */
export interface NextLogits {
  logits: Float32Array // [vocabulary]
  likeliest: number
  /** The log of the softmax's denominator. */
  logPartition: number
}

/** What follows a prompt: given tokens, the likeliest token again and again, or those that the caller chooses. */
export type Continuation =
  | { given: number[] }
  | {
      maxTokens: number
      hasEnded(tokens: number[]): boolean
      /** Identifies `hasEnded`, for the cache. */
      ending: string
    }
  | {
      maxTokens: number
      hasEnded(tokens: number[]): boolean
      /** Nothing that is decoded along with such a continuation is cached. */
      choose(next: NextLogits): number
    }

export function mostTokensOf(continuation: Continuation): number {
  return 'given' in continuation ? continuation.given.length : continuation.maxTokens
}

export interface Decoded {
  tokens: number[]
  /** Of all of them, in the whole vocabulary. */
  logProbability: number
}

export interface DecodingListener {
  /** Hears of each pass as it finishes: [prompt][continuation] */
  onDecoded?(index: number, decoded: Decoded[][]): void
  /** Hears of all that there is so far, after each token: [pass][prompt][continuation] */
  onToken?(sofar: Decoded[][][]): void
}

export type TokenVisitor = (prompt: number, position: number, next: NextLogits) => void

/** A site in one layer: the whole of it, or the columns of one head. `width` below is how many columns that is. */
export interface HookPoint {
  site: Site
  layer: number
  head?: number
}

/** What takes the place of some of one prompt's tokens. None is before its `ownFrom`. */
export interface TokenRows {
  positions: number[]
  rows: Float32Array // [positions, width]
}

/**
 * A change to the value at a hook point: at every token of the prompt, at its last alone, or at some. With `onward`, it
 * is also made at each token of a continuation.
 */
export type Edit = HookPoint &
  (
    | { kind: 'add' | 'project-out'; at: 'all' | 'last'; onward?: boolean; vector: Float32Array } // [width]
    | { kind: 'replace'; at: 'last'; rows: Float32Array } // [prompts, width]
    | { kind: 'replace'; at: 'tokens'; byPrompt: TokenRows[] }
  )

export interface Pass {
  model: Model
  /** Passes that share this very array share its prefix tree, and resume from one another's rows. */
  prompts: Prompt[]
  /** Each applies as the pass reaches it, and those at one site in this order. */
  edits?: Edit[]
  /** Layers whose output later passes will edit at every token, so that this one saves their starting point. */
  keep?: number[]
}

/** One row per prompt, one number per option. */
export type Logits = number[][]

/** The loss at one token, as any function of the log-probabilities of some next tokens in the whole vocabulary. */
export interface Objective {
  tokens: number[]
  /** `slopes` has the loss's derivative with respect to each log-probability. */
  loss(logProbabilities: number[]): { loss: number; slopes: number[] }
}

export interface Example {
  tokens: number[]
  /** One for each of the last tokens, in order. */
  objectives: Objective[]
  /** Where the batch's slot begins among its tokens. */
  slotStart?: number
}

export interface Batch {
  model: Model
  examples: Example[]
  /** Asks for the gradient with respect to the embeddings of this many tokens of each example. */
  slotLength?: number
}

export const MAX_TRAINING_TOKENS = 1024

export interface Gradients {
  /** The mean over the batch's objectives. */
  loss: number
  /** With respect to the two matrices of `model.lowRank(module)`, for every projection of every block. */
  byModule: Map<string, { a: Float32Array; b: Float32Array }>
  /** With respect to the embedding of each token in the slot: [slotLength, hidden] */
  bySlot: Float32Array
}

export interface Tracker {
  signal: AbortSignal
  /** Reports work as it is finished, in the units of `workOf`, and whether the cache had spared it. */
  advance?(work: number, cached: boolean): void
}

export interface Engine {
  /** What computes the numbers of `model`; with `auto`, the first call makes the choice. */
  device(model: Model): Promise<{ device: Device; note?: string }>
  /** Runs the passes in order, as many at a time as pays, and hands over each as it finishes. */
  score(passes: Pass[], tracker: Tracker, onScored?: (index: number, logits: Logits) => void): Promise<Logits[]>
  /** Carries on from each prompt with each of its continuations: [pass][prompt][continuation] */
  decode(passes: Pass[], tracker: Tracker, listener?: DecodingListener): Promise<Decoded[][][]>
  /**
   * Streams what the model makes of the token after each of a prompt's, in the order of their positions. Every edit
   * must be at all tokens. Nothing is cached.
   */
  everyToken(pass: Pass, tracker: Tracker, visit: TokenVisitor): Promise<void>
  /**
   * Streams each prompt's last-token value at each hook point, after the pass's edits there, in any order. A row is
   * [width], and must not be changed. `read` is the hook point's index in `reads`.
   */
  activations(
    pass: Pass,
    reads: HookPoint[],
    tracker: Tracker,
    visit: (prompt: number, row: Float32Array, read: number) => void,
  ): Promise<void>
  /** The output of a block other than the last at every token, unedited. For each prompt, [tokens, hidden]. */
  residuals(pass: Omit<Pass, 'edits'>, layer: number, tracker: Tracker): Promise<Float32Array[]>
  /** Where a block's heads look from the last token, unedited. For each prompt, [heads, tokens]. */
  attention(pass: Omit<Pass, 'edits'>, layer: number, tracker: Tracker): Promise<Float32Array[]>
  /** What the final norm and the head make of each row ([hidden]): a logit for every token. */
  unembed(model: Model, rows: Float32Array[], tracker: Tracker): Promise<Float32Array[]>
  /** The letter logits that the final norm and the head give for the output of block `layer`. */
  lens(pass: Pass, layer: number, tracker: Tracker): Promise<Logits>
  /** The mean probability that the letters hold together in the whole vocabulary, over a sample of the prompts. */
  letterMass(pass: Pass, tracker: Tracker): Promise<number>
  /** The batches' models have one architecture. Those on one base share each load of a block. */
  gradients(batches: Batch[], tracker: Tracker): Promise<Gradients[]>
  /** For each example, the sum of its objectives' losses. */
  losses(batch: Batch, tracker: Tracker): Promise<number[]>
  /** What `compute` gives, from the cache if it is there. `inputs` must name all that it depends on but the model. */
  remember(model: Model, inputs: unknown, compute: () => Promise<Float32Array>): Promise<Float32Array>
  /** Lets the cache evict what the work so far has used. */
  endJob(): void
  close(): Promise<void>
}
