// A run's status in a session's folder: all of its record but the results.
import { readdirSync, statSync } from 'node:fs'
import { uptime } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { runRecordSchema, type RunRecord } from '../../shared/session'
import type { PlacedStudy } from '../../shared/study'
import { isHeld, isOnThisMachine, keepTouching, OWNER, stopTouching } from '../files/owner'
import { storedJson, storeJson } from '../files/stored'
import { SESSION_FORMAT } from './migrations'
import { countParts, readResults } from './run-parts'

const statusSchema = runRecordSchema.omit({ run: true, trials: true }).extend({
  pid: z.int().min(1).describe('The process that made the run'),
  owner: z.string().optional().describe('The same, with its machine. Earlier versions did not write it'),
  parts: z.int().max(1e6).describe('How many there were when this was written, so that a lost one is noticed'),
})
type Status = z.infer<typeof statusSchema>

const STATUS_NAME = /^([\da-f-]{36})\.json$/

export function writeStatus(folder: string, { run, trials, ...record }: RunRecord): void {
  const status: Status = { ...record, pid: process.pid, owner: OWNER, parts: countParts(folder, record.id) }
  const path = join(folder, `${record.id}.json`)
  stopTouching(path)
  storeJson(path, { format: SESSION_FORMAT, ...status })
  if (record.status === 'running') keepTouching(path)
}

/**
 * Oldest first.
 * @param placed The session's study, which lets a damaged status be made again. Without it, such a run is left out.
 */
export function readStatuses(folder: string, placed?: PlacedStudy): Status[] {
  return readdirSync(folder)
    .flatMap((name) => STATUS_NAME.exec(name)?.[1] ?? [])
    .flatMap((id) => readStatus(folder, id) ?? (placed ? rebuiltStatus(folder, id, placed) : []))
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
}

/** Undefined if it is damaged. */
function readStatus(folder: string, id: string): Status | undefined {
  const path = join(folder, `${id}.json`)
  let status: Status
  try {
    status = storedJson(path, statusSchema)
  } catch {
    return undefined
  }
  return status.status === 'running' && !isBeingMade(path, status) ? { ...status, status: 'interrupted' } : status
}

function rebuiltStatus(folder: string, id: string, placed: PlacedStudy): Status {
  const { run } = readResults(folder, id, 0)
  return {
    id,
    createdAt: run?.startedAt ?? statSync(join(folder, `${id}.json`)).mtime.toISOString(),
    status: run?.finished ? 'finished' : 'interrupted',
    placed: { study: run?.study ?? placed.study, folder: placed.folder },
    lost: [`The note of how this run ended is lost, but not its results: ${id}.json is damaged.`],
    pid: process.pid,
    parts: 0,
  }
}

/** Process ids are used again, so a run from before the process or the machine started cannot be that process's. */
function isBeingMade(path: string, { pid, owner = String(pid), createdAt }: Status): boolean {
  if (!isOnThisMachine(owner)) return isHeld(path, owner)
  const secondsUp = pid === process.pid ? process.uptime() : uptime()
  return Date.parse(createdAt) >= Date.now() - 1000 * secondsUp && isHeld(path, String(pid))
}
