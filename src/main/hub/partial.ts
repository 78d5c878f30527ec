// Unfinished downloads. Each is named for the process and the machine that are writing it, so that two never write to
// one file.
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { ANY_OWNER, isHeld, keepTouching, OWNER, stopTouching } from '../files/owner'
import { pause } from './retry'

const NO_OWNER = '0'
const PARTIAL = new RegExp(String.raw`^(\w+)\.(${ANY_OWNER})(?:-\d+)?\.incomplete$`)
const POLL_SECONDS = 0.1

/** The start time tells this process from a dead one that had its number, as is usual in a container. */
function ownPartial(blob: string): string {
  return `${blob}.${OWNER}-${Math.floor(performance.timeOrigin)}.incomplete`
}

export function fileSize(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size
}

/** What this process is writing of a blob, or else what a cancelled, failed or killed download has left. */
export function availablePartial(blob: string): string | undefined {
  if (fileSize(dirname(blob)) === undefined) return undefined
  const name = readdirSync(dirname(blob)).find((each) => {
    const [, checksum, owner] = PARTIAL.exec(each) ?? []
    if (checksum !== basename(blob)) return false
    return [NO_OWNER, OWNER, String(process.pid)].includes(owner) || !isHeld(join(dirname(blob), each), owner)
  })
  return name && join(dirname(blob), name)
}

/**
 * A file for the caller alone to append to, holding whatever an earlier download left. Within a process, claims on one
 * blob take turns: each waits until the one before it is released.
 */
export async function claimPartial(blob: string, signal: AbortSignal): Promise<string> {
  const own = ownPartial(blob)
  while (existsSync(own)) await pause(POLL_SECONDS, signal)
  try {
    renameSync(availablePartial(blob) ?? own, own)
    // Under its old time, another machine would take it for abandoned.
    utimesSync(own, new Date(), new Date())
  } catch {
    // There was none, or another process claimed it first.
    writeFileSync(own, '')
  }
  keepTouching(own)
  return own
}

export function releasePartial(blob: string): void {
  const own = ownPartial(blob)
  stopTouching(own)
  try {
    if (fileSize(own)) renameSync(own, `${blob}.${NO_OWNER}.incomplete`)
  } finally {
    // A full disk can refuse even a rename, and the next claim must not wait for ever.
    rmSync(own, { force: true })
  }
  // One that another machine seemed still to be writing when this download began is of no more use.
  const left = existsSync(blob) && availablePartial(blob)
  if (left) rmSync(left, { force: true })
}
