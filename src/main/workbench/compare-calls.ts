// Comparing sessions and sweeps. None of it touches a model.
import { setImmediate } from 'node:timers/promises'
import type { SessionSummary } from '../../shared/session'
import { compareRuns } from '../study/compare'
import { foundAt, foundInSession, leftOutFor, type Found } from '../study/compare/entries'
import type { Handlers, WorkbenchContext } from './context'

export function compareCalls({ sessions, folder }: WorkbenchContext): Pick<Handlers, 'compareRuns'> {
  async function foundIn({ id, name }: SessionSummary): Promise<Found[]> {
    // A session is read in one go, so other calls get their turn between two.
    await setImmediate()
    return foundInSession(sessions.get(id), `Session “${name}”`)
  }
  return {
    async compareRuns({ sessionIds, paths }) {
      const found = await foundAt(paths, folder)
      for (const session of sessions.list().filter(({ id }) => sessionIds.includes(id))) {
        found.push(...(await foundIn(session).catch(leftOutFor)))
      }
      return compareRuns(found)
    },
  }
}
