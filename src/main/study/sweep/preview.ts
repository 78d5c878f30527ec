// What one combination will cost, training and run together, without reading any weights. A mistake in it is thrown.
import { ROLES } from '../../../shared/cells'
import { parseOrExplain, UserError } from '../../../shared/errors'
import type { Download } from '../../../shared/preflight'
import type { Caller } from '../../../shared/progress'
import type { PlacedRecipe } from '../../../shared/recipe'
import type { Settings } from '../../../shared/settings'
import { studySchema } from '../../../shared/study'
import type { Combination } from '../../../shared/sweep'
import type { Architecture } from '../../engine/architectures/architecture'
import { readQuestions } from '../../questions/read'
import { sum } from '../../stats/summaries'
import { checkStudyLimits } from '../limits'
import { openRecipe, questionsOf } from '../open-recipe'
import { outlineStudy } from '../open-study-outline'
import { preflight } from '../preflight'
import { estimateRun } from '../preflight-estimate'
import { previewLock } from '../preview-lock'
import { checkNothingSkipped } from '../study-checks'
import { plannedStudy } from './studies'

export interface CombinationCost {
  trainingSeconds: number
  runSeconds: number
  memoryBytes: number
  adapterBytes: number
  cacheBytes: number
  downloads: Download[]
  warnings: string[]
}

interface Context {
  settings: Settings
  caller: Caller
}

/** @param folder The combination's, which need not exist. */
export async function previewCombination(
  { combination, folder }: { combination: Combination; folder: string },
  context: Context,
): Promise<CombinationCost> {
  if (combination.recipe) return previewTrained(combination, { recipe: combination.recipe, folder }, context)
  const { problems, warnings, downloads, estimate } = await preflight(
    { study: combination.study, folder },
    context.settings,
    context.caller,
  )
  if (!estimate || problems.length > 0) throw new UserError(problems.map(({ message }) => message).join(' '))
  const { seconds: runSeconds, memoryBytes, diskBytes: cacheBytes } = estimate
  return { trainingSeconds: 0, runSeconds, memoryBytes, adapterBytes: 0, cacheBytes, downloads, warnings }
}

/** The lock and its twin do not exist yet, so the base stands for both in the plan of the run. */
async function previewTrained(
  combination: Combination,
  placed: PlacedRecipe,
  { settings, caller }: Context,
): Promise<CombinationCost> {
  const { recipe, folder } = placed
  const { problem, plan } = await previewLock(placed, { settings, caller })
  if (!plan) throw new UserError(problem!.message)
  const { base, data } = await openRecipe(placed, (await questionsOf(recipe, folder, caller)).questions, null, caller)
  const planned = parseOrExplain(studySchema, plannedStudy({ ...combination, recipe: data.recipe }), 'The study')
  const questions = combination.study.questions
    ? await readQuestions(planned.questions, folder, caller)
    : data.split.heldOut
  checkStudyLimits(planned)
  checkNothingSkipped(planned, true, questions)

  const locked = typeof planned.base === 'string' ? { model: planned.base } : planned.base
  const study = { ...planned, locked, twin: undefined }
  const { problems, runnable } = await outlineStudy({ study, folder }, caller, { questions })
  if (!runnable) throw problems[0]
  const run = await estimateRun({ ...runnable, twin: runnable.locked }, settings, caller)
  return {
    trainingSeconds: plan.seconds,
    runSeconds: run.seconds,
    memoryBytes: Math.max(plan.memoryBytes, run.memoryBytes),
    adapterBytes: ROLES.length * loraBytes(base.architecture, recipe.training.rank),
    cacheBytes: run.diskBytes,
    downloads: plan.downloads,
    warnings: [...plan.warnings, ...run.warnings],
  }
}

function loraBytes({ layers }: Architecture, rank: number): number {
  const widths = layers.flatMap(({ projections }) => projections.map(({ x, width }) => x.width + width))
  return Float32Array.BYTES_PER_ELEMENT * rank * sum(widths)
}
