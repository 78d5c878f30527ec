// A sweep on disk. Its plan comes first, and marks the folder as a sweep's own:
//   combinations.json          the plan
//   COMBINATION/recipe.json    if it trains, with what it trains in lock/
//   COMBINATION/study.json
//   COMBINATION/run.json       once it has finished
//   COMBINATION/failure.txt    why it last failed
// Only the process that has claimed a combination trains or runs it, so any number of them can share a sweep.
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { UserError } from '../../shared/errors'
import { sweepPlanSchema } from '../../shared/sweep'
import type { Combination, CombinationStatus, Fields, SweepPlan, SweepStatus } from '../../shared/sweep'
import { isClaim, isClaimed } from '../files/claim'
import { keepIfPossible } from '../files/home'
import { storedJson, storeJson } from '../files/stored'
import { isDraft } from '../files/whole-write'
import { checkFormat } from './migrations'

export const RECIPE_FILE = 'recipe.json'
export const STUDY_FILE = 'study.json'
export const RUN_FILE = 'run.json'
export const LOCK_FOLDER = 'lock'
const FAILURE_FILE = 'failure.txt'
const PLAN_FILE = 'combinations.json'
const SWEEP_FORMAT = 1

/** The sweep that the folder holds, or null if it is new or empty. Any other folder is refused. */
export function planIn(out: string): SweepPlan | null {
  if (!existsSync(out)) return null
  if (!statSync(out).isDirectory()) throw new UserError(`${out} is not a folder.`, 'out')
  if (readdirSync(out).every((name) => isDraft(name) || isClaim(name) || name === '.DS_Store')) return null
  const path = join(out, PLAN_FILE)
  if (!existsSync(path)) throw new UserError(`${out} already holds other files. Choose a new or empty folder.`, 'out')
  checkFormat(storedJson(path, z.object({ format: z.int() })).format, SWEEP_FORMAT, 'This sweep')
  return storedJson(path, sweepPlanSchema)
}

export function storedPlan(out: string): SweepPlan {
  const plan = existsSync(join(out, PLAN_FILE)) && planIn(out)
  if (!plan) throw new UserError(`${out} is not a sweep's folder, which would hold ${PLAN_FILE}.`)
  return plan
}

const isSame = (a: unknown, b: unknown): boolean =>
  isDeepStrictEqual(JSON.parse(JSON.stringify([a])), JSON.parse(JSON.stringify([b])))

function differenceOf(of: 'recipe' | 'study', ...both: Combination[]): string {
  const [earlier, now] = both.map((combination): Fields => combination[of] ?? {})
  const field = Object.keys({ ...earlier, ...now }).find((key) => !isSame(earlier[key], now[key]))
  return `${of} than the sweep now gives it ("${field}" differs)`
}

/** A sweep may grow, and what has no results yet may change. Results never stay under a plan that did not make them. */
export function checkPlan(out: string, plan: SweepPlan): void {
  const planned = new Map(plan.combinations.map((combination) => [combination.folder, combination]))
  for (const earlier of planIn(out)?.combinations ?? []) {
    const folder = join(out, earlier.folder)
    const now = planned.get(earlier.folder)
    const hasSameRecipe = now !== undefined && isSame(now.recipe, earlier.recipe)
    if (!existsSync(folder) || (hasSameRecipe && isSame(now.study, earlier.study))) continue
    if (isClaimed(folder)) throw new UserError(`${folder} is running as the sweep was before. Stop it first.`, 'out')
    const holds = (name: string): boolean => existsSync(join(folder, name))
    if (!holds(RUN_FILE) && (hasSameRecipe || !holds(LOCK_FOLDER))) continue
    const fault = now
      ? `was made with another ${hasSameRecipe ? differenceOf('study', earlier, now) : differenceOf('recipe', earlier, now)}`
      : 'holds a combination that the sweep no longer has'
    const stale = hasSameRecipe ? join(folder, RUN_FILE) : folder
    throw new UserError(`${folder} ${fault}. Put the sweep back, choose a new folder, or move ${stale} away.`, 'out')
  }
}

/** @param studyOf The study that a combination has until it is trained. */
export function writePlan(out: string, plan: SweepPlan, studyOf: (combination: Combination) => Fields): void {
  checkPlan(out, plan)
  const planned = new Set(plan.combinations.map(({ folder }) => folder))
  const dropped = planIn(out)?.combinations.filter(({ folder }) => !planned.has(folder)) ?? []
  storeJson(join(out, PLAN_FILE), { format: SWEEP_FORMAT, ...plan })
  for (const { folder } of dropped) removeUnstarted(join(out, folder))
  for (const combination of plan.combinations) {
    const folder = join(out, combination.folder)
    if (isFinished(folder) || isClaimed(folder)) continue
    if (combination.recipe) storeJson(join(folder, RECIPE_FILE), combination.recipe)
    storeJson(join(folder, STUDY_FILE), studyOf(combination))
  }
}

function removeUnstarted(folder: string): void {
  for (const name of [RECIPE_FILE, STUDY_FILE, FAILURE_FILE]) rmSync(join(folder, name), { force: true })
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
}

export function isFinished(folder: string): boolean {
  return existsSync(join(folder, RUN_FILE))
}

/** The failure may be that the folder cannot be written, which must stop no other combination. */
export function noteFailure(folder: string, message: string): Promise<void> {
  return keepIfPossible(join(folder, FAILURE_FILE), `${message}\n`)
}

export function forgetFailure(folder: string): void {
  rmSync(join(folder, FAILURE_FILE), { force: true })
}

function stateOf(folder: string): Pick<CombinationStatus, 'state' | 'failure'> {
  if (isFinished(folder)) return { state: 'finished' }
  if (isClaimed(folder)) return { state: 'running' }
  try {
    return { state: 'failed', failure: readFileSync(join(folder, FAILURE_FILE), 'utf8').trim() }
  } catch {
    return { state: 'waiting' }
  }
}

export function sweepStatus(out: string, { name, combinations }: SweepPlan): SweepStatus {
  return {
    name,
    out,
    combinations: combinations.map(({ folder, title }) => ({ folder, title, ...stateOf(join(out, folder)) })),
  }
}
