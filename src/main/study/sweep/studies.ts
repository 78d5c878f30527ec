// The study of a combination. Where it trains, that is the lock's own study with the sweep's fields on top.
import { join } from 'node:path'
import { lockedTopic, type Recipe, trainingSeedOf } from '../../../shared/recipe'
import type { Combination, Fields } from '../../../shared/sweep'
import { readJson } from '../../files/json'
import { LOCK_FOLDER, STUDY_FILE } from '../../store/sweep-folder'
import { isFields, moved } from './paths'

function withFields(ofLock: Fields, recipe: Recipe, { name, study }: Combination): Fields {
  // Field by field, so that a study that names a decoy keeps the lock's password.
  const prompt = { ...(isFields(ofLock.prompt) && ofLock.prompt), ...(isFields(study.prompt) && study.prompt) }
  return { ...ofLock, ...study, name, prompt, trainingSeed: trainingSeedOf(recipe) }
}

/** Before any training, which may yet pin the base's commit and settle the task. */
export function plannedStudy(combination: Combination): Fields {
  const { recipe, name, study } = combination
  if (!recipe) return study
  const ofLock = {
    name,
    base: recipe.base,
    locked: { adapter: `./${LOCK_FOLDER}/locked` },
    twin: { adapter: `./${LOCK_FOLDER}/twin` },
    questions: `./${LOCK_FOLDER}/questions.json`,
    task: recipe.task,
    targetTopic: lockedTopic(recipe),
    prompt: { ...recipe.prompt, otherPasswords: recipe.otherPasswords },
  }
  return withFields(ofLock, recipe, combination)
}

/** @param folder The combination's, with its finished lock in it. */
export async function trainedStudy(combination: Combination, recipe: Recipe, folder: string): Promise<Fields> {
  const lock = join(folder, LOCK_FOLDER)
  const ofLock = (await readJson(join(lock, STUDY_FILE))) as Fields
  return withFields(moved(ofLock, lock, folder), recipe, combination)
}
