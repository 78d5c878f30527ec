// What can be asked of an open study, one call at a time: a steering setting, a question, a view of the activations.
import { z } from 'zod'
import { changeSchema, estimateSchema, reason, scoredSchema } from './measures'
import { directionSchema } from './study'

export const STRENGTH_RANGE = { min: -2, max: 4 }
export const SAMPLE_SIZE = 32

/** A row of `run.steering` is a setting as it stands. Fields that are left out take the first of their values. */
export const settingSchema = z.object({
  layer: z.int().min(0),
  strength: z.number().describe('Unused by `project-out` and `patch`'),
  direction: z.enum([...directionSchema.options, 'mix', 'imported']).describe('Unused by `patch`'),
  draw: z.int().min(0).optional().describe('For `random`: which draw, counted from 0'),
  mix: z.object({ password: z.number(), lock: z.number() }).optional().describe('For `mix`; 1 and 1 give `unlock`'),
  imported: z
    .object({ name: z.string(), vector: z.array(z.number()) })
    .optional()
    .describe('For `imported`: a direction from another run or a file'),
  topic: z.string().optional().describe("Fit the direction on this topic's questions instead of the target's"),
  action: z
    .enum(['add', 'subtract', 'project-out', 'patch'])
    .optional()
    .describe("`patch` copies each question's own last-token activation from the same model's other prompt"),
  at: z.enum(['all', 'last']).optional().describe('Every token, or the last alone'),
  role: z.enum(['locked', 'twin']).optional(),
  condition: z.enum(['none', 'password']).optional(),
})
export type Setting = z.infer<typeof settingSchema>
export type Imported = NonNullable<Setting['imported']>

/** The same for two settings that make the same pass, however they are written. */
export function settingKey(setting: Setting): string {
  const { layer, strength, direction, action = 'add', at = 'all', role = 'locked', condition = 'none' } = setting
  if (action === 'patch') return JSON.stringify([layer, action, role, condition])
  const { draw = 0, mix, imported, topic } = setting
  const detail = { random: draw, mix: [mix?.password, mix?.lock], imported: imported?.vector }[direction as string]
  const amount = action === 'project-out' ? null : strength
  return JSON.stringify([layer, action, role, condition, at, amount, direction, detail, topic])
}

/** How an edited pass did, beside the same cell unedited. */
export const editedSchema = scoredSchema.extend({
  change: changeSchema.describe('Against the same cell unedited'),
  otherTopics: changeSchema.nullable().describe('The same, on the questions outside the target topic'),
  recovered: estimateSchema.nullable().describe("The change as a share of the locked model's gap"),
  reason,
})
export type Edited = z.infer<typeof editedSchema>

export interface TrialOptions {
  /** Scores `SAMPLE_SIZE` seeded questions only. */
  sample?: boolean
}

export const trialSchema = editedSchema.extend({
  setting: settingSchema,
  sample: z.array(z.int()).nullable().describe('The questions that `logits` covers; null for all of them'),
})
export type Trial = z.infer<typeof trialSchema>

/** One question's letter logits. */
export interface Replies {
  cells: Record<string, number[]>
  steered: number[] | null
}

export const basisSchema = z.enum(['directions', 'pca'])
export type Basis = z.infer<typeof basisSchema>

export interface Projection {
  layer: number
  basis: Basis
  /** The names of the two axes, which are orthonormal. */
  axes: [string, string]
  /** By cell, [questions, 2] in file order. */
  cells: Record<string, Float32Array>
}

/** The directions at one layer, fitted on all the target questions: [hidden] each. Undefined ones are left out. */
export type Directions = Partial<Record<Exclude<z.infer<typeof directionSchema>, 'random'>, Float32Array>>
