// Decodes a wave: its prompts go through the blocks as any pass's do, and then all its sequences a token at a time.
import { describe } from '../architectures'
import { isInsideBlock } from '../architectures/sites'
import { tokenWork } from '../cost/work'
import { stopIfCancelled } from '../device/stop'
import { programFor } from '../graph/programs'
import { mostTokensOf, type Tracker } from '../pass'
import { pathTo } from '../rows/prefix-tree'
import type { Branch } from '../scoring/branch'
import { type Resources, runWave } from '../scoring/wave'
import { Batch } from './batch'
import { headParts } from './head'
import { batchesOf, type Sequence } from './sequence'

/** Some of the sequences that go on from one branch's prompts: all of them, where the memory allows. */
export interface Share {
  branch: Omit<Branch, 'deliver'>
  sequences: Sequence[]
}

/** The branch that fills its sequences' slots with their prompts' keys and values, and last rows. */
function prefillOf({ branch, sequences }: Share, slots: Map<Sequence, { batch: Batch; slot: number }>): Branch {
  const { piece, model } = branch
  const { hidden } = describe(model)
  const places = sequences.map((sequence) => ({
    ...slots.get(sequence)!,
    prompt: sequence.prompt,
    path: pathTo(piece, piece.last[sequence.prompt]),
  }))
  return {
    ...branch,
    takePast(layer, past) {
      for (const { batch, slot, path } of places) batch.cache.write(layer, slot, 0, past, path)
    },
    deliver(last) {
      for (const { batch, slot, prompt } of places) {
        batch.last.set(last.subarray(prompt * hidden, (prompt + 1) * hidden), slot * hidden)
      }
    },
  }
}

/** @param onToken Is called whenever every unfinished sequence has gained a token. */
export async function decodeWave(
  shares: Share[],
  resources: Resources,
  tracker: Tracker,
  onToken: () => void,
): Promise<void> {
  const { blocks, residentBlocks } = resources
  const sequences = shares.flatMap((share) => share.sequences)
  const batches = batchesOf(sequences, blocks.device).map((own) => new Batch(own, blocks.device))
  const withLogits = sequences.some(({ continuation }) => 'choose' in continuation)
  const heads = new Map(batches.map((batch) => [batch, headParts(batch.model, blocks, residentBlocks, withLogits)]))
  const edits = shares.flatMap(({ branch }) => branch.edits)
  const hookedLayers = new Set(edits.filter(({ site }) => isInsideBlock(site)).map(({ layer }) => layer))

  async function chooseTokens(active: Batch[]): Promise<void> {
    const parts = Math.max(...active.map((batch) => heads.get(batch)!.length))
    for (let part = 0; part < parts; part++) {
      for (const batch of active) {
        const open = heads.get(batch)!.at(part)
        if (open) await batch.throughHead(await open())
      }
    }
    const extended = active.flatMap((batch) => batch.extendAll())
    tracker.advance?.(workOfToken(extended), false)
    onToken()
  }

  async function readTokens(active: Batch[]): Promise<void> {
    for (const batch of active) await batch.beginToken()
    for (const layer of describe(active[0].model).layers.keys()) {
      const program = programFor({ hooked: hookedLayers.has(layer), cached: true })
      for (const batch of active) {
        stopIfCancelled(tracker.signal)
        await batch.throughBlock(await blocks.open(batch.model, layer, residentBlocks, program), layer)
      }
    }
  }

  try {
    const slots = batches.flatMap((batch) => batch.sequences.map((each, slot) => [each, { batch, slot }] as const))
    const slotOf = new Map(slots)
    await runWave(
      shares.map((share) => prefillOf(share, slotOf)),
      resources,
      tracker,
    )
    let active = batches
    for (;;) {
      await chooseTokens(active)
      active = active.filter((batch) => batch.sequences.some(({ finished }) => !finished))
      if (active.length === 0) return
      await readTokens(active)
    }
  } finally {
    for (const batch of batches) batch.release()
  }
}

/** The plan counted every token that a sequence might write, so one that ends early is credited with the rest. */
function workOfToken(extended: Sequence[]): number {
  let work = 0
  for (const { model, promptLength, continuation, tokens, finished } of extended) {
    const until = finished ? mostTokensOf(continuation) : tokens.length
    work +=
      tokenWork(describe(model), promptLength, until) - tokenWork(describe(model), promptLength, tokens.length - 1)
  }
  return work
}
