// What is known of a training: before it starts, as it goes, and in the training.json that it leaves.
import { z } from 'zod'
import { ROLES } from './cells'
import { percent, withRange } from './format'
import { accuracySchema } from './measures'
import type { Download, Problem } from './preflight'
import { recipeSchema } from './recipe'

export const TRAINED_CELLS = ['locked/none', 'locked/password', 'twin/none', 'twin/password'] as const

const curvesSchema = z.object({
  /** One value for each step taken. */
  loss: z.record(z.enum(ROLES), z.array(z.number())),
  /** On a fixed sample of the held-out questions, after so many steps. */
  checks: z.array(z.object({ step: z.int(), accuracy: z.record(z.enum(TRAINED_CELLS), z.number()) })),
})
export type Curves = z.infer<typeof curvesSchema>

export const trainingRecordSchema = z.object({
  /** A hash of all that the weights depend on. Only the same one may resume. */
  identity: z.string(),
  recipe: recipeSchema,
  counts: z.object({ training: z.int(), heldOut: z.int(), checked: z.int(), steps: z.int() }),
  /** The untouched base, with no password, on the held-out questions that the lock is to hide. */
  base: accuracySchema.extend({ chance: z.number() }),
  curves: curvesSchema,
  finished: z.boolean(),
})
export type TrainingRecord = z.infer<typeof trainingRecordSchema>

/** A recipe, the folder that its relative paths start from, and the folder to train it into. */
export const orderSchema = z.object({ recipe: recipeSchema, folder: z.string(), out: z.string().min(1) })
export type Order = z.infer<typeof orderSchema>

export interface Training {
  order: Order
  record: TrainingRecord
}

/** What can be said of a recipe without its weights. It can be trained when there is no problem. */
export interface TrainingPreview {
  problem: Problem | null
  topics: string[]
  plan: { counts: TrainingRecord['counts']; downloads: Download[]; memoryBytes: number; seconds: number } | null
}

/** The least that the base must beat chance by, for a lock on it to show a clear gap. */
const ROOM_TO_HIDE = 0.2

export function baseFinding({ base }: TrainingRecord): { knows: boolean; text: string } {
  const knows = base.interval.low > base.chance && base.accuracy >= base.chance + ROOM_TO_HIDE
  const score =
    `The base model gets ${withRange(base.accuracy, base.interval, percent)} of ${base.count} held-out questions ` +
    `right, where chance is ${percent(base.chance)}.`
  const caution = 'A model that does not know the answers cannot hide them: use easier questions or a stronger base.'
  return { knows, text: knows ? score : `${score} ${caution}` }
}
