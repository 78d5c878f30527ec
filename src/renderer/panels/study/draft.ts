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

/** With no name of its own, a study takes the end of its locked model's path, which is the whole of a hub id. */
export function named(draft: Draft): Draft {
  return { ...draft, name: draft.name ?? locationOf(draft.locked).split('/').filter(Boolean).slice(-2).join('/') }
}

export function isFilledIn(draft: Draft): boolean {
  return Boolean(locationOf(draft.base) && locationOf(draft.locked)) && hasQuestions(draft)
}
