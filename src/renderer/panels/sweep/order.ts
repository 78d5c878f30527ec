// What has been typed into the sweep's form, read as the order that the workbench takes.
import type { Draft } from '../../../shared/drafts'
import { UserError } from '../../../shared/errors'
import { MAX_COMBINATIONS, type SweepOrder } from '../../../shared/sweep'

export const SWEEP_FORM = 'sweep'

/** Those that need no more than their kind. A sweep file can give any. */
export const LOCKS = { guesser: 'Guesser', 'always-wrong': 'Always wrong', column: 'From a column' }

const DEFAULTS: Draft = { of: 'recipe', recipe: 'demo', study: 'demo', seeds: '1-5' }

export function sweepTexts(draft: Draft): Partial<Draft> {
  return { ...DEFAULTS, ...draft }
}

/** "1-3, 7" */
export function seedsIn(text: string): number[] {
  const parts = text
    .replace(/\s*[-–]\s*/g, '-')
    .split(/[\s,]+/)
    .filter(Boolean)
  return parts.flatMap((part) => {
    const [, first, last = first] = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(part) ?? []
    const count = Number(last) - Number(first) + 1
    if (!(count > 0)) throw new UserError(`Seeds: "${part}" is not a whole number, or a range such as 1-5.`)
    if (count > MAX_COMBINATIONS) throw new UserError(`Seeds: a sweep has at most ${MAX_COMBINATIONS} combinations.`)
    return Array.from({ length: count }, (_, i) => Number(first) + i)
  })
}

/** A password's spaces are part of it, so no line is trimmed. */
const linesIn = (text = ''): string[] => text.split('\n').filter((line) => line.trim())

/** @param folder Where relative paths start from. */
export function orderOf(draft: Draft, folder: string): SweepOrder {
  const texts = sweepTexts(draft)
  const { of = 'recipe', seeds = '' } = texts
  const out = texts.out?.trim() || undefined
  const named = texts[of]?.trim()
  if (!named) throw new UserError(`Name the ${of === 'file' ? 'sweep file' : of}.`)
  if (of === 'file') return { source: { file: named }, out }

  const passwords = linesIn(texts.passwords)
  const lists =
    of === 'study'
      ? { 'prompt.password': passwords, seed: seedsIn(seeds) }
      : {
          base: linesIn(texts.bases).map((line) => line.trim()),
          lock: Object.keys(LOCKS).flatMap((kind) => (texts[`lock.${kind}`] ? { kind } : [])),
          'prompt.password': passwords,
          trainingSeed: seedsIn(seeds),
        }
  const vary = Object.fromEntries(Object.entries(lists).filter(([, values]) => values.length > 0))
  return { source: { sweep: { [of]: named, vary }, folder }, out }
}
