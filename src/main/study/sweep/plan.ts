// Reads a sweep, and works out the recipe and the study of each combination. Nothing is written, and no model is read.
import { dirname, join } from 'node:path'
import { fieldError, parseOrExplain, UserError } from '../../../shared/errors'
import { type Recipe, recipeSchema } from '../../../shared/recipe'
import { studySchema } from '../../../shared/study'
import { lockStudyFieldsSchema, sweepSchema } from '../../../shared/sweep'
import type { Combination, Fields, SweepPlan, SweepSource } from '../../../shared/sweep'
import { readJson } from '../../files/json'
import { resolvePath } from '../../files/paths'
import { readRecipe } from '../open-recipe'
import { readStudy } from '../study-file'
import { PRESET_NAMES } from '../presets'
import { type Choice, choicesOf, type Setting, withValue } from './axes'
import { createNumberer, slugOf } from './labels'
import { isFields, moved } from './paths'

/** Fields, with the folder that their relative paths start from. */
interface Placed {
  fields: Fields
  folder: string
}

/** @param out The sweep's folder, which need not exist. */
export async function planSweep(source: SweepSource, out: string): Promise<SweepPlan> {
  const { written, folder, where } = await readSource(source)
  const sweep = parseOrExplain(sweepSchema, written, where)
  const trains = sweep.recipe !== undefined
  if (!trains && sweep.study === undefined) throw new UserError(`${where}: give a "recipe" or a "study" to vary.`)
  if (trains && typeof sweep.study === 'string') {
    throw fieldError('study', 'beside a recipe, it holds fields for the study of each lock, and cannot be a file.')
  }
  const all = choicesOf(sweep.vary, trains)
  const templates = {
    recipe: await templateOf('recipe', sweep.recipe ?? {}, folder),
    study: await templateOf('study', sweep.study ?? {}, folder),
  }
  const own = templates[trains ? 'recipe' : 'study'].fields.name
  const sweepName = sweep.name ?? (typeof own === 'string' ? own : 'Sweep')
  const uniqueFolder = createNumberer((name, count) => `${name}_${count}`)

  function combinationOf(choices: Choice[]): Combination {
    const labels = (isSeed: boolean): string =>
      choices.flatMap((choice) => (choice.isSeed === isSeed && choice.label) || []).join(', ')
    const name = [sweepName, labels(false)].filter(Boolean).join(': ')
    const title = [name, labels(true)].filter(Boolean).join(', ')
    // The last part keeps a combination from being taken for one of the sweep's own folders.
    const within = uniqueFolder([slugOf(labels(false)), slugOf(labels(true)) || 'run'].filter(Boolean).join('_'))

    function filled(of: Setting['of']): Fields {
      const to = join(out, within)
      return choices
        .flatMap(({ settings }) => settings.filter((setting) => setting.of === of))
        .sort((a, b) => a.field.split('.').length - b.field.split('.').length)
        .reduce(
          (fields, { field, value }) => withValue(fields, field.split('.'), moved(value, folder, to, field)),
          moved(templates[of].fields, templates[of].folder, to),
        )
    }
    const study = filled('study')
    if (!trains) return { folder: within, name, title, study: parseOrExplain(studySchema, { ...study, name }, title) }
    const recipe = checkedRecipe({ ...filled('recipe'), name }, `The recipe of ${title}`, sweep.vary)
    checkLockStudyFields(study, `The study of ${title}`)
    return { folder: within, name, title, recipe, study }
  }
  return { name: sweepName, combinations: all.map(combinationOf) }
}

async function readSource(source: SweepSource): Promise<{ written: unknown; folder: string; where: string }> {
  if (!('file' in source)) return { written: source.sweep, folder: source.folder, where: 'The sweep' }
  const file = resolvePath(source.file, process.cwd())
  const written = await readJson(file)
  if (isFields(written) && 'base' in written) {
    throw new UserError(
      `${file} is a recipe or a study. A sweep names one, as in {"recipe": "recipe.json", "vary": {"trainingSeed": [1, 2, 3]}}.`,
    )
  }
  return { written, folder: dirname(file), where: file }
}

async function templateOf(of: Setting['of'], given: string | Fields, folder: string): Promise<Placed> {
  if (typeof given !== 'string') return { fields: given, folder }
  const source = PRESET_NAMES.includes(given) ? given : resolvePath(given, folder)
  const placed = await (of === 'recipe' ? readRecipe(source) : readStudy(source))
  return { fields: 'recipe' in placed ? placed.recipe : placed.study, folder: placed.folder }
}

function checkedRecipe(fields: Fields, where: string, vary: Fields): Recipe {
  try {
    return parseOrExplain(recipeSchema, fields, where)
  } catch (error) {
    if (!(error instanceof UserError && 'lock.kind' in vary && error.field?.match(/^lock\.(?!kind)/))) throw error
    throw new UserError(`${error.message}. "lock.kind" keeps the other fields of the recipe's lock, so vary "lock".`)
  }
}

function checkLockStudyFields(fields: Fields, where: string): void {
  const trained = Object.keys(fields).find((key) => key in studySchema.shape && !(key in lockStudyFieldsSchema.shape))
  if (trained) throw new UserError(`${where}: "${trained}" comes from the recipe, and cannot be given.`)
  parseOrExplain(lockStudyFieldsSchema, fields, where)
}
