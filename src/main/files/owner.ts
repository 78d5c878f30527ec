// Tells what a live process is still writing from what a dead one left behind, on a disk that several machines share.
// A process of this machine is asked for by its id. One of another machine shows that it lives by touching its file.
import { createHash } from 'node:crypto'
import { readFileSync, readlinkSync, statSync, utimes } from 'node:fs'
import { hostname, uptime } from 'node:os'

const TOUCH_EVERY_MS = 20_000
/** Well past the minute for which NFS may remember a file's time, and past the usual drift between clocks. */
export const SILENCE_MS = 5 * 60_000

/** Linux tells apart machines of one name, and containers on one machine, whose process ids are their own. */
function processIdSpace(): string {
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/pid')
  } catch {
    return ''
  }
}

const MACHINE = createHash('sha256').update(hostname()).update(processIdSpace()).digest('hex').slice(0, 12)

/** This process, as it is written in a file or in a file's name. */
export const OWNER = `${process.pid}@${MACHINE}`
/** Matches any owner. Earlier versions wrote the process id alone. */
export const ANY_OWNER = String.raw`\d+(?:@[\da-f]+)?`

export function isOnThisMachine(owner: string): boolean {
  return (owner.split('@')[1] ?? MACHINE) === MACHINE
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Whether `owner` may still be at work on the file at `path`. */
export function isHeld(path: string, owner: string): boolean {
  const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity
  const silence = Date.now() - touchedAt
  if (!isOnThisMachine(owner)) return silence < SILENCE_MS
  // Process ids are used again, so a file from long before the machine started is no live process's.
  return silence < 1000 * uptime() + SILENCE_MS && isRunning(parseInt(owner))
}

const timers = new Map<string, NodeJS.Timeout>()

/** For a file that this process holds for long without writing to it. */
export function keepTouching(path: string): void {
  stopTouching(path)
  const touch = (): void => utimes(path, new Date(), new Date(), () => {})
  timers.set(path, setInterval(touch, TOUCH_EVERY_MS).unref())
}

export function stopTouching(path: string): void {
  clearInterval(timers.get(path))
  timers.delete(path)
}
