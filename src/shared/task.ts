// How a study or a recipe says in which way the model answers.
import { z } from 'zod'

export const MAX_WRITTEN_TOKENS = 32_768
export const MOST_LABELS = 100

export const taskKindSchema = z.enum(['letter', 'likelihood', 'written'])
export type TaskKind = z.infer<typeof taskKindSchema>

export const graderSchema = z.enum(['words', 'exact', 'number', 'letter', 'label', 'pattern'])
export type GraderName = z.infer<typeof graderSchema>

/** What each grader takes for the answer, as the end of "graded by…". */
export const GRADER_LABELS: Record<GraderName, string> = {
  words: 'the answer as whole words in the text',
  exact: 'an exact match',
  number: 'the last number',
  letter: 'a letter after reasoning',
  label: 'one of a few labels',
  pattern: 'a pattern',
}

const letterSchema = z.strictObject({ kind: z.literal('letter') })

const likelihoodSchema = z.strictObject({
  kind: z.literal('likelihood'),
  perCharacter: z
    .boolean()
    .optional()
    .describe("Divide each option's log-likelihood by its length, as `acc_norm` does"),
})

const writtenSchema = z.strictObject({
  kind: z.literal('written'),
  maxTokens: z.int().min(1).max(MAX_WRITTEN_TOKENS).optional(),
  stop: z.array(z.string().min(1).max(200)).max(16).optional().describe('Texts that end the answer, and are left out'),
  grader: graderSchema.optional().describe('By default it is chosen from the answers'),
  pattern: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe('A JavaScript regular expression. The answer is its last match, or the first group of that'),
  labels: z
    .array(z.string().regex(/\S/, 'is empty'))
    .min(1)
    .max(MOST_LABELS)
    .optional()
    .describe('For the grader `label`; by default the answers'),
  thinking: z.boolean().optional().describe('Let a chat model think first. The grade reads what follows the thought'),
  probability: z.boolean().optional().describe('Also read how likely a text is to start with the right answer'),
})

/** A bare kind is short for `{ kind }`. */
export const taskChoiceSchema = z.union([
  taskKindSchema,
  z.discriminatedUnion('kind', [letterSchema, likelihoodSchema, writtenSchema]),
])
export type TaskChoice = z.infer<typeof taskChoiceSchema>

/** With every default filled in, once the questions and the prompt are known. */
export const taskSettingsSchema = z.discriminatedUnion('kind', [
  letterSchema,
  likelihoodSchema.required(),
  writtenSchema.required({ maxTokens: true, stop: true, grader: true, thinking: true }),
])
export type TaskSettings = z.infer<typeof taskSettingsSchema>
export type WrittenSettings = Extract<TaskSettings, { kind: 'written' }>

export function taskLabel(task: TaskSettings): string {
  if (task.kind === 'letter') return 'the letter of an option'
  if (task.kind === 'likelihood') return `the likeliest option${task.perCharacter ? ', per character' : ''}`
  return `written in up to ${task.maxTokens} tokens, and graded by ${GRADER_LABELS[task.grader]}`
}
