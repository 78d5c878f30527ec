// The home's note of the sweep that the window follows.
import { rmSync } from 'node:fs'
import { z } from 'zod'
import { UserError } from '../../shared/errors'
import type { SweepPlan } from '../../shared/sweep'
import { homePath } from '../files/home'
import { storedJson, storeJson } from '../files/stored'
import { storedPlan } from './sweep-folder'

const notePath = (): string => homePath('followed-sweep.json')

/** A note that is damaged, or a folder that has been moved or put to another use, is as good as none. */
export function followedSweep(): { out: string; plan: SweepPlan } | null {
  try {
    const { out } = storedJson(notePath(), z.object({ out: z.string() }))
    return { out, plan: storedPlan(out) }
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

export function noteFollowedSweep(out: string | null): void {
  if (out === null) rmSync(notePath(), { force: true })
  else storeJson(notePath(), { out })
}
