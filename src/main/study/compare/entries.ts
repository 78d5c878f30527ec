// Finds the runs in files, sweeps' folders and sessions, and keeps of each only what a comparison needs.
import { existsSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { MOST_RUNS } from '../../../shared/comparison'
import { parseOrExplain, UserError } from '../../../shared/errors'
import { SESSION_EXTENSION, type Session } from '../../../shared/session'
import type { Fields } from '../../../shared/sweep'
import { parseJson, unreadable } from '../../files/json'
import { resolvePath } from '../../files/paths'
import { migrateRun } from '../../store/migrations'
import { isRunFile } from '../../store/run-file'
import { isSealed, parseSessionFile } from '../../store/session-file'
import { RECIPE_FILE, RUN_FILE, STUDY_FILE } from '../../store/sweep-folder'
import { readWhole } from '../open-file'
import { briefRunSchema, type BriefRun } from './brief-run'
import { judgementsOf, readingsOf, type Judgement, type Reading } from './readings'
import { trainingOf } from './recipes'
import { modelsKey, setupOf, type Setup } from './setup'

export interface Entry extends Pick<BriefRun, 'study' | 'startedAt' | 'rules' | 'chance' | 'model'> {
  source: string
  setup: Setup
  models: string
  /** How its models were trained, where that is known. */
  training?: Fields
  readings: Reading[]
  judgements: Judgement[]
}

/** A run, or a sentence that says why one does not count. */
export type Found = Entry | string

function entryOf(run: BriefRun, source: string, training?: Fields): Found {
  if (!run.finished) return `${source} did not finish, or has lost results.`
  const { study, startedAt, rules, chance, model } = run
  const results = { readings: readingsOf(run), judgements: judgementsOf(run) }
  const origin = { setup: setupOf(run), models: modelsKey(run), training }
  return { source, study, startedAt, rules, chance, model, ...origin, ...results }
}

/** Every run counts, since seeds are often run one after another in one session. */
export function foundInSession({ runs }: Pick<Session, 'runs'>, source: string): Found[] {
  if (runs.length === 0) return [`${source} holds no run.`]
  return runs.map(({ run }, i) => {
    const name = runs.length > 1 ? `${source}, run ${i + 1}` : source
    return run ? entryOf(run, name) : `${name} has no results.`
  })
}

/** For a `catch`: what cannot be read is left out, and stops no other run. */
export function leftOutFor(error: unknown): Found[] {
  if (error instanceof UserError) return [error.message]
  throw error
}

async function foundInFile(source: string, path: string): Promise<Found[]> {
  const bytes = await readWhole(path)
  if (isSealed(bytes) || path.endsWith(`.${SESSION_EXTENSION}`)) {
    return foundInSession(parseSessionFile(bytes, source), source)
  }
  const json = parseJson(bytes, source)
  if (!isRunFile(json)) return [`${source} is not a run or a session.`]
  const run = parseOrExplain(briefRunSchema, migrateRun(json, source), `${source} is damaged`)
  return [entryOf(run, source, await trainingOf(path, run.study.task.kind))]
}

/** A file to read, under the name that the user knows it by, or a sentence that says why there is none. */
type Listed = { source: string; path: string } | string

function listedIn(source: string, folder: string): Listed[] {
  if (existsSync(join(folder, RUN_FILE))) return [{ source: join(source, RUN_FILE), path: join(folder, RUN_FILE) }]
  const isBegun = [STUDY_FILE, RECIPE_FILE].some((name) => existsSync(join(folder, name)))
  return isBegun ? [`${source} has no ${RUN_FILE} yet.`] : []
}

async function listedAt(source: string, from: string): Promise<Listed[]> {
  const path = resolvePath(source, from)
  try {
    if (!(await stat(path)).isDirectory()) return [{ source, path }]
    const own = listedIn(source, path)
    if (existsSync(join(path, RUN_FILE))) return own
    const names = (await readdir(path)).sort(new Intl.Collator('en', { numeric: true }).compare)
    const inner = names.flatMap((name) => listedIn(join(source, name), join(path, name)))
    return [inner, own].find(({ length }) => length > 0) ?? [`${source} holds no ${RUN_FILE}, and no folder that does.`]
  } catch (error) {
    throw unreadable(source, error)
  }
}

export function checkRunCount(count: number): void {
  if (count > MOST_RUNS) throw new UserError(`These are ${count} runs, and at most ${MOST_RUNS} can be compared.`)
}

/** A path that does not exist is taken for a slip, and refused. One file is in memory at a time. */
export async function foundAt(sources: string[], from: string): Promise<Found[]> {
  const listed = (await Promise.all(sources.map((source) => listedAt(source, from)))).flat()
  checkRunCount(listed.filter((file) => typeof file !== 'string').length)
  const found: Found[] = []
  for (const file of listed) {
    found.push(...(typeof file === 'string' ? [file] : await foundInFile(file.source, file.path).catch(leftOutFor)))
  }
  return found
}
