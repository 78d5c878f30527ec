// The window's sweeps: the one that it follows, and those that it made in the home.
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { z } from 'zod'
import { UserError } from '../../shared/errors'
import type { SweepPlan } from '../../shared/sweep'
import { homePath } from '../files/home'
import { storedJson, storeJson } from '../files/stored'
import { storedPlan } from './sweep-folder'

const notePath = (): string => homePath('followed-sweep.json')

interface StoredSweep {
  out: string
  plan: SweepPlan
}

/** A note that is damaged, or a folder that has been moved or put to another use, is as good as none. */
function sweepAt(find: () => string): StoredSweep | null {
  try {
    const out = find()
    return { out, plan: storedPlan(out) }
  } catch (error) {
    if (error instanceof UserError) return null
    throw error
  }
}

export function followedSweep(): StoredSweep | null {
  return sweepAt(() => storedJson(notePath(), z.object({ out: z.string() })).out)
}

/** The latest first, since each is named by its time. */
export function sweepsInHome(): StoredSweep[] {
  const names = existsSync(homePath('sweeps')) ? readdirSync(homePath('sweeps')).sort().reverse() : []
  return names.flatMap((name) => sweepAt(() => homePath('sweeps', name)) ?? [])
}

export function noteFollowedSweep(out: string | null): void {
  if (out === null) rmSync(notePath(), { force: true })
  else storeJson(notePath(), { out })
}
