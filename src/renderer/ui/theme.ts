// The palette that matches the system's appearance.
import { useSyncExternalStore } from 'react'
import { DARK, LIGHT, type Palette } from './palette'

const dark = matchMedia('(prefers-color-scheme: dark)')

function subscribe(listener: () => void): () => void {
  dark.addEventListener('change', listener)
  return () => dark.removeEventListener('change', listener)
}

export function usePalette(): Palette {
  return useSyncExternalStore(subscribe, () => (dark.matches ? DARK : LIGHT))
}
