// A flow: a piece's rows on their way through the blocks, held as one tensor per step on whichever device computed them.
// It owns those tensors, and must be released.
import { NotFinite } from '../../../shared/errors'
import type { Architecture } from '../architectures/architecture'
import { isInsideBlock, type Site } from '../architectures/sites'
import type { Block } from '../device/blocks'
import { copyToHost, type Feeds, floats, free, type Tensor } from '../device/runtime'
import { stopIfCancelled } from '../device/stop'
import { patchInputs, siteOutput } from '../graph/hooked'
import { PATTERN } from '../graph/pattern'
import { joined, selectRows } from './matrices'
import type { LaidOutStep, Route } from './route'

/** What a block makes: its output at every row or at the last tokens, and its keys and values. */
export type BlockOutput = 'rows' | 'last' | 'keys' | 'values'

export interface Past {
  keys: Tensor // [rows, keyHeads × headSize]
  values: Tensor
}

export interface Hook {
  site: Site
  /** Changes the site's value ([rows, width]) in place. `rows` says which of the piece's those are. */
  edit(values: Float32Array, rows: ArrayLike<number>): void
}

export interface Crossing {
  /** The whole piece's keys and values, which a flow of last tokens needs. */
  given?: Past
  /** What to bring back besides the output at the last tokens. Keys and values are those of the flow's own rows. */
  wanted?: BlockOutput[]
  /** In the block's order. Those inside it need a hooked block, as `reads` do. */
  hooks?: Hook[]
  /** Sites inside the block to bring back, at the last tokens. */
  reads?: Site[]
  /** Takes each step's attention weights, from a block that gives them. */
  takePattern?(pattern: Float32Array, segments: number): void
}

export interface Crossed {
  outputs: Partial<Record<BlockOutput, Float32Array>> & { last: Float32Array }
  sites: Map<Site, Float32Array>
}

export function noPast({ keyHeads, headSize }: Architecture): Past {
  const none = floats(new Float32Array(0), [0, keyHeads * headSize])
  return { keys: none, values: none }
}

export function checkFinite(values: Float32Array, layer: number): void {
  let sum = 0
  for (let i = 0; i < values.length; i++) sum += values[i]
  if (Number.isFinite(sum)) return
  throw new NotFinite(
    `The activations at layer ${layer} are not finite. The weights are damaged, or an edit or a learning rate is far too strong.`,
  )
}

async function downloadAll(tensors: Tensor[]): Promise<Float32Array> {
  const parts: Float32Array[] = []
  for (const tensor of tensors) parts.push(await copyToHost(tensor))
  return joined(parts)
}

type StepRows = Pick<LaidOutStep, 'outgoing' | 'ends'>

/** An edited copy of a site's value. */
async function editedCopy(value: Tensor, hook: Hook, { outgoing }: StepRows): Promise<Tensor> {
  const values = await copyToHost(value)
  hook.edit(values, outgoing)
  return floats(values, [...value.dims])
}

/** An edit inside a block takes one run to learn the site's value, and the next run has the edited value in its place. */
export async function runHooked(block: Block, feeds: Feeds, hooks: Hook[], step: StepRows): Promise<Feeds> {
  let patched = feeds
  let out = await block(patched)
  for (const hook of hooks) {
    const before = out
    if (isInsideBlock(hook.site)) {
      const patch = await editedCopy(out[siteOutput(hook.site)], hook, step).finally(() =>
        free(...Object.values(before)),
      )
      patched = { ...patched, ...patchInputs(hook.site, patch) }
      out = await block(patched)
    } else {
      const y = await editedCopy(out.y, hook, step).finally(() => free(before.y))
      out = { ...out, y, last: floats(selectRows(y.data as Float32Array, y.dims[1], step.ends)) }
    }
  }
  return out
}

export class Flow {
  private readonly held: Tensor[]

  /** @param rows [rows, hidden]: those that the route's steps take in. They are not changed. */
  constructor(
    private readonly route: Pick<Route, 'architecture' | 'steps' | 'stepsAt'>,
    rows: Float32Array,
  ) {
    const { hidden } = route.architecture
    let at = 0
    this.held = route.steps.map(({ rows: { length } }) =>
      floats(rows.subarray(at, (at += length * hidden)), [length, hidden]),
    )
  }

  /** Runs the rows through one block. */
  async through(
    block: Block,
    layer: number,
    signal: AbortSignal,
    { given, wanted = [], hooks = [], reads = [], takePattern }: Crossing = {},
  ): Promise<Crossed> {
    let made = noPast(this.route.architecture)
    try {
      const lasts: Float32Array[] = []
      const added: Record<keyof Past, Float32Array[]> = { keys: [], values: [] }
      const read = new Map(reads.map((site): [Site, Float32Array[]] => [site, []]))
      for (const [i, step] of this.route.stepsAt(layer).entries()) {
        stopIfCancelled(signal)
        const past = given ?? made
        const feeds = { ...step.inputs(), x: this.held[i], 'past.keys': past.keys, 'past.values': past.values }
        const { y, last, keys, values, ...sites } = await runHooked(block, feeds, hooks, step)
        free(this.held[i], made.keys, made.values)
        this.held[i] = y
        made = { keys, values }
        lasts.push(last.data as Float32Array)
        for (const part of ['keys', 'values'] as const) {
          if (given && wanted.includes(part)) added[part].push((await copyToHost(made[part])).slice(given[part].size))
        }
        for (const [site, parts] of read) {
          const value = sites[siteOutput(site)]
          parts.push(selectRows(await copyToHost(value), value.dims[1], step.ends))
        }
        takePattern?.(await copyToHost(sites[PATTERN]), sites[PATTERN].dims[0])
        free(...Object.values(sites))
      }
      const outputs: Crossed['outputs'] = { last: joined(lasts) }
      checkFinite(outputs.last, layer)
      for (const output of wanted) {
        if (output === 'rows') outputs.rows = await downloadAll(this.held)
        else if (output !== 'last') outputs[output] = given ? joined(added[output]) : await copyToHost(made[output])
      }
      return { outputs, sites: new Map([...read].map(([site, parts]) => [site, joined(parts)])) }
    } finally {
      free(made.keys, made.values)
    }
  }

  release(): void {
    free(...this.held)
  }
}
