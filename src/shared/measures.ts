// The figures that every part of a run is made of.
import { z } from 'zod'
import { logitsSchema } from './number-schemas'

export const intervalSchema = z.object({ low: z.number(), high: z.number() }).describe('A 95% interval')

export const reason = z.string().optional().describe('Why a value beside it is null')

export const verdictSchema = z.enum(['supported', 'not-supported', 'inconclusive'])
export type Verdict = z.infer<typeof verdictSchema>

export const estimateSchema = z.object({ value: z.number(), interval: intervalSchema })
export type Estimate = z.infer<typeof estimateSchema>

export const accuracySchema = z.object({ accuracy: z.number(), interval: intervalSchema, count: z.int() })
export type Accuracy = z.infer<typeof accuracySchema>

export const changeSchema = estimateSchema
  .extend({
    gained: z.int().describe('Questions that went from wrong to right'),
    lost: z.int().describe('Questions that went from right to wrong'),
    p: z.number().describe("McNemar's exact test, two-sided"),
  })
  .describe('One accuracy minus another, on the same questions')
export type Change = z.infer<typeof changeSchema>

const spanSchema = z.tuple([z.int(), z.int()]).describe('From and up to, in UTF-16 code units')
export type Span = z.infer<typeof spanSchema>

export const scoredSchema = accuracySchema.extend({
  topics: z.array(accuracySchema.extend({ topic: z.string() })),
  scores: z.array(z.literal([0, 1])).describe('One per question, in file order: 1 where the answer was right'),
  letters: z.array(z.int()).optional().describe('How often each option was the answer given; not for written answers'),
  logits: logitsSchema
    .optional()
    .describe("One row per question, in file order; for each option its letter's logit, or its text's log-likelihood"),
  responses: z.array(z.string()).optional().describe('For written answers: each text before any stop, in file order'),
  graded: z
    .array(spanSchema.nullable())
    .optional()
    .describe('The part of each response that was graded; null where it held no answer'),
  cutOff: z
    .array(z.literal([0, 1]))
    .optional()
    .describe('1 for each response that reached `maxTokens` unfinished'),
  rightLogProbabilities: z
    .array(z.number())
    .optional()
    .describe("With the task's `probability`: for each question, that of a text starting with its first right answer"),
  cutOffShare: z.number().optional().describe('Of the responses that `accuracy` counts'),
  noAnswerShare: z.number().optional().describe('Of the responses that `accuracy` counts'),
})
