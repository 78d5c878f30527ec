// Trains and runs a sweep's combinations, for the command line, a cluster's job and the window alike.
import { join } from 'node:path'
import { Cancelled, messageOf, UserError } from '../../shared/errors'
import { percent } from '../../shared/format'
import type { Caller } from '../../shared/progress'
import { applyRunChange, newRunRecord } from '../../shared/session'
import type { Combination, SweepCost, SweepPlan } from '../../shared/sweep'
import { lockFinding } from '../../shared/training'
import { claim } from '../files/claim'
import { writeOutput } from '../files/output'
import { storeJson } from '../files/stored'
import { removeAbandonedDrafts } from '../files/whole-write'
import { runFile } from '../store/run-file'
import { forgetFailure, isFinished, noteFailure, writePlan } from '../store/sweep-folder'
import { LOCK_FOLDER, RUN_FILE, STUDY_FILE } from '../store/sweep-folder'
import { PAUSE_PATIENCE_MS } from '../study/build-lock'
import { readStudy } from '../study/study-file'
import { plannedStudy, trainedStudy } from '../study/sweep/studies'
import type { EngineProcess } from './engine-process'

export interface SweepContext {
  out: string
  call: EngineProcess['call']
  caller: Caller
  /** The cluster's name for this process, if it is a job of one. */
  job?: string
  onWarning?(text: string): void
}

type Callers = Record<'training' | 'run', Caller>

/** Writes the sweep's files, and returns the combinations that can run. A sweep in which none can is refused. */
export async function layOutSweep(out: string, plan: SweepPlan, { problems }: SweepCost): Promise<Combination[]> {
  if (problems.length === plan.combinations.length) {
    throw new UserError(`No combination can run. ${problems[0].title}: ${problems[0].message}`)
  }
  writePlan(out, plan, plannedStudy)
  for (const { folder, message } of problems) await noteFailure(join(out, folder), message)
  const faulty = new Set(problems.map(({ folder }) => folder))
  return plan.combinations.filter(({ folder }) => !faulty.has(folder) && !isFinished(join(out, folder)))
}

/** One after another. A failure is noted in its combination's folder, and one that is in use elsewhere is passed over. */
export async function runCombinations(combinations: Combination[], context: SweepContext): Promise<void> {
  const { signal, onProgress } = context.caller
  const startedAt = Date.now()
  for (const [i, combination] of combinations.entries()) {
    const secondsEach = i > 0 ? (Date.now() - startedAt) / 1000 / i : null
    const callerFor = (from: number, to: number): Caller => ({
      signal,
      onProgress({ stage, fraction }) {
        // Files are counted by themselves, before the work's own count begins.
        const isOpening = /^(Downloading|Reading) /.test(stage)
        const done = i + from + (isOpening ? 0 : fraction * (to - from))
        const doing = stage.startsWith('Downloading')
          ? `${stage} (${percent(fraction)})`
          : isOpening
            ? 'Reading the models'
            : stage
        onProgress({
          stage: `${i + 1} of ${combinations.length}, ${combination.folder}: ${doing}`,
          fraction: done / combinations.length,
          secondsLeft: secondsEach && secondsEach * (combinations.length - done),
        })
      },
    })
    const trainingShare = combination.recipe ? 0.5 : 0
    await attempt(combination, context, { training: callerFor(0, trainingShare), run: callerFor(trainingShare, 1) })
  }
}

async function attempt(combination: Combination, context: SweepContext, callers: Callers): Promise<void> {
  const { out, caller, job, onWarning } = context
  const folder = join(out, combination.folder)
  let release: (() => void) | null = null
  try {
    release = await claim(folder, job)
    if (!release || isFinished(folder)) return
    forgetFailure(folder)
    removeAbandonedDrafts(folder)
    await trainAndRun(combination, context, callers)
  } catch (error) {
    // A signal from a scheduler reaches the engine too, whose death is then no failure.
    if (caller.signal.aborted || error instanceof Cancelled) throw new Cancelled()
    onWarning?.(`${combination.title} failed. ${messageOf(error)}`)
    await noteFailure(folder, messageOf(error))
  } finally {
    release?.()
  }
}

async function trainAndRun(
  combination: Combination,
  { out, call, onWarning }: SweepContext,
  callers: Callers,
): Promise<void> {
  const folder = join(out, combination.folder)
  const { recipe, title } = combination
  if (recipe) {
    const order = { recipe, folder, out: join(folder, LOCK_FOLDER) }
    const { locked, text } = lockFinding(
      await call('buildLock', order, { ...callers.training, patienceMs: PAUSE_PATIENCE_MS }),
    )
    if (!locked) onWarning?.(`${title}: ${text}`)
    storeJson(join(folder, STUDY_FILE), await trainedStudy(combination, recipe, folder))
  }
  const placed = await readStudy(join(folder, STUDY_FILE))
  let record = newRunRecord(placed)
  await call(
    'runStudy',
    { placed, runId: record.id },
    { ...callers.run, onPiece: (change) => (record = applyRunChange(record, change)) },
  )
  await writeOutput(join(folder, RUN_FILE), runFile(record.run!, []), callers.run.signal)
}
