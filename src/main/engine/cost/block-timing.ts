// Times a model's first block on a device, and remembers what was found about this machine.
import { cpus } from 'node:os'
import { z } from 'zod'
import type { Device } from '../../../shared/settings'
import { digest } from '../../files/file-hash'
import { homePath, keepIfPossible } from '../../files/home'
import { readJson } from '../../files/json'
import type { Model } from '../../checkpoint/model'
import { sum } from '../../stats/summaries'
import { describe } from '../architectures'
import { Blocks } from '../device/blocks'
import { gpusPresent } from '../device/gpus'
import { runtimeVersion, startDevice } from '../device/runtime'
import { threadCount } from '../device/threads'
import { Flow } from '../rows/flow'
import { type Piece, piecesOf } from '../rows/prefix-tree'
import { Route } from '../rows/route'
import { stepsOverAll } from '../rows/steps'
import { embed, tableOf } from '../scoring/ends'
import { syntheticPrompts } from './synthetic'
import { sizeOfPiece, workAt } from './work'

export const speedSchema = z.object({ flopsPerSecond: z.number(), loadedParametersPerSecond: z.number() })
export type Speed = z.infer<typeof speedSchema>

const TRIAL_PROMPTS = 24
const TRIAL_SECONDS = 0.4
const MOST_TRIALS = 8

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

/** The seconds of the quickest of a few runs, which is the one that other programs disturbed least. */
export async function quickestOf(run: () => Promise<unknown>): Promise<number> {
  const times: number[] = []
  while (sum(times) < TRIAL_SECONDS && times.length < MOST_TRIALS) times.push(await secondsOf(run))
  return Math.min(...times)
}

interface Trial {
  /** At the last tokens. */
  output: Float32Array
  speed: Speed
  rowSeconds?: number
}

/** The block's output, and its speed once warm. With `oneRow`, also the time that a single row takes. */
export async function tryBlock(model: Model, device: Device, { oneRow = false } = {}): Promise<Trial> {
  const architecture = describe(model)
  const [vocabulary] = tableOf(model, 'embeddings').matrix.shape
  const [piece] = piecesOf(syntheticPrompts(TRIAL_PROMPTS, vocabulary))
  const blocks = new Blocks(device)
  await startDevice(device)
  try {
    const loading = await secondsOf(() => blocks.open(model, 0, 1))
    const block = await blocks.open(model, 0, 1)
    const runnerOf = (own: Piece): (() => Promise<Float32Array>) => {
      const route = new Route(own, architecture, () => stepsOverAll(own, { ...architecture, device }))
      const rows = embed(model, { tokens: own.tokens, positions: new Int32Array(own.tokens.length) })
      return async () => {
        const flow = new Flow(route, rows)
        const { outputs } = await flow.through(block, 0, new AbortController().signal).finally(() => flow.release())
        return outputs.last
      }
    }
    const run = runnerOf(piece)
    const output = await run()
    const flopsPerSecond = workAt(architecture, sizeOfPiece(piece), undefined, 0) / (await quickestOf(run))
    return {
      output,
      speed: { flopsPerSecond, loadedParametersPerSecond: architecture.layers[0].parameters / loading },
      rowSeconds: oneRow ? await quickestOf(runnerOf(piecesOf([{ tokens: [0], letters: [] }])[0])) : undefined,
    }
  } finally {
    await blocks.releaseAll()
  }
}

/** One thing known about this machine. If it is lost or damaged it is found again. */
export function memo<T>(
  schema: z.ZodType<T>,
  ...about: unknown[]
): { path: string; read(): Promise<T | undefined>; write(value: T): Promise<void> } {
  const machine = [runtimeVersion(), cpus()[0]?.model, cpus().length, threadCount(), gpusPresent()]
  const path = homePath('machine', digest(JSON.stringify([about, machine])))
  return {
    path,
    read: async () => schema.safeParse(await readJson(path).catch(() => undefined)).data,
    write: (value) => keepIfPossible(path, JSON.stringify(value)),
  }
}
