// Carries on from the prompts of some passes. It answers from the cache the pieces that it can, and decodes the rest.
import { setImmediate } from 'node:timers/promises'
import type { Settings } from '../../../shared/settings'
import type { Model } from '../../checkpoint/model'
import { digest } from '../../files/file-hash'
import { describe } from '../architectures'
import { sizeOfPiece, workFor } from '../cost/work'
import type { Blocks } from '../device/blocks'
import { stopIfCancelled } from '../device/stop'
import type { Decoded, DecodingListener, Pass, Tracker } from '../pass'
import { piecesOf } from '../rows/prefix-tree'
import { branchesOf, finalOutput } from '../scoring/branch'
import type { Cache } from '../scoring/cache'
import { editsKey } from '../scoring/edit'
import { decodeWave, type Share } from './decode-wave'
import { NoCache } from './no-cache'
import type { Sequence } from './sequence'
import { planWaves } from './waves'

export interface DecodingResources {
  settings: Settings
  cache: Cache
  keyOf(model: Model): Promise<string>
  blocksFor(model: Model): Promise<Blocks>
}

/** For each sequence: its log-probability, its length and its tokens. */
function packed(sequences: Decoded[]): Float32Array {
  return Float32Array.from(
    sequences.flatMap(({ logProbability, tokens }) => [logProbability, tokens.length, ...tokens]),
  )
}

function unpackInto(sequences: Sequence[], values: Float32Array): void {
  let at = 0
  for (const sequence of sequences) {
    sequence.logProbability = values[at++]
    const length = values[at++]
    sequence.tokens = [...values.subarray(at, (at += length))]
    sequence.finished = true
  }
}

export async function decodePasses(
  passes: Pass[],
  { settings, cache: lasting, keyOf, blocksFor }: DecodingResources,
  tracker: Tracker,
  { onDecoded, onToken }: DecodingListener = {},
): Promise<Decoded[][][]> {
  const asked = passes.flatMap(({ prompts }) => prompts.flatMap(({ continuations = [] }) => continuations))
  const cache = asked.some((continuation) => 'choose' in continuation) ? new NoCache() : lasting
  const results = passes.map(({ prompts }): Decoded[][] => new Array(prompts.length))
  /** Each piece that is not yet decoded, with what to do when it is. */
  const waiting = new Map<Share, () => void>()

  for (const [index, pass] of passes.entries()) {
    await setImmediate() // Cached passes never wait, and a cancel must be heard.
    stopIfCancelled(tracker.signal)
    const { model, prompts, edits = [] } = pass
    const architecture = describe(model)
    const branchOf = branchesOf(pass, await keyOf(model), [finalOutput(architecture)])
    const onward = edits.filter((edit) => edit.kind !== 'replace' && edit.onward)
    const pieces = piecesOf(prompts)
    let left = pieces.length
    if (left === 0) onDecoded?.(index, [])
    for (const piece of pieces) {
      const sequences = piece.prompts.flatMap((at, prompt) => {
        const { tokens, continuations = [] } = prompts[at]
        const start = { model, prompt, promptLength: tokens.length, edits: onward, logProbability: 0, finished: false }
        const own = continuations.map((continuation): Sequence => ({ ...start, continuation, tokens: [] }))
        results[index][at] = own
        return own
      })
      const branch = branchOf(piece)
      const request = JSON.stringify([
        piece.prompts.map((at) => prompts[at].continuations),
        edits.map((edit) => onward.includes(edit)),
      ])
      const key = `${branch.key} decoded ${editsKey(architecture, edits, piece)} ${digest(request)}`
      const finish = (values: Float32Array): void => {
        unpackInto(sequences, values)
        if (--left === 0) onDecoded?.(index, results[index])
      }
      const known = cache.get(key)
      if (known) {
        tracker.advance?.(workFor(architecture, sizeOfPiece(piece, prompts), edits), true)
        finish(known)
        continue
      }
      waiting.set({ branch, sequences }, () => {
        const values = packed(sequences)
        cache.set(key, values)
        finish(values)
      })
    }
  }

  const shares = [...waiting.keys()]
  if (shares.length === 0) return results
  onToken?.(results)
  const blocks = await blocksFor(shares[0].branch.model)
  const { waves, residentBlocks } = planWaves(shares, settings, blocks.device)
  for (const wave of waves) {
    const branches = new Set(wave.map(({ branch }) => branch))
    const own = shares.filter(({ branch }) => branches.has(branch))
    const afterToken = (): void => {
      for (const share of own) {
        if (!waiting.has(share) || share.sequences.some(({ finished }) => !finished)) continue
        waiting.get(share)!()
        waiting.delete(share)
      }
      onToken?.(results)
    }
    await blocks.keepingAdapters(() => decodeWave(wave, { blocks, residentBlocks, cache }, tracker, afterToken))
  }
  return results
}
