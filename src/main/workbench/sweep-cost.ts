// The whole cost of what a sweep has left to do.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../shared/errors'
import type { Caller } from '../../shared/progress'
import type { Combination, SweepCost, SweepPlan } from '../../shared/sweep'
import { sum } from '../stats/summaries'
import { readSettings } from '../store/settings'
import { isFinished, LOCK_FOLDER, STUDY_FILE } from '../store/sweep-folder'
import type { CombinationCost } from '../study/sweep/preview'
import { comparingWarnings } from '../study/sweep/warnings'
import type { EngineProcess } from './engine-process'

/** @param wanted By default, every combination that has not finished. */
export async function sweepCost(
  { out, plan, wanted }: { out: string; plan: SweepPlan; wanted?: Combination[] },
  call: EngineProcess['call'],
  caller: Caller,
): Promise<SweepCost> {
  const unfinished = plan.combinations.filter(({ folder }) => !isFinished(join(out, folder)))
  const toDo = wanted ?? unfinished
  /** Those of one name differ only in a seed, and so cost the same. */
  const byName = new Map<string, CombinationCost>()
  const costs: CombinationCost[] = []
  const problems: SweepCost['problems'] = []
  for (const [i, combination] of toDo.entries()) {
    caller.onProgress({ stage: 'Checking the combinations', fraction: i / toDo.length, secondsLeft: null })
    const folder = join(out, combination.folder)
    try {
      const cost =
        byName.get(combination.name) ??
        (await call('previewCombination', { combination, folder }, { signal: caller.signal, onProgress() {} }))
      byName.set(combination.name, cost)
      const isTrained = existsSync(join(folder, LOCK_FOLDER, STUDY_FILE))
      costs.push(isTrained ? { ...cost, trainingSeconds: 0, adapterBytes: 0 } : cost)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      problems.push({ folder: combination.folder, title: combination.title, message: error.message })
    }
  }

  const seconds = costs.map((cost) => cost.trainingSeconds + cost.runSeconds)
  const downloads = new Map(
    costs.flatMap((cost) => cost.downloads).map((each) => [each.source + each.file, each.bytes]),
  )
  return {
    combinations: plan.combinations.length,
    finished: plan.combinations.length - unfinished.length,
    trainings: costs.filter((cost) => cost.trainingSeconds > 0).length,
    runs: costs.length,
    seconds: sum(seconds),
    longestSeconds: Math.max(0, ...seconds),
    memoryBytes: Math.max(0, ...costs.map((cost) => cost.memoryBytes)),
    adapterBytes: sum(costs.map((cost) => cost.adapterBytes)),
    cacheBytes: Math.min(sum(costs.map((cost) => cost.cacheBytes)), readSettings().cacheGb * 1e9),
    downloadBytes: sum([...downloads.values()]),
    warnings: [...comparingWarnings(plan), ...new Set(costs.flatMap((cost) => cost.warnings))],
    problems,
  }
}
