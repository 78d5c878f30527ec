// A session on disk. Each change is one file, written atomically, so a kill at any moment leaves a whole session:
//   session.json         the name, study, notes and view
//   RUN.json             a run's status
//   RUN.0.part           the run as it began, and in RUN.1.part and on, the results that arrived after
//   RUN.TIME-ID.trial    a setting tried on it
//   overlaid.run         another session's run that came with this one in a file
// Only the process that makes a run writes its status and parts, so several processes can share a session.
// Each file names its own format, since a folder that an earlier version began may gain files from this one.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { runSummary, sessionSchema, type RunRecord, type Session } from '../../shared/session'
import type { SessionChange, SessionSummary } from '../../shared/session'
import { store, storedJson, storeJson } from '../files/stored'
import { checkFormat, NewerFormat, SESSION_FORMAT } from './migrations'
import { appendPart, readResults, writeTrial } from './run-parts'
import { readStatuses, writeStatus } from './run-status'
import { readStored, seal } from './session-file'

const HEAD = 'session.json'
const OVERLAID = 'overlaid.run'
const DAMAGED_HEAD = 'session.damaged.json'
const HEAD_LOST =
  `The session's name, notes and view are lost, since ${HEAD} is damaged. ` +
  `What is left of it stays in the session's folder, as ${DAMAGED_HEAD} once the session changes.`

const headSchema = sessionSchema.omit({ id: true, runs: true, overlaid: true }).extend({ updatedAt: z.iso.datetime() })
type Head = z.infer<typeof headSchema>

export function writeSession(folder: string, { id, runs, overlaid, ...head }: Session): void {
  writeHead(folder, { ...head, updatedAt: new Date().toISOString() })
  if (overlaid) store(join(folder, OVERLAID), seal(overlaid))
  for (const record of runs) {
    if (record.run) appendPart(folder, record.id, record.run)
    record.trials.forEach((trial, order) => writeTrial(folder, record.id, trial, order))
    writeStatus(folder, record)
  }
}

/** `session` is the one that `change` has led to. */
export function writeChange(folder: string, session: Session, change: SessionChange): void {
  if (change.kind === 'fields') return writeFields(folder, session, change.fields)
  if (change.kind === 'run-added') return writeStatus(folder, change.record)
  if (change.kind === 'trial-added') return writeTrial(folder, change.runId, change.trial, Date.now())
  if (change.kind === 'run-patched') return appendPart(folder, change.runId, change.patch)
  if (change.fields.run) appendPart(folder, change.runId, change.fields.run)
  for (const record of session.runs) if (record.id === change.runId) writeStatus(folder, record)
}

/** Every field is written, so that a change that a full disk refused is saved with the next one. */
function writeFields(
  folder: string,
  { id, runs, overlaid, ...head }: Session,
  { view, ...edited }: Partial<Session>,
): void {
  const stored = readHead(folder)
  if (stored.isRebuilt && existsSync(join(folder, HEAD))) {
    store(join(folder, DAMAGED_HEAD), readFileSync(join(folder, HEAD)))
  }
  const updatedAt = Object.keys(edited).length > 0 ? new Date().toISOString() : stored.head.updatedAt
  writeHead(folder, { ...head, updatedAt })
}

export function readSummary(folder: string, id: string): SessionSummary {
  const { name, preset, placed, updatedAt } = readHead(folder).head
  const runs = readStatuses(folder, placed).map(runSummary)
  return { id, name, preset, runs, updatedAt: [updatedAt, ...runs.map((run) => run.createdAt)].sort().at(-1)! }
}

export function readSession(folder: string, id: string): Session {
  const { head, isRebuilt } = readHead(folder)
  const { updatedAt, ...fields } = head
  const overlaid = existsSync(join(folder, OVERLAID)) ? readStored<Session['overlaid']>(join(folder, OVERLAID)) : null
  const lostToAll = [
    ...(isRebuilt ? [HEAD_LOST] : []),
    ...(overlaid?.problem ? [`The run that was overlaid is lost. ${overlaid.problem}`] : []),
  ]
  const runs = readStatuses(folder, head.placed).map(({ pid, owner, parts, ...record }): RunRecord => {
    const { run, trials, lost } = readResults(folder, record.id, parts)
    const allLost = [...lostToAll, ...(record.lost ?? []), ...lost]
    return { ...record, run, trials, ...(allLost.length > 0 && { lost: allLost }) }
  })
  return { id, ...fields, runs, ...(overlaid?.value && { overlaid: overlaid.value }) }
}

/** A head that is damaged is made again from the latest run, if there is one. */
function readHead(folder: string): { head: Head; isRebuilt: boolean } {
  const path = join(folder, HEAD)
  try {
    checkFormat(storedJson(path, z.object({ format: z.int() })).format, SESSION_FORMAT, 'This session')
    return { head: storedJson(path, headSchema), isRebuilt: false }
  } catch (error) {
    const latest = error instanceof NewerFormat ? undefined : readStatuses(folder).at(-1)
    if (!latest) throw error
    const { placed, createdAt } = latest
    const name = `${placed.study.name ?? 'Session'} (recovered)`
    return { head: { name, placed, notes: '', view: {}, createdAt, updatedAt: createdAt }, isRebuilt: true }
  }
}

function writeHead(folder: string, head: Head): void {
  storeJson(join(folder, HEAD), { format: SESSION_FORMAT, ...head })
}
