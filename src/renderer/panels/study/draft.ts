// A study while it is being typed, which need not be valid yet.
import type { z } from 'zod'
import { questionSets } from '../../../shared/question'
import type { studySchema } from '../../../shared/study'
import { locationOf } from '../../parts/forms'

export type Draft = z.input<typeof studySchema>

export const BLANK: Draft = { base: '', locked: { adapter: '' }, questions: '' }

export interface FormProps {
  draft: Draft
  change(fields: Partial<Draft>): void
  /** The problem with a field of the study, or with anything inside it. */
  errorAt(field: string): string | undefined
}

export function hasQuestions(draft: Draft): boolean {
  return questionSets(draft.questions).every(locationOf)
}

export function isFilledIn(draft: Draft): boolean {
  return Boolean(locationOf(draft.base) && locationOf(draft.locked)) && hasQuestions(draft)
}
