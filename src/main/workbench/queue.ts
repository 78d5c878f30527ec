// Turns at an engine process, which does one thing at a time.
import { Cancelled } from '../../shared/errors'

/** Runs `work` when its turn comes, unless `signal` is aborted first. Urgent work goes ahead of the rest. */
export type Queue = <T>(turn: { signal: AbortSignal; urgent: boolean }, work: () => Promise<T>) => Promise<T>

export function createQueue(): Queue {
  let waiting: { urgent: boolean; begin(): void }[] = []
  let busy = false

  function next(): void {
    if (busy || waiting.length === 0) return
    const chosen = waiting.find(({ urgent }) => urgent) ?? waiting[0]
    waiting = waiting.filter((entry) => entry !== chosen)
    busy = true
    chosen.begin()
  }

  return async ({ signal, urgent }, work) => {
    if (signal.aborted) throw new Cancelled()
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        waiting = waiting.filter((other) => other !== entry)
        reject(new Cancelled())
      }
      const begin = (): void => {
        signal.removeEventListener('abort', leave)
        resolve()
      }
      const entry = { urgent, begin }
      signal.addEventListener('abort', leave, { once: true })
      waiting.push(entry)
      next()
    })
    try {
      return await work()
    } finally {
      busy = false
      next()
    }
  }
}

/** Hands out signals by name, and aborts each when the next of its name is asked for: the newest wins. */
export function createNewest(): (name: string) => AbortSignal {
  const latest = new Map<string, AbortController>()
  return (name) => {
    latest.get(name)?.abort(new Cancelled())
    const controller = new AbortController()
    latest.set(name, controller)
    return controller.signal
  }
}
