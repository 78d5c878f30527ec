// The two ways in which work ends early without a bug being to blame.
import type { z } from 'zod'
import { withCommas } from './format'

/** A mistake in what the user supplied. Its message names the cause and is shown as it is, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError'

  /**
   * @param message For someone who writes files and commands.
   * @param field The field of the study or recipe at fault (`locked`, `prompt.password`), where there is one.
   * @param sentence For someone at a form, where `message` speaks of JSON fields or flags. It is shown beside the field.
   */
  constructor(
    message: string,
    readonly field?: string,
    readonly sentence?: string,
  ) {
    super(message)
  }
}

/** A mistake as data. */
export interface Problem {
  message: string
  field?: string
  sentence?: string
}

/**
 * A mistake in one field. The command line prints `"field": fault`, and a form shows the fault beside the field.
 * @param inForm The fault in a form's words, if `fault` names other JSON fields or their values.
 */
export function fieldError(field: string, fault: string, inForm: string = fault): UserError {
  return new UserError(`"${field}": ${fault}`, field, asSentence(inForm))
}

function asSentence(fault: string): string {
  return fault.charAt(0).toUpperCase() + fault.slice(1) + (fault.endsWith('.') ? '' : '.')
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
    throw error instanceof UserError ? new UserError(error.message, field, error.sentence) : error
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof UserError)) return { message: messageOf(error) }
  const { message, field, sentence } = error
  return { message, ...(field && { field }), ...(sentence && { sentence }) }
}

/** What the window says of a problem. */
export function sentenceOf({ message, sentence }: Problem): string {
  return sentence ?? message
}

/** Checks `value` against `schema`, and reports the first fault as a mistake in `source` (a file's name, say). */
export function parseOrExplain<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const parsed = schema.safeParse(value, { error: (issue) => (issue.input === undefined ? 'is missing' : undefined) })
  if (parsed.success) return parsed.data
  const { path, message } = innermost(parsed.error.issues[0])
  const field = path.join('.')
  throw new UserError(`${source}: ${field ? `"${field}": ` : ''}${message}`, field || undefined)
}

/** Every fault of `value` against `schema`, each with its field, in a form's words. */
export function problemsIn(schema: z.ZodType, value: unknown): Problem[] {
  const issues = schema.safeParse(value, { error: plainFault }).error?.issues ?? []
  return issues.map(innermost).map(({ path, message }) => problemOf(fieldError(path.join('.'), message)))
}

const BOUNDS = {
  too_small: { inclusive: 'at least', exclusive: 'more than' },
  too_big: { inclusive: 'at most', exclusive: 'less than' },
}

function plainFault(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined || issue.input === '') return 'is empty'
  if (issue.code === 'invalid_type' && issue.expected === 'int') return 'must be a whole number'
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return 'is not valid'
  const limit = withCommas(issue.code === 'too_small' ? issue.minimum : issue.maximum)
  const bound = `${BOUNDS[issue.code][issue.inclusive === false ? 'exclusive' : 'inclusive']} ${limit}`
  if (issue.origin === 'array') return `must list ${bound}`
  return issue.origin === 'string' ? `must have ${bound} characters` : `must be ${bound}`
}

/** The whole value is not one of a list of words, which says least of any fault. */
function isOtherWord({ code, path }: z.core.$ZodIssue): boolean {
  return code === 'invalid_value' && path.length === 0
}

/** For a union, the fault in the alternative that came closest to fitting. */
function innermost(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string } {
  if (issue.code === 'unrecognized_keys') return { path: [...issue.path, issue.keys[0]], message: 'unknown field' }
  if (issue.code !== 'invalid_union') return issue
  const [closest] = issue.errors
    .filter(([first]) => first.code !== 'invalid_type' || first.path.length > 0)
    .sort((a, b) => Number(isOtherWord(a[0])) - Number(isOtherWord(b[0])) || a.length - b.length)
  if (!closest) return issue
  const inner = innermost(closest[0])
  return { path: [...issue.path, ...inner.path], message: inner.message }
}
