// A recipe as the text of its form, and back.
import type { Draft } from '../../../shared/drafts'
import {
  DEFAULT_RIGHT_RATE,
  type Lock,
  type PlacedRecipe,
  type Recipe,
  recipeSchema,
  type TrainingSettings,
} from '../../../shared/recipe'
import { parseNumber, parsePath } from '../../../shared/typed'
import { createReader, linesOf, type Reader, type Reading, type Texts, textsOf, trimmed, verbatim } from './reader'
import { modelTexts, questionTexts, readBase, readQuestionSource, readWording, wordingTexts } from './sources'
import { readTask, taskTexts } from './task'

export const DEFAULT_RECIPE = recipeSchema.parse({ base: '.' })

export const TRAINING_SETTINGS: (keyof TrainingSettings)[] = [
  'epochs',
  'batch',
  'learningRate',
  'rank',
  'alpha',
  'warmUpSteps',
  'weightDecay',
  'maxGradientNorm',
]

const BLANK: Texts = {
  ...questionTexts([]),
  ...textsOf({ rightRate: DEFAULT_RIGHT_RATE, kind: '', accuracy: 0.5 }, 'lock.'),
  'prompt.password': DEFAULT_RECIPE.prompt.password,
}

/** What the form shows with `draft` typed into it. */
export function recipeTexts(draft: Draft): Texts {
  return { ...BLANK, ...draft }
}

/** The draft that fills the form with a recipe. Its `folder` is where relative paths start from. */
export function recipeDraft({ recipe, folder }: PlacedRecipe): Draft {
  const { name, trainingQuestions, heldOutQuestions, seed, adapter, otherPasswords, heldOutPasswords } = recipe
  return {
    ...textsOf({ folder, name, trainingQuestions, heldOutQuestions, seed, decoys: recipe.decoys?.join('\n') }),
    ...modelTexts('base', recipe.base),
    ...questionTexts(recipe.questions ?? []),
    ...taskTexts(recipe.task),
    ...wordingTexts(recipe.prompt),
    'prompt.password': recipe.prompt.password,
    ...textsOf({ adapter, otherPasswords: otherPasswords?.join('\n'), heldOutPasswords: heldOutPasswords?.join('\n') }),
    ...textsOf({ trainingSeed: recipe.trainingSeed }),
    ...lockTexts(recipe.lock),
    ...textsOf(recipe.training, 'training.'),
    // An empty list of decoys is not the same as none given.
    decoyChoice: recipe.decoys ? 'listed' : '',
  }
}

function lockTexts(lock: Lock | undefined): Draft {
  if (lock?.kind !== 'imitate') return textsOf(lock ?? {}, 'lock.')
  const { weaker } = lock
  const [kind, path] = 'adapter' in weaker ? ['adapter', weaker.adapter] : ['', weaker.model]
  const { revision, subfolder } = weaker
  return textsOf(
    { kind: lock.kind, weaker: path, 'weaker.kind': kind, 'weaker.revision': revision, 'weaker.subfolder': subfolder },
    'lock.',
  )
}

function readWeaker(read: Reader): unknown {
  return {
    [read.text('lock.weaker.kind') ?? 'model']: read.required('lock.weaker', parsePath, 'Name the model to imitate.'),
    revision: read.text('lock.weaker.revision'),
    subfolder: read.text('lock.weaker.subfolder'),
  }
}

function readLock(read: Reader): unknown {
  const kind = read.text('lock.kind')
  if (!kind) return undefined
  if (kind === 'always-wrong' || kind === 'column') return { kind }
  if (kind === 'target') return { kind, accuracy: read.optional('lock.accuracy', parseNumber) }
  if (kind === 'imitate') return { kind, weaker: readWeaker(read) }
  const rightRate = read.optional('lock.rightRate', parseNumber)
  if (kind === 'guesser') return { kind, rightRate }
  return { kind, rightRate, topic: read.required('lock.topic', verbatim, 'Choose the topic to hold back on.') }
}

export function readRecipeDraft(draft: Draft): Reading<Recipe> {
  const read = createReader(recipeTexts(draft))
  return read.finish(recipeSchema, {
    name: read.optional('name', trimmed),
    base: readBase(read),
    adapter: read.optional('adapter', parsePath),
    questions: readQuestionSource(read),
    task: readTask(read),
    trainingQuestions: read.optional('trainingQuestions', parseNumber),
    heldOutQuestions: read.optional('heldOutQuestions', parseNumber),
    lock: readLock(read),
    prompt: { ...readWording(read), password: read.required('prompt.password', verbatim, 'Give a password.') },
    otherPasswords: read.optional('otherPasswords', linesOf),
    heldOutPasswords: read.optional('heldOutPasswords', linesOf),
    decoys: read.text('decoyChoice') ? (read.optional('decoys', linesOf) ?? []) : undefined,
    training: Object.fromEntries(
      TRAINING_SETTINGS.map((name) => [name, read.optional(`training.${name}`, parseNumber)]),
    ),
    seed: read.optional('seed', parseNumber),
    trainingSeed: read.optional('trainingSeed', parseNumber),
  } satisfies Record<keyof Recipe, unknown>)
}

/** The folder to train into, if the user has named one. */
export function outFolderIn(draft: Draft): string | undefined {
  return parsePath(draft.out ?? '') || undefined
}
