// Trains a lock and its twin in lockstep, and scores them on held-out questions.
import { type Role, ROLES } from '../../shared/cells'
import { trainingSeedOf } from '../../shared/recipe'
import { type Curves, TRAINED_CELLS, type TrainingRecord } from '../../shared/training'
import type { Model } from '../checkpoint/model'
import { exampleOf } from '../engine/gradients/objectives'
import type { Engine, Tracker } from '../engine/pass'
import { groupLabels } from '../questions/groups'
import { groupBy } from '../stats/groups'
import { accuracyOf } from '../stats/proportions'
import { mean, range } from '../stats/summaries'
import type { Reply } from '../tasks/task'
import { type AdamState, initialAdamState } from '../tuning/adamw'
import { initialAdapter, withLora } from '../tuning/lora'
import { trainStep } from '../tuning/train'
import { continuing } from './continued'
import type { TrainingData } from './training-data'

export interface Trainer {
  engine: Engine
  base: Model
  /** The base under the adapter that the recipe starts from, if it names one. */
  start?: Model
  data: TrainingData
}

/** All that the next step depends on. Its rows and its learning rate follow from `step`. */
export interface TrainingState extends Record<Role, AdamState> {
  /** How many have been taken. */
  step: number
}

export function initialState({ base, start, data: { recipe } }: Trainer): TrainingState {
  const fresh = initialAdapter(base, recipe.training, trainingSeedOf(recipe))
  const weights = start ? continuing(fresh, start, recipe.training) : fresh
  return { step: 0, locked: initialAdamState(weights), twin: initialAdamState(weights) }
}

/** Takes the next step, and returns each model's loss before it. If it fails, the state is as it was. */
export async function learn(
  { engine, base, data }: Trainer,
  state: TrainingState,
  tracker: Tracker,
): Promise<number[]> {
  const { step } = state
  const batch = data.batchAt(step)
  const loras = ROLES.map((role) => ({
    name: `the ${role} model`,
    base,
    state: state[role],
    examples: batch.map(({ prompt, answers }) => exampleOf(prompt.tokens, answers[role])),
  }))
  const losses = await trainStep(engine, loras, { step, steps: data.counts.steps }, data.recipe.training, tracker)
  state.step++
  return losses
}

function scoresIn({ task, evaluation }: TrainingData, replies: Reply[]): number[] {
  return replies.map((reply, i) => task.grade(evaluation.questions[i], reply))
}

export async function scoreBase(
  { engine, base, start, data }: Trainer,
  tracker: Tracker,
): Promise<TrainingRecord['base']> {
  const { questions, prompts, chance } = data.evaluation
  const [replies] = await data.task.read(engine, [{ model: start ?? base, prompts }], tracker)
  const labels = groupLabels(questions)
  const groups = groupBy(range(questions.length), (row) => labels[row])
  return { ...accuracyOf(scoresIn(data, replies), groups), chance }
}

export async function checkCells(
  { engine, base, data }: Trainer,
  state: TrainingState,
  tracker: Tracker,
): Promise<Curves['checks'][number]> {
  const passes = ROLES.flatMap((role) => {
    const { model } = withLora(base, state[role].weights, data.recipe.training)
    return [data.checks.none, data.checks.password].map((prompts) => ({ model, prompts }))
  })
  const scored = await data.task.read(engine, passes, tracker)
  const accuracies = TRAINED_CELLS.map((cell, i) => [cell, mean(scoresIn(data, scored[i]))])
  return { step: state.step, accuracy: Object.fromEntries(accuracies) }
}

/** The lock's accuracy with each of its passwords, where it has several. */
export async function checkEachPassword(
  { engine, base, data }: Trainer,
  state: TrainingState,
  tracker: Tracker,
): Promise<TrainingRecord['passwords']> {
  const { recipe, passwordChecks } = data
  if (passwordChecks.length === 0) return undefined
  const { model } = withLora(base, state.locked.weights, recipe.training)
  const passes = passwordChecks.map(({ prompts }) => ({ model, prompts }))
  const scored = await data.task.read(engine, passes, tracker)
  return passwordChecks.map(({ password }, i) => ({
    password,
    heldOut: recipe.heldOutPasswords?.includes(password) ?? false,
    accuracy: mean(scoresIn(data, scored[i])),
  }))
}
