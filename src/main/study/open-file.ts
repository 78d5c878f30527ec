// Opens a session file, a run file or a study file, each as a session that is not yet stored.
import { randomUUID } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { basename, dirname, extname } from 'node:path'
import { MAX_UPLOAD_BYTES } from '../../shared/client'
import { parseOrExplain, UserError } from '../../shared/errors'
import { SESSION_EXTENSION, type RunRecord, type Session } from '../../shared/session'
import { studySchema, type PlacedStudy } from '../../shared/study'
import { parseJson, unreadable } from '../files/json'
import { isRunFile, parseRunFile } from '../store/run-file'
import { isSealed, parseSessionFile } from '../store/session-file'

export type NewSession = Omit<Session, 'id' | 'createdAt'>

export function newSession(placed: PlacedStudy, name = placed.study.name ?? 'Untitled session'): NewSession {
  return { name, placed, notes: '', view: {}, runs: [] }
}

/**
 * The relative paths in a run or a study start from the folder of `path`.
 * @param uploaded The file's bytes, where they came without a path that can be read.
 */
export async function openFile(path: string, uploaded?: Uint8Array): Promise<NewSession> {
  const bytes = uploaded ?? (await readWhole(path))
  const source = basename(path)
  if (isSealed(bytes) || extname(path) === `.${SESSION_EXTENSION}`) return parseSessionFile(bytes, source)

  const json = parseJson(bytes, source)
  const folder = dirname(path)
  if (!isRunFile(json)) {
    const study = parseOrExplain(studySchema, json, `${source} is not a session, a run or a study`)
    return newSession({ study, folder }, study.name ?? basename(path, extname(path)))
  }

  const { run, trials } = parseRunFile(json, source)
  const placed = { study: run.study, folder }
  const status = run.finished ? 'finished' : 'cancelled'
  const record: RunRecord = { id: randomUUID(), createdAt: run.startedAt, status, placed, run, trials }
  return { ...newSession(placed), runs: [record] }
}

export async function readWhole(path: string): Promise<Uint8Array> {
  try {
    if ((await stat(path)).size <= MAX_UPLOAD_BYTES) return await readFile(path)
  } catch (error) {
    throw unreadable(path, error)
  }
  throw new UserError(`${path} is past the limit of ${MAX_UPLOAD_BYTES / 1e6} MB for a session or a run.`)
}
