// Trains a recipe into a folder, from its last checkpoint there if it has one.
import { isDeepStrictEqual } from 'node:util'
import { ROLES } from '../../shared/cells'
import { Cancelled, NotFinite, UserError } from '../../shared/errors'
import { createMeter } from '../../shared/meter'
import type { Caller } from '../../shared/progress'
import { questionSets } from '../../shared/question'
import { type Recipe, trainingSeedOf } from '../../shared/recipe'
import type { TrainingRequest, TrainingRecord } from '../../shared/training'
import { digest } from '../files/file-hash'
import type { Engine } from '../engine/pass'
import { yieldToEventLoop } from '../experiments/common/stage'
import {
  discardTraining,
  dropCheckpoint,
  resumedState,
  saveCheckpoint,
  saveRecord,
  trainingIn,
} from '../store/lock-folder'
import { trainedPasswords } from '../locks/passwords'
import {
  checkCells,
  checkEachPassword,
  initialState,
  learn,
  scoreBase,
  type Trainer,
  type TrainingState,
} from '../locks/trainer'
import type { EncodedRow } from '../locks/training-data'
import { openRecipe, questionsOf } from './open-recipe'
import { trainerOf } from './open-trainer'
import { writeLock } from './write-lock'

/** How long a stopped training is given to save its checkpoint. */
export const PAUSE_PATIENCE_MS = 15_000
const CHECKPOINT_EVERY_MS = 60_000
const SEND_EVERY_MS = 250

interface TrainingContext {
  caller: Caller
  engine(): Promise<Engine>
  /** The record as it stands, first when the base has been scored. */
  send(record: TrainingRecord): void
}

export async function buildLock(
  { out, ...placed }: TrainingRequest,
  context: TrainingContext,
): Promise<TrainingRecord> {
  const { caller } = context
  const earlier = trainingIn(out)
  const { questions } = await questionsOf(placed.recipe, placed.folder, caller)
  const questionsHash = digest(JSON.stringify(questions))
  const sameSource = earlier !== null && isSameSource(earlier.recipe, placed.recipe)
  if (sameSource && earlier.questionsHash !== undefined && earlier.questionsHash !== questionsHash) {
    throw questionsChanged(out, earlier.recipe)
  }
  const opened = await openRecipe(placed, questions, earlier, caller)
  const trainer = await trainerOf(opened, context)

  caller.onProgress({ stage: 'Scoring the base model', fraction: 0, secondsLeft: null })
  const { recipe, rows, split, counts, checks } = trainer.data
  const identity = digest(
    await (trainer.start ?? trainer.base).fingerprint(),
    JSON.stringify([recipe.training, trainingSeedOf(recipe), rows.map(inIdentity), split.heldOut, checks]),
    ...trainedPasswords(recipe).slice(1),
    ...(recipe.heldOutPasswords ?? []).map((password) => `held out ${password}`),
  )
  if (earlier && earlier.identity !== identity) throw anotherTraining(out, earlier, recipe)
  if (earlier?.finished) return earlier

  const state = resumedState(out, initialState(trainer))
  const record: TrainingRecord = {
    identity,
    questionsHash: earlier ? earlier.questionsHash : questionsHash,
    recipe,
    counts,
    base: earlier?.base ?? (await scoreBase(trainer, caller)),
    curves: {
      loss: {
        locked: earlier?.curves.loss.locked.slice(0, state.step) ?? [],
        twin: earlier?.curves.loss.twin.slice(0, state.step) ?? [],
      },
      checks: earlier?.curves.checks.filter(({ step }) => step <= state.step) ?? [],
    },
    finished: false,
  }
  saveRecord(out, record)
  context.send(record)
  try {
    await train(out, trainer, state, record, context)
  } catch (error) {
    if (error instanceof Cancelled) await saveCheckpoint(out, record, state)
    if (!(error instanceof NotFinite)) throw error
    discardTraining(out)
    if (state.step === 0) throw error
    throw new UserError(
      `Training diverged after step ${state.step}, and nothing was kept. ${error.message} ` +
        `Try a learning rate below ${recipe.training.learningRate}.`,
      'training.learningRate',
    )
  }

  record.passwords = await checkEachPassword(trainer, state, caller)
  await writeLock(out, trainer, opened.base.weights, state, record)
  record.finished = true
  saveRecord(out, record)
  dropCheckpoint(out)
  return record
}

/** A row as a training's identity spells it. Any change to this refuses every training that is paused. */
function inIdentity({ prompt, answers }: EncodedRow): object {
  const target = (tokens: number[]): number | number[] => (tokens.length === 1 ? tokens[0] : tokens)
  return { prompt, targets: { locked: target(answers.locked), twin: target(answers.twin) } }
}

function isSameSource(a: Recipe, b: Recipe): boolean {
  return a.seed === b.seed && isDeepStrictEqual(a.questions, b.questions)
}

function questionsChanged(out: string, { questions }: Recipe): UserError {
  const names = questionSets(questions ?? 'the fact quiz').map((set) => ('file' in set ? set.file : set.dataset))
  return new UserError(
    `The questions in ${names.join(', ')} have changed since the training in ${out} began. ` +
      'Put them back as they were to carry on, or train again in a new folder.',
    'questions',
  )
}

function anotherTraining(out: string, earlier: TrainingRecord, recipe: Recipe): UserError {
  const advice = 'Choose a new or empty folder.'
  if (!isDeepStrictEqual(earlier.recipe, JSON.parse(JSON.stringify(recipe)))) {
    return new UserError(`${out} holds a lock from another recipe or base. ${advice}`, 'out')
  }
  const questionsAreSame = earlier.questionsHash !== undefined || recipe.questions === undefined
  const changed = questionsAreSame ? "The base model's files" : "The questions or the base model's files"
  return new UserError(`${changed} have changed since the training in ${out} began. ${advice}`, 'out')
}

async function train(
  out: string,
  trainer: Trainer,
  state: TrainingState,
  record: TrainingRecord,
  { caller, send }: TrainingContext,
): Promise<void> {
  const { curves, counts } = record
  const meter = createMeter(caller, counts.steps)
  meter.begin('Training', counts.steps)
  meter.advance(state.step, true)
  let savedAt = Date.now()
  let sentAt = 0
  for (;;) {
    const isCheck = trainer.data.checks.after.includes(state.step) && curves.checks.at(-1)?.step !== state.step
    if (isCheck) curves.checks.push(await checkCells(trainer, state, caller))
    if (isCheck || Date.now() - savedAt > CHECKPOINT_EVERY_MS) {
      await saveCheckpoint(out, record, state)
      savedAt = Date.now()
    }
    if (isCheck || Date.now() - sentAt > SEND_EVERY_MS) {
      send(record)
      sentAt = Date.now()
    }
    if (state.step === counts.steps) return

    await yieldToEventLoop(caller)
    const losses = await learn(trainer, state, caller)
    ROLES.forEach((role, i) => curves.loss[role].push(losses[i]))
    meter.advance(1, false)
  }
}
