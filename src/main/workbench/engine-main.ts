// The engine process: does the work that its parent names, one piece at a time, and never outlives it.
import { Cancelled } from '../../shared/errors'
import { createPeer, type Listener, type Peer } from '../../shared/peer'
import type { Progress } from '../../shared/progress'
import type { Settings } from '../../shared/settings'
import { FellBack } from '../engine/device/device'
import type { Engine } from '../engine/pass'
import { createRunModels } from '../study/run-models'
import { work, type WorkContext, type WorkName } from './engine-work'

export type Parent = Listener<{ progress: Progress; piece: unknown }>

export interface Child {
  perform(name: WorkName, argument: unknown): Promise<unknown>
  cancel(): void
  withdraw(part: number): void
}

const REPORT_EVERY_MS = 100

function createChild(settings: Settings, parent: Parent): Child {
  const models = createRunModels()
  let engine: Engine | undefined
  let controller = new AbortController()
  const withdrawn = new Set<number>()
  return {
    async perform(name, argument) {
      controller = new AbortController()
      withdrawn.clear()
      const context: WorkContext<unknown> = {
        settings,
        models,
        withdrawn,
        caller: { signal: controller.signal, onProgress: createReporter(parent) },
        engine: async () => (engine ??= (await import('../engine/engine')).createEngine(settings)),
        send: (piece) => void parent.emit('piece', piece),
      }
      try {
        return await work[name](argument as never, context)
      } catch (error) {
        // The GPU was lost. Starting again on the CPU keeps every number of a run from one device.
        if (!(error instanceof FellBack)) throw error
        return await work[name](argument as never, context)
      } finally {
        engine?.endJob()
      }
    },
    cancel: () => controller.abort(new Cancelled()),
    withdraw: (part) => void withdrawn.add(part),
  }
}

/** Work may advance thousands of times a second, and each report redraws a window. */
function createReporter(parent: Parent): (progress: Progress) => void {
  let last = { stage: '', at: 0 }
  return (progress) => {
    if (progress.stage === last.stage && progress.fraction < 1 && Date.now() - last.at < REPORT_EVERY_MS) return
    last = { stage: progress.stage, at: Date.now() }
    void parent.emit('progress', progress)
  }
}

const peer: Peer<Parent> = createPeer<Parent>(
  // A send fails only when the parent has gone.
  {
    send: (bytes) => process.send?.(bytes, (error: Error | null) => error && process.exit()),
    onMessage: (receive) => process.on('message', receive),
  },
  createChild(JSON.parse(process.argv[2]), { emit: (name, payload) => peer.emit(name, payload) }),
)

process.on('disconnect', () => process.exit())
// Ctrl-C reaches every process of the terminal, and is the parent's to act on.
process.on('SIGINT', () => {})
