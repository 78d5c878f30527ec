// Owns an engine process: starts it on demand, stops what it is doing, and says why it died.
// ONNX Runtime blocks its thread and can die natively, which is why it has a process to itself.
import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { Cancelled, UserError } from '../../shared/errors'
import { createPeer, type Peer } from '../../shared/peer'
import type { Caller } from '../../shared/progress'
import type { Settings } from '../../shared/settings'
import { ENGINE_EXEC_ARGV, engineEnvironment } from '../engine/device/process-options'
import type { Child, Parent } from './engine-main'
import type { ArgumentOf, PieceOf, ResultOf, WorkName } from './engine-work'

export interface CallOptions<Piece> extends Caller {
  /** Partial results, as they come. If this throws, the work is stopped and fails with that error. */
  onPiece?(piece: Piece): void
  /** How long cancelled work has to stop before the process is killed, and its open models lost. A second unless set. */
  patienceMs?: number
  /** For work in parts: the work is told of each that is aborted, and goes on with the rest. */
  parts?: AbortSignal[]
}

export interface EngineProcess {
  /** One call at a time: take turns through a `Queue`. */
  call<Name extends WorkName>(
    name: Name,
    argument: ArgumentOf<Name>,
    options: CallOptions<PieceOf<Name>>,
  ): Promise<ResultOf<Name>>
  /** The next call starts another. */
  stop(): Promise<void>
}

interface Started {
  child: ChildProcess
  peer: Peer<Child>
  settings: Settings
}

export function createEngineProcess(settingsNow: () => Settings, onDeath?: (message: string) => void): EngineProcess {
  let started: Started | undefined
  let listener: Parent | undefined

  function start(settings: Settings): Started {
    const child = fork(join(import.meta.dirname, 'engine.js'), [JSON.stringify(settings)], {
      execArgv: ENGINE_EXEC_ARGV,
      env: { ...process.env, ...engineEnvironment(settings), ELECTRON_RUN_AS_NODE: '1' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    const parent: Parent = { emit: (name, payload) => listener?.emit(name, payload) }
    const gone = new AbortController()
    const peer = createPeer<Child>(
      // A send fails only when the child has gone, which `close` reports.
      { send: (bytes) => child.send(bytes, () => {}), onMessage: (receive) => child.on('message', receive) },
      parent,
      gone.signal,
    )
    let stderr = ''
    child.stderr?.setEncoding('utf8').on('data', (text) => (stderr = (stderr + text).slice(-4000)))
    child.on('error', (error) => (stderr = error.message))
    child.on('close', (code, signal) => {
      if (started?.child !== child) return gone.abort(new Cancelled())
      started = undefined
      // A kill comes from outside, so whatever the process last wrote is not the cause.
      const message = deathMessage(signal ?? `status ${code}`, signal === 'SIGKILL' ? '' : stderr)
      gone.abort(new UserError(message))
      onDeath?.(message)
    })
    return { child, peer, settings }
  }

  async function stop(): Promise<void> {
    if (!started) return
    const { child } = started
    started = undefined
    child.kill('SIGKILL') // All that it writes is atomic, so it has nothing to finish.
    await once(child, 'close')
  }

  async function call<Name extends WorkName>(
    name: Name,
    argument: ArgumentOf<Name>,
    { signal, onProgress, onPiece, patienceMs = 1000, parts = [] }: CallOptions<PieceOf<Name>>,
  ): Promise<ResultOf<Name>> {
    const settings = settingsNow()
    if (started && !isDeepStrictEqual(started.settings, settings)) await stop()
    if (signal.aborted) throw new Cancelled()
    const { peer } = (started ??= start(settings))

    let reason: unknown
    let kill: NodeJS.Timeout | undefined
    const interrupt = (why: unknown): void => {
      if (reason) return
      reason = why
      void peer.$callEvent('cancel')
      kill = setTimeout(stop, patienceMs)
    }
    const cancel = (): void => interrupt(new Cancelled())
    const handlers = { progress: onProgress, piece: onPiece }
    listener = {
      emit(event, payload) {
        try {
          if (!reason) handlers[event]?.(payload as never)
        } catch (error) {
          interrupt(error)
        }
      },
    }
    signal.addEventListener('abort', cancel)
    const ended = new AbortController()
    try {
      const performing = peer.perform(name, argument)
      parts.forEach((part, place) => {
        const withdraw = (): void => void peer.$callEvent('withdraw', place).catch(() => {})
        if (part.aborted) withdraw()
        else part.addEventListener('abort', withdraw, { signal: ended.signal })
      })
      const result = await performing
      if (reason) throw reason
      return result as ResultOf<Name>
    } catch (error) {
      throw reason ?? error
    } finally {
      listener = undefined
      ended.abort()
      clearTimeout(kill)
      signal.removeEventListener('abort', cancel)
    }
  }

  return { call, stop }
}

function deathMessage(ending: string, stderr: string): string {
  const cause = stderr
    .match(/^.*(error|exception|what\(\)).*$/gim)
    ?.at(-1)
    ?.trim()
  const hint = 'The machine may have run out of memory: a lower memory budget can help.'
  const resume = 'Run again to carry on from the work that was finished.'
  return `The engine process died (${ending}${cause ? `: ${cause}` : ''}). ${cause ? '' : `${hint} `}${resume}`
}
