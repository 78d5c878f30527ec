// The workbench: answers the contract for any number of windows, whichever host shows them.
import { EventEmitter } from 'node:events'
import type { z } from 'zod'
import { version } from '../../../package.json'
import { callSchemas, type CallName, type Events } from '../../shared/contract'
import { parseOrExplain, UserError } from '../../shared/errors'
import { createPeer, type Listener, type Port } from '../../shared/peer'
import type { Caller } from '../../shared/progress'
import type { SessionSummary } from '../../shared/session'
import { settingsSchema } from '../../shared/settings'
import { budgetBytes } from '../engine/device/budget'
import { cacheSize, clearCache } from '../engine/scoring/cache'
import { resolvePath } from '../files/paths'
import { openSessions } from '../store/sessions'
import { readSettings, writeSettings } from '../store/settings'
import { presets } from '../study/presets'
import { readStudy } from '../study/study-file'
import { compareCalls } from './compare-calls'
import { storedRunAt, type Handlers, type WorkbenchContext } from './context'
import { createEngineProcess } from './engine-process'
import { fileCalls, type Host } from './file-calls'
import { createJobs } from './jobs'
import { listFolder } from './list-folder'
import { movedFileCalls } from './moved-file-calls'
import { createNewest, createQueue } from './queue'
import { locateCalls } from './locate-calls'
import { runCalls } from './run-calls'
import { sessionCalls } from './session-calls'
import { sweepCalls } from './sweep-calls'
import { trainingCalls } from './training-calls'
import { windowStateCalls } from './window-state-calls'

export type { Host }

export interface Workbench extends Listener<Events> {
  /** Answers the window at the other end of `port`, until the function that this returns is called. */
  attach(port: Port, host: Host): () => void
  /** For a host that acts on the user's behalf, or on what happens. */
  calls: Pick<Handlers, 'openFile'> & { listSessions(): SessionSummary[] }
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): void
  /** Cancels every job, and ends the engine processes. */
  close(): Promise<void>
}

/** @param folder Where a relative path that the user types starts from. */
export function createWorkbench(folder: string): Workbench {
  const windows = new Set<Listener<Events>>()
  const hosts = new EventEmitter()
  const emit: Workbench['emit'] = (name, payload) => {
    for (const window of windows) window.emit(name, payload)
    hosts.emit(name, payload)
  }
  const context: WorkbenchContext = {
    emit,
    folder,
    sessions: openSessions(),
    jobs: createJobs({ emit }),
    engine: createEngineProcess(readSettings, (message) => emit('engineDied', { message })),
    queue: createQueue(),
    newest: createNewest(),
  }
  // Reading a tokenizer or a large sheet takes seconds, which must neither stall the window nor wait for a run.
  const reader = createEngineProcess(readSettings)
  const readerQueue = createQueue()
  const read: typeof reader.call = (name, argument, options) =>
    readerQueue({ signal: options.signal, urgent: false }, () => reader.call(name, argument, options))
  const latest = (name: string): Caller => ({ signal: context.newest(name), onProgress() {} })

  const calls = {
    about: () => ({
      version,
      folder,
      defaultMemoryGb: budgetBytes(settingsSchema.parse({})) / 1e9,
    }),
    listPresets: presets,
    readStudy: ({ source }) => readStudy(source),
    readQuestions: (source) => read('readQuestions', source, latest('readQuestions')),
    preflight: (draft) => read('preflight', draft, latest('preflight')),
    readPrompts: ({ question, ...at }) =>
      read('readPrompts', { run: storedRunAt(context, at), question }, latest('readPrompts')),
    listFolder: ({ path, hidden = false }) => listFolder(resolvePath(path, folder), hidden),
    convertFigure: (drawing) =>
      read('convertFigure', drawing, { signal: new AbortController().signal, onProgress() {} }),
    listJobs: context.jobs.list,
    cancelJob: ({ jobId }) => context.jobs.cancel(({ id }) => id === jobId),
    getSettings: readSettings,
    setSettings: writeSettings,
    cacheSize,
    async clearCache() {
      if (context.jobs.list().length > 0) throw new UserError('The cache is in use. Stop the work in progress first.')
      await context.queue({ signal: context.newest('clearCache'), urgent: true }, async () => {
        await context.engine.stop()
        clearCache()
      })
    },
    ...sessionCalls(context),
    ...compareCalls(context),
    ...movedFileCalls(context),
    ...windowStateCalls(),
    ...runCalls(context),
    ...locateCalls(context),
    ...sweepCalls(context, read),
    ...trainingCalls(context, (draft) => read('previewLock', draft, latest('previewLock'))),
  } satisfies Partial<Handlers>

  return {
    emit,
    calls: { openFile: calls.openFile, listSessions: context.sessions.list },
    on: (name, listener) => void hosts.on(name, listener),
    attach(port, host) {
      const gone = new AbortController()
      const handlers = checked({ ...calls, ...fileCalls(context, host) })
      const window = createPeer<Listener<Events>>(port, handlers, gone.signal)
      windows.add(window)
      return () => {
        windows.delete(window)
        gone.abort()
      }
    },
    async close() {
      // The jobs go first, since a training saves its checkpoint as it stops.
      await context.jobs.cancel(() => true)
      await Promise.all([context.engine.stop(), reader.stop()])
    },
  }
}

/** No handler sees an argument that its schema has not passed. */
function checked(handlers: Handlers): Record<string, (argument: unknown) => unknown> {
  return Object.fromEntries(
    (Object.entries(callSchemas) as [CallName, z.ZodType][]).map(([name, schema]) => [
      name,
      (argument: unknown) => handlers[name](parseOrExplain(schema, argument ?? undefined, name) as never),
    ]),
  )
}
