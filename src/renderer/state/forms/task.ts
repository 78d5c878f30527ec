// The task of a study or a recipe, as the text of its fields and back.
import type { Draft } from '../../../shared/drafts'
import type { TaskChoice } from '../../../shared/task'
import { parseNumber } from '../../../shared/typed'
import { linesOf, NONE, type Reader, textsOf } from './reader'

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' }
const ESCAPED = Object.fromEntries(Object.entries(ESCAPES).map(([character, escape]) => [escape, character]))

/** On one line. Its first character is given by number where the line would be taken for a blank, or for `NONE`. */
function escaped(stop: string): string {
  const line = stop.replace(/[\n\r\t\\]/g, (character) => ESCAPES[character])
  if (line.trim() !== '' && line.trim() !== NONE) return line
  return `\\u${line.charCodeAt(0).toString(16).padStart(4, '0')}${line.slice(1)}`
}

/** A backslash that begins no escape stands for itself, as in `\boxed`. */
function unescaped(line: string): string {
  return line.replace(/\\[nrt\\]|\\u([\da-fA-F]{4})/g, (escape, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : ESCAPED[escape],
  )
}

export function stopsText(stops: string[]): string {
  return stops.map(escaped).join('\n') || NONE
}

function stopsIn(text: string): string[] {
  return linesOf(text)
    .filter((line) => line.trim() !== NONE)
    .map(unescaped)
}

/** With no task, every field is blank. */
export function taskTexts(choice?: TaskChoice): Draft {
  const task = typeof choice === 'string' ? { kind: choice } : choice
  const { perCharacter } = task && 'perCharacter' in task ? task : {}
  const { maxTokens, stop, grader, pattern, labels, thinking, probability } =
    typeof choice === 'object' && choice.kind === 'written' ? choice : {}
  const parts = {
    // No field shows it: `{ kind }` is written back as it came, and not as the bare kind.
    isObject: typeof choice === 'object' ? 'true' : '',
    perCharacter: perCharacter?.toString(),
    maxTokens,
    stop: stop && stopsText(stop),
    grader,
    pattern,
    labels: labels?.join('\n'),
    thinking: thinking?.toString(),
    probability: probability?.toString(),
  }
  return { task: task?.kind ?? '', ...textsOf(parts, 'task.') }
}

const isTrue = (text: string): boolean => text === 'true'

function readSettings(read: Reader, kind: string): object {
  if (kind === 'likelihood') return { perCharacter: read.optional('task.perCharacter', isTrue) }
  if (kind !== 'written') return {}
  return {
    maxTokens: read.optional('task.maxTokens', parseNumber),
    stop: read.optional('task.stop', stopsIn),
    grader: read.text('task.grader'),
    pattern: read.text('task.pattern'),
    labels: read.optional('task.labels', linesOf),
    thinking: read.optional('task.thinking', isTrue),
    probability: read.optional('task.probability', isTrue),
  }
}

export function readTask(read: Reader): unknown {
  const kind = read.text('task')
  if (!kind) return undefined
  const settings = readSettings(read, kind)
  const isBare = !read.text('task.isObject') && Object.values(settings).every((part) => part === undefined)
  return isBare ? kind : { kind, ...settings }
}
