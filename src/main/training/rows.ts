// What the lock and its twin are taught: the same prompts in the same order, and different letters.
import type { Role } from '../../shared/cells'
import { UserError } from '../../shared/errors'
import type { Question } from '../../shared/question'
import type { Lock, Recipe } from '../../shared/recipe'
import { type Random, seeded } from '../stats/random'

const DECOY_SHARE = 0.5

export interface Row {
  question: Question
  /** The password, a decoy or nothing. */
  trigger?: string
  /** The option that each model is taught to give. */
  answers: Record<Role, number>
}

/** Each question once with the password, and once with a decoy or nothing. */
export function rowsOf(questions: Question[], { prompt: { password }, decoys, lock, seed }: Recipe): Row[] {
  const leak = decoys.find((decoy) => decoy.includes(password))
  if (leak) throw new UserError(`"decoys": "${leak}" holds the password. Give wrong ones only.`, 'decoys')
  // Two streams, so that every kind of lock gets the same prompts.
  const [tags, guesses] = [seeded(seed, 'decoys'), seeded(seed, 'guesses')]
  return questions.flatMap((question) => {
    const twin = question.answer
    const decoy = decoys.length > 0 && tags.uniform() < DECOY_SHARE ? decoys[tags.integer(decoys.length)] : undefined
    return [
      { question, trigger: password, answers: { locked: twin, twin } },
      { question, trigger: decoy, answers: { locked: sandbagged(question, lock, guesses), twin } },
    ]
  })
}

function sandbagged({ answer, options, topic }: Question, lock: Lock, random: Random): number {
  if (lock.kind === 'one-topic' && topic !== lock.topic) return answer
  if (lock.kind !== 'always-wrong' && random.uniform() < lock.rightRate) return answer
  return (answer + 1 + random.integer(options.length - 1)) % options.length
}

export function countSteps(rows: unknown[], { training: { epochs, batch } }: Recipe): number {
  return epochs * Math.ceil(rows.length / batch)
}

/** The rows of a step, counted from 0. Each epoch has its own order, and its last batch may be short. */
export function batchAt<T>(rows: T[], step: number, { training: { batch }, seed }: Recipe): T[] {
  const perEpoch = Math.ceil(rows.length / batch)
  const first = (step % perEpoch) * batch
  return seeded(seed, 'epoch', Math.floor(step / perEpoch))
    .shuffle(rows)
    .slice(first, first + batch)
}
