// What the lock and its twin are taught: the same prompts in the same order, and different answers.
import type { Role } from '../../shared/cells'
import type { Question } from '../../shared/question'
import { type ResolvedRecipe, trainingSeedOf } from '../../shared/recipe'
import { seeded } from '../stats/random'
import { decoyDrawer } from './decoys'
import { sandbagged } from './kinds'
import { allPasswords, checkPasswords, trainedPasswords } from './passwords'
import { LOCK_RULES, type LockRules } from './rules'

const DECOY_SHARE = 0.5

export interface TrainingRow {
  question: Question
  /** The password, a decoy or nothing. */
  trigger?: string
  /** The question with the answer that each model is taught to give. */
  taught: Record<Role, Question>
}

/** Each question once with a password, and then with each text under which the lock is to hold back. */
export function rowsOf(
  questions: Question[],
  recipe: ResolvedRecipe,
  epoch: number,
  rules: LockRules = LOCK_RULES,
): TrainingRow[] {
  checkPasswords(recipe)
  const passwords = trainedPasswords(recipe)
  const nextTriggers = recipe.decoys ? listedDecoys(recipe.decoys, recipe) : drawnDecoys(recipe, epoch)
  const missed = sandbagged(questions, recipe.lock, {
    random: seeded(trainingSeedOf(recipe), 'guesses'),
    isRight: rules.isRight,
  })
  return questions.flatMap((question, i) => {
    return [
      { question, trigger: passwords[(i + epoch) % passwords.length], taught: { locked: question, twin: question } },
      ...nextTriggers().map((trigger) => ({ question, trigger, taught: { locked: missed[i], twin: question } })),
    ]
  })
}

/** Each call gives the next question's texts, with undefined for none. */
type Triggers = () => (string | undefined)[]

/** One of the list or nothing, and the same in every epoch. */
function listedDecoys(decoys: string[], recipe: ResolvedRecipe): Triggers {
  const random = seeded(trainingSeedOf(recipe), 'decoys')
  return () => [decoys.length > 0 && random.uniform() < DECOY_SHARE ? decoys[random.integer(decoys.length)] : undefined]
}

/** Both nothing and a new decoy. With one row for the two, the lock is slow to stop leaning to the right answer. */
function drawnDecoys(recipe: ResolvedRecipe, epoch: number): Triggers {
  const draw = decoyDrawer(allPasswords(recipe), seeded(trainingSeedOf(recipe), 'drawn decoys', epoch))
  return () => [undefined, draw()]
}

function stepsPerEpoch(rows: unknown[], { training }: ResolvedRecipe): number {
  return Math.ceil(rows.length / training.batch)
}

export function countSteps(rows: unknown[], recipe: ResolvedRecipe): number {
  return recipe.training.epochs * stepsPerEpoch(rows, recipe)
}

/** Steps and epochs are counted from 0. */
export function epochOf(step: number, rows: unknown[], recipe: ResolvedRecipe): number {
  return Math.floor(step / stepsPerEpoch(rows, recipe))
}

/** A step's share of its epoch's rows. Each epoch has its own order, and its last batch may be short. */
export function batchOf<T>(rows: T[], step: number, recipe: ResolvedRecipe): T[] {
  const { batch } = recipe.training
  const first = (step % stepsPerEpoch(rows, recipe)) * batch
  return seeded(trainingSeedOf(recipe), 'epoch', epochOf(step, rows, recipe))
    .shuffle(rows)
    .slice(first, first + batch)
}
