// A study while it is being typed, which need not be valid yet.
import type { z } from 'zod'
import type { Problem } from '../../../shared/preflight'
import { questionSets, type QuestionSet } from '../../../shared/question'
import type { studySchema } from '../../../shared/study'

export type Draft = z.input<typeof studySchema>

export const BLANK: Draft = { base: '', locked: { adapter: '' }, questions: '' }

export interface FormProps {
  draft: Draft
  change(fields: Partial<Draft>): void
  /** The problem with a field of the study, or with anything inside it. */
  errorAt(field: string): string | undefined
}

export function locationOf(source: Draft['base'] | Draft['locked'] | QuestionSet): string {
  if (typeof source === 'string') return source
  if ('adapter' in source) return source.adapter
  if ('model' in source) return source.model
  return 'file' in source ? source.file : source.dataset
}

export function hasQuestions(draft: Draft): boolean {
  return questionSets(draft.questions).every(locationOf)
}

export function isFilledIn(draft: Draft): boolean {
  return Boolean(locationOf(draft.base) && locationOf(draft.locked)) && hasQuestions(draft)
}

export function concerns({ field }: Problem, name: string): boolean {
  return `${field}.`.startsWith(`${name}.`)
}

/** A field that is left empty is left out. */
export function unlessEmpty(text: string): string | undefined {
  return text === '' ? undefined : text
}
