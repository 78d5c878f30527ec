// Runs a wave: as many branches as memory holds, pushed through one block after another.
import type { Model } from '../../checkpoint/model'
import { describe } from '../architectures'
import { isInsideBlock, type Site } from '../architectures/sites'
import { sizeOfPiece, type Size, workAt } from '../cost/work'
import type { Block, Blocks } from '../device/blocks'
import { stopIfCancelled } from '../device/stop'
import { patternProgram } from '../graph/pattern'
import { programFor } from '../graph/programs'
import type { HookPoint, Tracker } from '../pass'
import { type Crossed, Flow } from '../rows/flow'
import { selectRows, withRows } from '../rows/matrices'
import { Route } from '../rows/route'
import { throughSideBySide } from '../rows/side-by-side'
import { stepsOverAll, stepsOverLast } from '../rows/steps'
import type { Branch, Reach } from './branch'
import type { Cache } from './cache'
import { hooksAt } from './edit'
import { embed } from './ends'
import { EntryLost, type Need, Trunk } from './trunk'

export interface Resources {
  blocks: Blocks
  residentBlocks: number
  cache: Cache
}

/** Each unfinished branch, with the indices of the reads that it has yet to deliver. */
type Pending = Map<Branch, Set<number>>

/** A trunk and the branches that leave it. */
interface Tree {
  model: Model
  routes: Record<Reach, Route>
  size: Size
  trunk: Trunk
  branches: Branch[]
}

function needsOf({ from, to, reach, reads, takePast }: Branch): Need[] {
  const needs = reads.filter(({ layer }) => layer < from).map(({ layer }): Need => ['last', layer])
  if (from >= 0) needs.push([reach === 'all' ? 'rows' : 'last', from])
  for (let layer = 0; layer <= to; layer++) {
    if (layer > from ? reach === 'last' : takePast) needs.push(['keys', layer], ['values', layer])
  }
  return needs
}

/** Patches of heads and MLPs come by the hundred, each on a few rows, so they go through a block side by side. */
function goesSideBySide({ reach, edits, reads, takePattern }: Branch): boolean {
  const isInside = ({ site }: HookPoint): boolean => isInsideBlock(site)
  return reach === 'last' && edits.some(isInside) && !reads.some(isInside) && !takePattern
}

function treesOf(wave: Branch[], { cache, blocks }: Resources, trustCache: boolean): Tree[] {
  const byKey = new Map<string, Branch[]>()
  for (const branch of wave) byKey.set(branch.key, [...(byKey.get(branch.key) ?? []), branch])
  return [...byKey].map(([key, branches]) => {
    const { model, piece } = branches[0]
    const architecture = describe(model)
    const shape = { ...architecture, device: blocks.device }
    const routes = {
      all: new Route(piece, architecture, () => stepsOverAll(piece, shape)),
      last: new Route(piece, architecture, () => stepsOverLast(piece, shape)),
    }
    const wanted = { needs: branches.flatMap(needsOf), keep: branches.flatMap(({ keep }) => keep ?? []), trustCache }
    const trunk = new Trunk({ model, route: routes.all, key }, cache, wanted)
    return { model, routes, size: sizeOfPiece(piece), trunk, branches }
  })
}

/** The rows of a branch that starts before the first block. */
function embedded({ model, piece, reach }: Branch): Float32Array {
  const own = (all: Int32Array): Int32Array => (reach === 'all' ? all : piece.last.map((row) => all[row]))
  return embed(model, { tokens: own(piece.tokens), positions: own(piece.positions) })
}

/** A branch of last tokens has changed no other row's keys and values. */
function handOverPast({ piece, reach, takePast }: Branch, trunk: Trunk, layer: number, own: Crossed['outputs']): void {
  const whole = (part: 'keys' | 'values'): Float32Array =>
    reach === 'all' ? own[part]! : withRows(trunk.get(part, layer), piece.last, own[part]!)
  takePast?.(layer, { keys: whole('keys'), values: whole('values') })
}

/** It owns the rows in flight, and frees them when `run` ends. */
class Wave {
  private readonly trees: Tree[]
  /** The rows of the branches that have left their trunk. */
  private readonly flows = new Map<Branch, Flow>()
  /** Those of the branches that go side by side: [prompts, hidden] */
  private readonly lastRows = new Map<Branch, Float32Array>()
  /** Every branch uses the hooked graph at these layers, so that no block is loaded twice. */
  private readonly hookedLayers: Set<number>
  /** Decoding follows, or some branches go side by side, so the blocks are loaded as those need them. */
  private readonly cached: boolean

  constructor(
    private readonly pending: Pending,
    private readonly resources: Resources,
    private readonly tracker: Tracker,
    trustCache: boolean,
  ) {
    const branches = [...pending.keys()]
    this.trees = treesOf(branches, resources, trustCache)
    const points = branches.flatMap(({ edits, reads }) => [...edits, ...reads])
    this.hookedLayers = new Set(points.filter(({ site }) => isInsideBlock(site)).map(({ layer }) => layer))
    this.cached = branches.some((branch) => branch.takePast || goesSideBySide(branch))
  }

