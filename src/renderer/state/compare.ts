// What the Compare screen is asked to compare.
import type { Compared } from '../../shared/comparison'
import { goTo, useSessions } from './sessions'

/** Kept while another screen is shown. */
let latest: Compared = { sessionIds: [], paths: [] }

useSessions.subscribe(({ place }) => {
  if (place.kind === 'compare') latest = place.compared
})

export function useCompared(): Compared {
  return useSessions(({ place }) => (place.kind === 'compare' ? place.compared : latest))
}

/** Shows the Compare screen, with any changes to what it last compared. */
export function showCompare(changes: Partial<Compared> = {}): void {
  goTo({ kind: 'compare', compared: { ...latest, ...changes } })
}

/** Shows the Compare screen on a sweep's folder alone. */
export function compareFolder(folder: string): void {
  showCompare({ sessionIds: [], paths: [folder] })
}
