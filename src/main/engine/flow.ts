// A piece's rows on their way through the blocks, held as one tensor per step on whichever device computed them.
import { UserError } from '../../shared/errors'
import type { Architecture } from './architectures/architecture'
import type { Block } from './blocks'
import type { Piece } from './prefix-tree'
import { type Feeds, floats, type Tensor, valuesOf } from './runtime'
import { stepInputs } from './step-inputs'
import { lastTokensOf, type Step, stepsOverAll, stepsOverLast } from './steps'
import { stopIfCancelled } from './stop'

export type Reach = 'all' | 'last'

export interface Past {
  keys: Tensor // [rows, keyHeads × headSize]
  values: Tensor
}

/** A piece's steps and their inputs, worked out once for all the flows that follow it. */
export class Route {
  private readonly steps: Partial<Record<Reach, Step[]>> = {}
  private readonly inputs = new Map<string, Feeds[]>()

  constructor(
    readonly piece: Piece,
    readonly architecture: Architecture,
  ) {}

  stepsOf(reach: Reach): Step[] {
    return (this.steps[reach] ??= (reach === 'all' ? stepsOverAll : stepsOverLast)(this.piece, this.architecture))
  }

  /** Nothing reads the last block's output but at the last tokens, so only they are computed there. */
  inputsAt(reach: Reach, layer: number): Feeds[] {
    const { piece, architecture } = this
    const [window, final] = [architecture.windows[layer], reach === 'all' && layer === architecture.depth - 1]
    const key = [reach, window, final].join()
    if (!this.inputs.has(key)) {
      const steps = this.stepsOf(reach).map((step) => (final ? lastTokensOf(piece, step) : step))
      this.inputs.set(
        key,
        steps.map((step) => stepInputs(piece, step, architecture, window)),
      )
    }
    return this.inputs.get(key)!
  }
}

export function joined(parts: Float32Array[]): Float32Array {
  if (parts.length === 1) return parts[0]
  const whole = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0))
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0)
  return whole
}

export function noPast({ keyHeads, headSize }: Architecture): Past {
  const none = floats(new Float32Array(0), [0, keyHeads * headSize])
  return { keys: none, values: none }
}

function allFinite(values: Float32Array): boolean {
  let sum = 0
  for (let i = 0; i < values.length; i++) sum += values[i]
  return Number.isFinite(sum)
}

export class Flow {
  private readonly held: Tensor[]

  /** @param rows [rows, hidden]: every row of the piece, or each prompt's last. They are not changed. */
  constructor(
    readonly route: Route,
    readonly reach: Reach,
    rows: Float32Array,
  ) {
    const { hidden } = route.architecture
    let at = 0
    this.held = route
      .stepsOf(reach)
      .map(({ rows: { length } }) => floats(rows.subarray(at, (at += length * hidden)), [length, hidden]))
  }

  /**
   * Runs the rows through one block, and gives its output at the last tokens with the keys and values that it made.
   * A flow of last tokens needs the whole piece's as `given`.
   */
  async through(
    block: Block,
    layer: number,
    signal: AbortSignal,
    given?: Past,
  ): Promise<Past & { last: Float32Array }> {
    let past = given ?? noPast(this.route.architecture)
    const lasts: Float32Array[] = []
    for (const [step, inputs] of this.route.inputsAt(this.reach, layer).entries()) {
      stopIfCancelled(signal)
      const out = await block({ ...inputs, x: this.held[step], 'past.keys': past.keys, 'past.values': past.values })
      this.held[step] = out.y
      past = given ?? { keys: out.keys, values: out.values }
      lasts.push(out.last.data as Float32Array)
    }
    const last = joined(lasts)
    if (!allFinite(last)) {
      throw new UserError(
        `The activations at layer ${layer} are not finite. The weights are damaged, or an edit is far too strong.`,
      )
    }
    return { ...past, last }
  }

  async rows(): Promise<Float32Array> {
    const parts: Float32Array[] = []
    for (const tensor of this.held) parts.push(await valuesOf(tensor))
    return joined(parts)
  }
}
