// One process at a time in a folder, whichever machine it is on. Each leaves a file in its own name and then looks for
// others, so that no two go ahead together, and none ever has to take another's file away.
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { unwritable } from './output'
import { ANY_OWNER, isHeld, keepTouching, OWNER, stopTouching } from './owner'

const CLAIM = new RegExp(String.raw`^\.claim-(${ANY_OWNER})(?:\.(\w+))?$`)
const LONGEST_BACK_OFF_MS = 200

export function isClaim(name: string): boolean {
  return CLAIM.test(name)
}

function claimsIn(folder: string): { path: string; owner: string; job?: string }[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, owner, job] = CLAIM.exec(name) ?? []
    return owner ? { path: join(folder, name), owner, job } : []
  })
}

export function isClaimed(folder: string): boolean {
  return claimsIn(folder).some(({ path, owner }) => isHeld(path, owner))
}

/**
 * Returns what gives the folder up again, or null if it is in use.
 * @param job A scheduler's name for this process, by which `dropClaimOf` finds its claim.
 */
export async function claim(folder: string, job?: string): Promise<(() => void) | null> {
  const own = join(folder, `.claim-${OWNER}${job ? `.${job}` : ''}`)
  function release(): void {
    stopTouching(own)
    rmSync(own, { force: true })
  }
  try {
    while (!isClaimed(folder)) {
      writeFileSync(own, '')
      const others = claimsIn(folder).filter(({ path }) => path !== own)
      if (!others.some(({ path, owner }) => isHeld(path, owner))) {
        for (const { path } of others) rmSync(path, { force: true })
        keepTouching(own)
        return release
      }
      release()
      await sleep(Math.random() * LONGEST_BACK_OFF_MS)
    }
  } catch (error) {
    throw unwritable(folder, error)
  }
  return null
}

/** For a job that its scheduler says has ended, which is known sooner than its silence would show. */
export function dropClaimOf(folder: string, job: string): void {
  for (const each of claimsIn(folder)) if (each.job === job) rmSync(each.path, { force: true })
}
