// A run does not record how its models were trained, but in a sweep's folder the recipe lies beside it.
import { basename, dirname, join } from 'node:path'
import { defaultLock, recipeSchema } from '../../../shared/recipe'
import type { Fields } from '../../../shared/sweep'
import type { TaskKind } from '../../../shared/task'
import { readJson } from '../../files/json'
import { RECIPE_FILE, RUN_FILE } from '../../store/sweep-folder'

/** The fields that the run does not show and that are not seeds, with `training`'s each by itself. */
export async function trainingOf(runFile: string, task: TaskKind): Promise<Fields | undefined> {
  if (basename(runFile) !== RUN_FILE) return undefined
  const recipe = recipeSchema.safeParse(await readJson(join(dirname(runFile), RECIPE_FILE)).catch(() => null)).data
  if (!recipe) return undefined
  const { lock = defaultLock(task), adapter, trainingQuestions, decoys, training } = recipe
  // Paths differ from one sweep's folder to another's.
  const withoutFolders = (key: string, value: unknown): unknown =>
    typeof value === 'string' && ['model', 'adapter'].includes(key) ? basename(value) : value
  return JSON.parse(JSON.stringify({ lock, adapter, trainingQuestions, decoys, ...training }, withoutFolders))
}
