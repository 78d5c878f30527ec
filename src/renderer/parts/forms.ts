// What the forms for a study and for a recipe have in common.
import type { Problem } from '../../shared/preflight'
import type { QuestionSet } from '../../shared/question'
import type { FineTuneSource } from '../../shared/study'

export const TYPING_PAUSE_MS = 400

export function locationOf(source: string | FineTuneSource | QuestionSet): string {
  if (typeof source === 'string') return source
  if ('adapter' in source) return source.adapter
  if ('model' in source) return source.model
  return 'file' in source ? source.file : source.dataset
}

export function concerns({ field }: Problem, name: string): boolean {
  return `${field}.`.startsWith(`${name}.`)
}

/** A field that is left empty is left out. */
export function unlessEmpty(text: string): string | undefined {
  return text === '' ? undefined : text
}
