// A batch: sequences of one model that go through each block together, a token at a time. It owns their tensors.
import type { Device } from '../../../shared/settings'
import type { Model } from '../../checkpoint/model'
import { describe } from '../architectures'
import type { Architecture } from '../architectures/architecture'
import type { Block } from '../device/blocks'
import { copyToHost, type Feeds, floats, free, type Tensor } from '../device/runtime'
import { type Hook, runHooked } from '../rows/flow'
import { selectRows } from '../rows/matrices'
import { firstLayerAlike } from '../rows/route'
import { editRow } from '../scoring/edit'
import { embed, readOut } from '../scoring/ends'
import { HeadReading } from './head-reading'
import { KeyValueCache, SETTLE_EVERY } from './kv-cache'
import { extend, fullLengthOf, type Sequence } from './sequence'
import { tokenInputs } from './token-inputs'

export class Batch {
  readonly model: Model
  readonly cache: KeyValueCache
  /** The last block's output for each sequence's latest token: [sequences, hidden] */
  last: Float32Array
  private readonly architecture: Architecture
  /** How many tokens have gone through the blocks since the cache was settled. */
  private recent = 0
  private x?: Tensor
  private reading?: HeadReading
  private readonly inputs = new Map<number, Feeds>()

  /** @param sequences The longest first. Each one's place is its slot in the cache. */
  constructor(
    public sequences: Sequence[],
    private readonly device: Device,
  ) {
    this.model = sequences[0].model
    this.architecture = describe(this.model)
    const lengths = sequences.map(({ promptLength }) => promptLength)
    this.cache = new KeyValueCache(this.architecture, device, lengths, fullLengthOf(sequences[0]))
    this.last = new Float32Array(sequences.length * this.architecture.hidden)
  }

  async throughHead(part: Block): Promise<void> {
    this.reading ??= new HeadReading(this.model, this.last)
    await this.reading.through(part)
  }

  /** Gives each unfinished sequence its next token, once the whole head is through. Returns those sequences. */
  extendAll(): Sequence[] {
    const { model, sequences } = this
    const reading = this.reading!
    const { next } = reading
    const slots = sequences.flatMap(({ finished }, slot) => (finished ? [] : slot))
    const told = slots.flatMap((slot) => {
      const { continuation, tokens } = sequences[slot]
      return 'given' in continuation ? { slot, token: continuation.given[tokens.length] } : []
    })
    if (told.length > 0) {
      const rows = selectRows(
        this.last,
        this.architecture.hidden,
        told.map(({ slot }) => slot),
      )
      const logits = readOut(
        model,
        rows,
        told.map(({ token }) => [token]),
      )
      told.forEach(({ slot, token }, i) => Object.assign(next[slot], { token, logit: logits[i][0] }))
    }
    for (const slot of slots) {
      const { continuation } = sequences[slot]
      if ('choose' in continuation) {
        const row = reading.rowAt(slot)
        const token = continuation.choose(row)
        Object.assign(next[slot], { token, logit: row.logits[token] })
      }
      extend(sequences[slot], next[slot].token, next[slot].logit - next[slot].logPartition)
    }
    reading.release()
    this.reading = undefined
    return slots.map((slot) => sequences[slot])
  }

  /** Embeds the latest tokens. Finished sequences leave when the cache is settled, and idle until then. */
  async beginToken(): Promise<void> {
    const unfinished = this.sequences.filter(({ finished }) => !finished).length
    if (this.recent >= SETTLE_EVERY[this.device] || unfinished <= this.sequences.length / 2 || this.recent === 0) {
      const kept = keptSlots(this.sequences)
      await this.cache.settle(this.recent, kept)
      this.sequences = kept.map((slot) => this.sequences[slot])
      this.recent = 0
    }
    const latest = Int32Array.from(this.sequences, ({ tokens }) => tokens.at(-1)!)
    const positions = Int32Array.from(this.sequences, ({ promptLength, tokens }) => promptLength + tokens.length - 1)
    this.x = floats(embed(this.model, { tokens: latest, positions }), [latest.length, this.architecture.hidden])
    this.inputs.clear()
  }

  async throughBlock(block: Block, layer: number): Promise<void> {
    const { architecture, cache, inputs } = this
    const alike = firstLayerAlike(architecture, layer)
    if (!inputs.has(alike)) inputs.set(alike, tokenInputs(architecture, architecture.layers[layer], cache, this.recent))
    const feeds = { ...inputs.get(alike), ...(await cache.inputsAt(layer)), x: this.x! }
    const { y, keys, values, ...rest } = await runHooked(block, feeds, this.hooksAt(layer), { outgoing: [], ends: [] })
    free(this.x!, ...Object.values(rest))
    this.x = y
    cache.setRecent(layer, { keys, values })
    if (layer < architecture.depth - 1) return
    this.last = await copyToHost(y)
    this.recent++
    free(y)
  }

  release(): void {
    if (this.x) free(this.x)
    this.cache.release()
  }

  private hooksAt(layer: number): Hook[] {
    const { architecture, sequences } = this
    if (!sequences.some(({ edits }) => edits.some((edit) => edit.layer === layer))) return []
    return architecture.layers[layer].sites.flatMap(({ name: site }): Hook[] => {
      const own = sequences.map(({ edits }) => edits.filter((edit) => edit.layer === layer && edit.site === site))
      const edit: Hook['edit'] = (values) =>
        own.forEach((edits, row) => edits.forEach((each) => editRow(architecture, each, values, row)))
      return own.some(({ length }) => length > 0) ? [{ site, edit }] : []
    })
  }
}

/** The last unfinished sequences fill the gaps, so that few slots are moved. */
function keptSlots(sequences: Sequence[]): number[] {
  const unfinished = sequences.flatMap(({ finished }, slot) => (finished ? [] : slot))
  const spare = unfinished.filter((slot) => slot >= unfinished.length)
  return unfinished.map((_, slot) => (sequences[slot].finished ? spare.pop()! : slot))
}
