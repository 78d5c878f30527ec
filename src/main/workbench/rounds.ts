// Gathers clients' requests into rounds, which an engine process decodes one at a time.
import { setTimeout } from 'node:timers/promises'
import { type CompletionEvent, type CompletionRequest, SERVING_LIMITS } from '../../shared/completions'
import { Cancelled } from '../../shared/errors'

/** A round starts once no request has come for this long, or after this many such waits. */
const GATHER = { ms: 15, times: 10 }

export interface Asking {
  request: CompletionRequest
  /** The size of its body. */
  bytes: number
  /** Aborted when its client goes away. */
  signal: AbortSignal
  onEvent(event: CompletionEvent): void
}

/** `parts` has each request's own signal, and `signal` is aborted once none of them is awaited. */
export type Decoder = (
  requests: CompletionRequest[],
  options: { signal: AbortSignal; parts: AbortSignal[]; onPiece(event: CompletionEvent): void },
) => Promise<void>

interface Entry extends Asking {
  resolve(): void
  reject(error: unknown): void
}

/** How many of the first requests make a round. */
function roundSize(waiting: Entry[]): number {
  let texts = 0
  let bytes = 0
  const past = waiting.findIndex((entry) => {
    texts += entry.request.prompts.length * entry.request.copies
    bytes += entry.bytes
    return texts > SERVING_LIMITS.texts || bytes > SERVING_LIMITS.bytes
  })
  return past < 0 ? waiting.length : Math.max(1, past)
}

async function runRound(decoder: Decoder, round: Entry[]): Promise<void> {
  const unanswered = new Set(round)
  const controller = new AbortController()
  for (const entry of round) {
    entry.signal.addEventListener('abort', () => {
      if (unanswered.delete(entry) && unanswered.size === 0) controller.abort(new Cancelled())
    })
  }
  function onPiece(event: CompletionEvent): void {
    const entry = round[event.request]
    if (!unanswered.has(entry)) return
    entry.onEvent(event)
    if ('delta' in event) return
    unanswered.delete(entry)
    entry.resolve()
  }
  let failure: unknown = new Error('The request was left unanswered.')
  try {
    const requests = round.map(({ request }) => request)
    await decoder(requests, { signal: controller.signal, parts: round.map(({ signal }) => signal), onPiece })
  } catch (error) {
    failure = error
  }
  for (const entry of unanswered) entry.reject(failure)
  unanswered.clear()
}

/** What it returns settles after a request's last event, or when its client has gone. */
export function createRounds(decoder: Decoder): (asking: Asking) => Promise<void> {
  let waiting: Entry[] = []
  let busy = false

  async function drain(): Promise<void> {
    busy = true
    while (waiting.length > 0) {
      for (let time = 0, seen = 0; time < GATHER.times && seen !== waiting.length; time++) {
        seen = waiting.length
        await setTimeout(GATHER.ms)
      }
      if (waiting.length > 0) await runRound(decoder, waiting.splice(0, roundSize(waiting)))
    }
    busy = false
  }

  return (asking) =>
    new Promise((resolve, reject) => {
      if (asking.signal.aborted) return reject(new Cancelled())
      const entry = { ...asking, resolve, reject }
      asking.signal.addEventListener('abort', () => {
        waiting = waiting.filter((other) => other !== entry)
        reject(new Cancelled())
      })
      waiting.push(entry)
      if (!busy) void drain()
    })
}
