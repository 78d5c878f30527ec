// Downloads a sweep's models once, for jobs that would otherwise each fetch their own copy, or could reach no hub.
import { join } from 'node:path'
import type { Caller } from '../../../shared/progress'
import { type FineTuneSource, studySchema } from '../../../shared/study'
import type { Combination } from '../../../shared/sweep'
import { locate } from '../../checkpoint/locate'
import { MODEL_ROLES, modelIn } from '../model-folders'

function modelsOf({ recipe, study: fields }: Combination): FineTuneSource[] {
  if (!recipe) {
    const study = studySchema.parse(fields)
    const isBaseUnused = 'model' in study.locked && study.twin !== undefined && 'model' in study.twin
    return MODEL_ROLES.flatMap((role) => (role === 'base' && isBaseUnused ? [] : (modelIn(study, role) ?? [])))
  }
  const { base, adapter, lock } = recipe
  return [
    typeof base === 'string' ? { model: base } : base,
    ...(adapter ? [{ adapter }] : []),
    ...(lock?.kind === 'imitate' ? [lock.weaker] : []),
  ]
}

export async function fetchModels(combinations: Combination[], out: string, caller: Caller): Promise<void> {
  const seen = new Set<string>()
  for (const combination of combinations) {
    for (const model of modelsOf(combination)) {
      if (seen.has(JSON.stringify(model))) continue
      seen.add(JSON.stringify(model))
      await (await locate(model, join(out, combination.folder), caller)).fetchWeights(caller)
    }
  }
}
