// Takes many edited copies of a piece's last tokens through a block at once. The keys and values of the tokens before
// them are laid out once, as cached ones, and every copy attends to those and to its own.
import { groupBy } from '../../stats/groups'
import { range } from '../../stats/summaries'
import type { Block } from '../device/blocks'
import { type Feeds, floats, indices } from '../device/runtime'
import { Flow, type Hook } from './flow'
import { joined } from './matrices'
import { pathTo } from './prefix-tree'
import type { Route } from './route'
import { MASKED, positionInputs } from './step-inputs'
import { VALUES_PER_HEAD } from './steps'

/** More rows make the matrices no quicker. */
const MOST_ROWS = 512
const OUTPUTS = ['last', 'keys', 'values'] as const

export interface Copy {
  rows: Float32Array // [prompts, hidden]
  hooks: Hook[]
}

type Past = Record<'keys' | 'values', Float32Array> // [rows, keyHeads × headSize]
/** Each is [prompts, width]. */
export type CopyOutputs = Record<(typeof OUTPUTS)[number], Float32Array>

/** To attention, each prompt's key heads are so many more heads, and each copy is a segment. */
function cachedInputs({ piece, architecture }: Route, layer: number, past: Past, lastRows: number[]): Feeds {
  const { keyHeads, headSize, layers } = architecture
  const paths = lastRows.map((row) => pathTo(piece, row).subarray(0, -1))
  const capacity = Math.max(1, ...paths.map(({ length }) => length))
  const heads = paths.length * keyHeads
  const mask = new Float32Array(heads * capacity).fill(MASKED)
  const laidOut = { keys: new Float32Array(mask.length * headSize), values: new Float32Array(mask.length * headSize) }
  for (let head = 0; head < heads; head++) {
    const path = paths[Math.floor(head / keyHeads)]
    const start = head * capacity
    mask.fill(0, start + Math.max(0, path.length + 1 - layers[layer].window), start + path.length)
    path.forEach((row, position) => {
      const from = (row * keyHeads + (head % keyHeads)) * headSize
      laidOut.keys.set(past.keys.subarray(from, from + headSize), (start + position) * headSize)
      laidOut.values.set(past.values.subarray(from, from + headSize), (start + position) * headSize)
    })
  }
  return {
    'cached.keys': floats(laidOut.keys, [1, heads, 1, capacity, headSize]),
    'cached.values': floats(laidOut.values, [1, heads, 1, capacity, headSize]),
    'cached.mask': floats(mask, [1, heads, 1, 1, capacity]),
    'cached.start': indices(Int32Array.of(-capacity)),
  }
}

function ownInputs({ piece, architecture }: Route, layer: number, outgoing: number[], copies: number): Feeds {
  const { heads, keyHeads, layers } = architecture
  const positions = outgoing.map((row) => piece.positions[row])
  const each = (perRow: number): Int32Array => Int32Array.from(range(outgoing.length * perRow))
  const heldHeads = (outgoing.length / copies) * keyHeads
  return {
    ...positionInputs(positions, positions, layers[layer].rope),
    queried: indices(each(1)),
    lastIndex: indices(each(1)),
    queryIndex: indices(each(heads), [copies, heldHeads, 1, heads / keyHeads]),
    resultIndex: indices(each(heads)),
    keyIndex: indices(each(keyHeads), [copies, heldHeads, 1, 1]),
    mask: floats(Float32Array.of(0), [1, 1, 1, 1, 1]),
  }
}

/** One of `count` equal parts. */
function partOf(values: Float32Array, part: number, count: number): Float32Array {
  return values.subarray((part * values.length) / count, ((part + 1) * values.length) / count)
}

/** For copies that are edited at the same sites: hooks that make each one's edits in its own rows. */
function joinedHooks(copies: Copy[], lastRows: number[]): Hook[] {
  return copies[0].hooks.map(({ site }, hook) => ({
    site,
    edit: (values) => copies.forEach(({ hooks }, i) => hooks[hook].edit(partOf(values, i, copies.length), lastRows)),
  }))
}

/**
 * @param block It must take cached keys and values.
 * @param route That of the piece's last tokens.
 */
export async function throughSideBySide(
  block: Block,
  { route, layer, past }: { route: Route; layer: number; past: Past },
  copies: Copy[],
  signal: AbortSignal,
): Promise<CopyOutputs[]> {
  const { architecture } = route
  const made = new Map(copies.map((copy): [Copy, CopyOutputs[]] => [copy, []]))
  let at = 0
  for (const step of route.steps) {
    const [from, to] = [at, (at += step.rows.length * architecture.hidden)]
    const cached = cachedInputs(route, layer, past, step.rows)
    const mostRows = Math.min(MOST_ROWS, VALUES_PER_HEAD / cached['cached.mask'].dims[4])
    const room = Math.max(1, Math.floor(mostRows / step.rows.length))
    // An edit inside the block takes a second run, which the other copies are spared.
    for (const alike of groupBy(copies, ({ hooks }) => hooks.map(({ site }) => site).join())) {
      for (let first = 0; first < alike.length; first += room) {
        const stack = alike.slice(first, first + room)
        const outgoing = stack.flatMap(() => step.rows)
        const inputs = (): Feeds => ({ ...cached, ...ownInputs(route, layer, outgoing, stack.length) })
        const flow = new Flow(
          {
            architecture,
            steps: [{ ...step, rows: outgoing }],
            stepsAt: () => [{ outgoing, ends: range(outgoing.length), inputs }],
          },
          joined(stack.map(({ rows }) => rows.subarray(from, to))),
        )
        const { outputs } = await flow
          .through(block, layer, signal, { wanted: ['keys', 'values'], hooks: joinedHooks(stack, step.rows) })
          .finally(() => flow.release())
        stack.forEach((copy, i) => made.get(copy)!.push(mapOutputs((name) => partOf(outputs[name]!, i, stack.length))))
      }
    }
  }
  return copies.map((copy) => mapOutputs((name) => joined(made.get(copy)!.map((outputs) => outputs[name]))))
}

function mapOutputs(valuesOf: (name: keyof CopyOutputs) => Float32Array): CopyOutputs {
  return Object.fromEntries(OUTPUTS.map((name) => [name, valuesOf(name)])) as CopyOutputs
}
