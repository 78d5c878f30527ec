// Some rows on their way through the head's parts. It owns their logits, where the parts give them.
import type { Model } from '../../checkpoint/model'
import { describe } from '../architectures'
import type { Block } from '../device/blocks'
import { discard, floats, free, type Tensor } from '../device/runtime'
import type { NextLogits } from '../pass'
import { finalNorm } from '../scoring/ends'
import { addSummary, type NextToken, noNextToken, vocabularyOf } from './head'

export class HeadReading {
  /** What the parts so far say of each row. */
  readonly next: NextToken[]
  private readonly normed: Tensor
  private readonly vocabulary: number
  private logits?: Float32Array // [rows, vocabulary]
  private tokensRead = 0

  /** @param last The last block's output: [rows, hidden] */
  constructor(model: Model, last: Float32Array) {
    const { hidden } = describe(model)
    this.next = Array.from({ length: last.length / hidden }, noNextToken)
    this.normed = floats(finalNorm(model, last), [this.next.length, hidden])
    this.vocabulary = vocabularyOf(model)
  }

  /** The parts come in order. */
  async through(part: Block): Promise<void> {
    const { summary, logits } = await part({ x: this.normed })
    this.next.forEach((next, row) => addSummary(next, rowOf(summary, row)))
    if (!logits) return
    this.logits ??= new Float32Array(this.next.length * this.vocabulary)
    for (const row of this.next.keys()) this.logits.set(rowOf(logits, row), row * this.vocabulary + this.tokensRead)
    this.tokensRead += logits.dims[1]
    free(logits)
  }

  /** Once every part is through, with its logits. */
  rowAt(row: number): NextLogits {
    const { token, logPartition } = this.next[row]
    const logits = this.logits!.subarray(row * this.vocabulary, (row + 1) * this.vocabulary)
    return { logits, likeliest: token, logPartition }
  }

  release(): void {
    if (this.logits) discard(this.logits)
  }
}

function rowOf({ data, dims: [, width] }: Tensor, row: number): Float32Array {
  return (data as Float32Array).subarray(row * width, (row + 1) * width)
}
