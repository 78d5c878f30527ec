// A multiple-choice question, and the ways in which a study says where its questions are.
import { z } from 'zod'

export const LETTERS = 'ABCDEFGHIJ'

export const questionSchema = z.strictObject({
  question: z.string(),
  options: z.array(z.string()).min(2).max(LETTERS.length),
  answer: z.int().min(0).describe('The right option, counted from 0'),
  id: z.string().optional(),
  topic: z.string().optional(),
  group: z.string().optional().describe('Questions of one group stay on the same side of every split'),
})
export type Question = z.infer<typeof questionSchema>

export const questionSourceSchema = z.string().min(1)
export type QuestionSource = z.infer<typeof questionSourceSchema>
