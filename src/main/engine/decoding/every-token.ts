// The logits after every token of some prompts, from one sweep of the blocks. A prefix that they share is computed once.
import { describe } from '../architectures'
import { stopIfCancelled } from '../device/stop'
import type { Pass, TokenVisitor, Tracker } from '../pass'
import { pathTo, type Piece, piecesOf } from '../rows/prefix-tree'
import { branchesOf, finalOutput } from '../scoring/branch'
import { runWave } from '../scoring/wave'
import type { DecodingResources } from './decode-passes'
import { headParts, vocabularyOf } from './head'
import { HeadReading } from './head-reading'
import { NoCache } from './no-cache'
import { planWaves } from './waves'

/** How many logits are held at once. */
const MOST_LOGITS = 2 ** 24

/** For each row, the pass's prompts that go through it. */
function promptsByRow(piece: Piece): number[][] {
  const byRow = Array.from(piece.tokens, (): number[] => [])
  piece.prompts.forEach((prompt, i) => pathTo(piece, piece.last[i]).forEach((row) => byRow[row].push(prompt)))
  return byRow
}

export async function readEveryToken(
  pass: Pass,
  { settings, blocksFor }: Pick<DecodingResources, 'settings' | 'blocksFor'>,
  { signal }: Tracker,
  visit: TokenVisitor,
): Promise<void> {
  const { model, prompts, edits = [] } = pass
  if (edits.some(({ at }) => at !== 'all')) throw new RangeError('Every token is read, so every token must be edited.')
  const architecture = describe(model)
  const { hidden } = architecture
  const blocks = await blocksFor(model)
  const branchOf = branchesOf(pass, 'uncached', [finalOutput(architecture)])
  const atOnce = Math.ceil(MOST_LOGITS / vocabularyOf(model))

  for (const piece of piecesOf(prompts)) {
    const branch = branchOf({ ...piece, last: piece.tokens.map((_, row) => row) })
    const { residentBlocks } = planWaves([{ branch, sequences: [] }], settings, blocks.device)
    let rows: Float32Array = new Float32Array() // [rows, hidden]
    // With `takePast` it runs on the graphs that decode, so no block is loaded twice.
    const reading = { ...branch, takePast() {}, deliver: (last: Float32Array) => (rows = last) }
    await runWave([reading], { blocks, residentBlocks, cache: new NoCache() }, { signal })

    const parts = headParts(model, blocks, residentBlocks, true)
    const byRow = promptsByRow(piece)
    for (let first = 0; first < byRow.length; first += atOnce) {
      const head = new HeadReading(model, rows.subarray(first * hidden, (first + atOnce) * hidden))
      for (const open of parts) {
        stopIfCancelled(signal)
        await head.through(await open())
      }
      for (const i of head.next.keys()) {
        for (const prompt of byRow[first + i]) visit(prompt, piece.positions[first + i], head.rowAt(i))
      }
      head.release()
    }
  }
}