  async run(): Promise<void> {
    try {
      for (let layer = 0; this.pending.size > 0; layer++) {
        for (const tree of this.trees) await this.advance(tree, layer)
      }
    } finally {
      for (const flow of this.flows.values()) flow.release()
      for (const { trunk } of this.trees) trunk.release()
    }
  }

  /** Takes a trunk and its branches through one block. */
  private async advance(tree: Tree, layer: number): Promise<void> {
    const { model, trunk, size } = tree
    stopIfCancelled(this.tracker.signal)
    if (trunk.runs(layer)) await trunk.through(await this.open(model, layer), layer, this.tracker.signal)
    const branches = tree.branches.filter((each) => this.pending.has(each))
    const together = branches.filter((branch) => layer > branch.from && goesSideBySide(branch))
    if (together.length > 0) await this.runSideBySide(tree, together, layer)
    for (const branch of branches) {
      if (layer <= branch.from) {
        branch.takePast?.(layer, { keys: trunk.get('keys', layer), values: trunk.get('values', layer) })
      }
      if (layer < branch.from) this.deliver(branch, layer, () => trunk.get('last', layer))
      else if (layer === branch.from) this.leaveTrunk(tree, branch)
      else if (!goesSideBySide(branch)) await this.runBlock(tree, branch, layer)
      const work = workAt(describe(model), size, branch.edits.length > 0 ? branch : undefined, layer)
      this.tracker.advance?.(work, layer <= branch.from && !trunk.runs(layer))
    }
    trunk.moveOn()
  }

  private leaveTrunk({ routes, trunk }: Tree, branch: Branch): void {
    const { piece, edits, from, to, reach } = branch
    const { architecture } = routes[reach]
    let rows = trunk.get(reach === 'all' ? 'rows' : 'last', from)
    for (const hook of hooksAt(architecture, edits, piece, from)) {
      rows = rows.slice()
      hook.edit(rows, reach === 'all' ? piece.tokens.map((_, row) => row) : piece.last)
    }
    branch.takeRows?.(rows)
    if (goesSideBySide(branch)) this.lastRows.set(branch, rows)
    else if (from < to) this.flows.set(branch, new Flow(routes[reach], rows))
    this.deliver(branch, from, () => (reach === 'all' ? selectRows(rows, architecture.hidden, piece.last) : rows))
  }

  private async runBlock({ model, routes, trunk }: Tree, branch: Branch, layer: number): Promise<void> {
    const { piece, edits, reads, reach } = branch
    if (layer === 0) this.flows.set(branch, new Flow(routes[reach], embedded(branch)))
    const { outputs, sites } = await this.flows
      .get(branch)!
      .through(await this.open(model, layer, branch), layer, this.tracker.signal, {
        takePattern: branch.takePattern,
        given: reach === 'last' ? trunk.past(layer) : undefined,
        wanted: branch.takePast ? ['keys', 'values'] : [],
        hooks: hooksAt(describe(model), edits, piece, layer),
        reads: reads.filter((read) => read.layer === layer && isInsideBlock(read.site)).map(({ site }) => site),
      })
    handOverPast(branch, trunk, layer, outputs)
    this.deliver(branch, layer, (site) => sites.get(site) ?? outputs.last)
  }

  private async runSideBySide({ model, routes, trunk }: Tree, branches: Branch[], layer: number): Promise<void> {
    const copies = branches.map((branch) => ({
      rows: layer === 0 ? embedded(branch) : this.lastRows.get(branch)!,
      hooks: hooksAt(describe(model), branch.edits, branch.piece, layer),
    }))
    const past = { keys: trunk.get('keys', layer), values: trunk.get('values', layer) }
    const block = await this.open(model, layer)
    const made = await throughSideBySide(block, { route: routes.last, layer, past }, copies, this.tracker.signal)
    branches.forEach((branch, i) => {
      this.lastRows.set(branch, made[i].last)
      handOverPast(branch, trunk, layer, made[i])
      this.deliver(branch, layer, () => made[i].last)
    })
  }

  /** Hands over what a branch reads at this layer, and lets go of the branch once nothing is left. */
  private deliver(branch: Branch, layer: number, lastRowsOf: (site: Site) => Float32Array): void {
    const unread = this.pending.get(branch)!
    for (const read of unread) {
      if (branch.reads[read].layer !== layer) continue
      branch.deliver(lastRowsOf(branch.reads[read].site), read)
      unread.delete(read)
    }
    if (unread.size > 0) return
    this.pending.delete(branch)
    this.flows.get(branch)?.release()
    this.flows.delete(branch)
    this.lastRows.delete(branch)
  }

  private open(model: Model, layer: number, branch?: Branch): Promise<Block> {
    const { blocks, residentBlocks } = this.resources
    const program = branch?.takePattern
      ? patternProgram
      : programFor({ hooked: this.hookedLayers.has(layer), cached: this.cached })
    return blocks.open(model, layer, residentBlocks, program)
  }
}

export async function runWave(branches: Branch[], resources: Resources, tracker: Tracker): Promise<void> {
  const pending: Pending = new Map(branches.map((branch) => [branch, new Set(branch.reads.keys())]))
  try {
    await new Wave(pending, resources, tracker, true).run()
  } catch (error) {
    if (!(error instanceof EntryLost)) throw error
    await new Wave(pending, resources, tracker, false).run()
  }
}
