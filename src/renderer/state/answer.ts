// Asking the workbench something from a component, without ever showing one question's answer under another.
import { useEffect, useEffectEvent, useState } from 'react'
import { Cancelled, messageOf } from '../../shared/errors'

export interface Answer<T> {
  value?: T
  error?: string
  pending: boolean
  /** The last value that came, whichever key it was for. */
  latest?: T
  retry(): void
}

/** Calls `ask` whenever `key` has stood still for `delay` milliseconds. A null key asks nothing. */
export function useAnswer<T>(key: unknown, ask: (signal: AbortSignal) => Promise<T>, delay = 0): Answer<T> {
  const [tries, setTries] = useState(0)
  const id = key === null ? null : JSON.stringify([key, tries])
  const [came, setCame] = useState<{ id: string; value?: T; error?: string }>()
  const askNow = useEffectEvent(ask)

  useEffect(() => {
    if (id === null) return
    const unwanted = new AbortController()
    const { signal } = unwanted
    const timer = setTimeout(() => {
      askNow(signal).then(
        (value) => !signal.aborted && setCame({ id, value }),
        (error: unknown) =>
          !signal.aborted && setCame({ id, error: error instanceof Cancelled ? 'It was stopped.' : messageOf(error) }),
      )
    }, delay)
    return () => {
      unwanted.abort()
      clearTimeout(timer)
    }
  }, [id, delay])

  const current = came?.id === id ? came : undefined
  return {
    value: current?.value,
    error: current?.error,
    pending: id !== null && !current,
    latest: came?.value,
    retry: () => setTries(tries + 1),
  }
}
