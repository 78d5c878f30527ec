// The `vary` of a sweep: each entry is an axis, and a combination takes one choice from every axis.
import { isDeepStrictEqual } from 'node:util'
import { fieldError } from '../../../shared/errors'
import { withCommas } from '../../../shared/format'
import { recipeSchema } from '../../../shared/recipe'
import { promptSchema, studySchema } from '../../../shared/study'
import { type Fields, lockStudyFieldsSchema, MAX_COMBINATIONS } from '../../../shared/sweep'
import { createNumberer, labelOf } from './labels'
import { isFields } from './paths'

export interface Setting {
  /** Which file of a combination the field is in. */
  of: 'recipe' | 'study'
  field: string
  value: unknown
}

export interface Choice {
  settings: Setting[]
  isSeed: boolean
  /** Empty where its axis has no other choice, and is not a seed. */
  label: string
}

const SEEDS = ['seed', 'trainingSeed']
const TRAINED = /^(locked|twin)(\.|$)/

/** The first axis changes slowest. */
export function choicesOf(vary: Record<string, unknown[]>, trains: boolean): Choice[][] {
  const count = Object.values(vary).reduce((product, values) => product * values.length, 1)
  if (count > MAX_COMBINATIONS) {
    throw fieldError(
      'vary',
      `makes ${withCommas(count)} combinations, and the limit is ${withCommas(MAX_COMBINATIONS)}.`,
    )
  }
  const axes = Object.entries(vary).map(([key, values]) => axisOf(key, values, trains))
  checkDistinct(axes.flatMap(([first]) => first.settings))
  return axes.reduce<Choice[][]>((all, axis) => all.flatMap((some) => axis.map((choice) => [...some, choice])), [[]])
}

function axisOf(key: string, values: unknown[], trains: boolean): Choice[] {
  const targets = key.split(',').map((name) => targetOf(name.trim(), trains))
  const fields = targets.map(({ field }) => field)
  const labelsModels = !trains && fields.includes('trainingSeed')
  if (labelsModels && values.length > 1 && fields.every((field) => SEEDS.includes(field))) {
    throw fieldError(
      `vary.${key}`,
      'a study trains nothing, so every training seed would run the same models. Give a "recipe", or vary "seed".',
    )
  }
  // Adapters that are listed each with its training seed are seeds of one study.
  const isSeed = fields.every((field) => SEEDS.includes(field) || (labelsModels && TRAINED.test(field)))
  const named = isSeed ? fields.findIndex((field) => SEEDS.includes(field)) : 0
  const unique = createNumberer((label, count) => `${label} (${count})`)
  return values.map((value, i) => {
    if (values.findIndex((other) => isDeepStrictEqual(other, value)) < i) {
      throw fieldError(`vary.${key}`, `lists ${JSON.stringify(value)} twice.`)
    }
    const together = targets.length === 1 ? [value] : value
    if (!Array.isArray(together) || together.length !== targets.length) {
      throw fieldError(`vary.${key}`, `each of its values must be a list of ${targets.length}, one for each field.`)
    }
    const settings = targets.map((target, j) => ({ ...target, value: wholeValue(target.field, together[j]) }))
    const { of, field, value: shown } = settings[named]
    const label = (isSeed && trains && of === 'study' ? 'study ' : '') + labelOf(field, shown)
    return { settings, isSeed, label: isSeed || values.length > 1 ? unique(label) : '' }
  })
}

function targetOf(name: string, trains: boolean): Omit<Setting, 'value'> {
  const field = name.replace(/^study\./, '')
  if (!/^[a-zA-Z]+(\.[a-zA-Z]+)*$/.test(field)) throw fieldError('vary', `"${name}" is not the name of a field.`)
  if (field === 'name') throw fieldError('vary', 'cannot vary "name". Each combination is named after its values.')
  const of = trains && field === name ? 'recipe' : 'study'
  const meant = meantBy(field, of)
  if (meant) throw fieldError('vary', `a ${of} has no "${field}". ${meant}`)
  return { of, field }
}

/** For a field that exists, but somewhere else. Any other unknown one is named when its file is checked. */
function meantBy(field: string, of: Setting['of']): string | undefined {
  const [first] = field.split('.')
  const isIn = ({ shape }: { shape: object }): boolean => Object.hasOwn(shape, first)
  if (isIn(of === 'recipe' ? recipeSchema : studySchema)) return undefined
  if (isIn(promptSchema)) return `Write "prompt.${field}".`
  if (of === 'study') return isIn(recipeSchema) ? 'It is a field of a recipe.' : undefined
  if (isIn(recipeSchema.shape.training.unwrap())) return `Write "training.${field}".`
  return isIn(lockStudyFieldsSchema) ? `Write "study.${field}".` : undefined
}

/** A lock or a task may be given by its kind alone. */
function wholeValue(field: string, value: unknown): unknown {
  return ['lock', 'task'].includes(field) && typeof value === 'string' ? { kind: value } : value
}

function checkDistinct(settings: Setting[]): void {
  const twice = settings.find((a, i) => settings.slice(0, i).some((b) => a.of === b.of && a.field === b.field))
  if (twice) throw fieldError('vary', `names "${twice.field}" twice.`)
}

/** A copy of `fields` with `value` at the end of `path`. */
export function withValue(fields: unknown, [key, ...rest]: string[], value: unknown): Fields {
  const own = isFields(fields) ? fields : {}
  return { ...own, [key]: rest.length > 0 ? withValue(own[key], rest, value) : value }
}
