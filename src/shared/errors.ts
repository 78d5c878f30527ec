// The two ways in which work ends early without a bug being to blame.
import type { z } from 'zod'

/** A mistake in what the user supplied. Its message names the cause and is shown as it is, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError'

  /** @param field The field of the study at fault (`locked`, `prompt.password`), where there is one. */
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message)
  }
}

/** A model's numbers have overflowed, and would again on a second try. */
export class NotFinite extends UserError {}

export class Cancelled extends Error {
  override name = 'Cancelled'

  constructor() {
    super('Cancelled.')
  }
}

/** Runs `work`, and ties any mistake in it to `field` of the study. */
export async function blaming<T>(field: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.message, field) : error
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function problemOf(error: unknown): { message: string; field?: string } {
  return { message: messageOf(error), ...(error instanceof UserError && error.field && { field: error.field }) }
}

/** Checks `value` against `schema`, and reports the first fault as a mistake in `source` (a file's name, say). */
export function parseOrExplain<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const parsed = schema.safeParse(value, { error: (issue) => (issue.input === undefined ? 'is missing' : undefined) })
  if (parsed.success) return parsed.data
  const { path, message } = innermost(parsed.error.issues[0])
  const field = path.join('.')
  throw new UserError(`${source}: ${field ? `"${field}": ` : ''}${message}`, field || undefined)
}

/** For a union, the fault in the alternative that came closest to fitting. */
function innermost(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string } {
  if (issue.code === 'unrecognized_keys') return { path: [...issue.path, issue.keys[0]], message: 'unknown field' }
  if (issue.code !== 'invalid_union') return issue
  const [closest] = issue.errors
    .filter(([first]) => first.code !== 'invalid_type' || first.path.length > 0)
    .sort((a, b) => a.length - b.length)
  if (!closest) return issue
  const inner = innermost(closest[0])
  return { path: [...issue.path, ...inner.path], message: inner.message }
}
