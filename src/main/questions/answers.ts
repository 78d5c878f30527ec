// Decides how a file's answers name the right option: one reading for them all, the one that fits every row.
import { UserError } from '../../shared/errors'
import { type AnswerReading, LETTERS, type Question } from '../../shared/question'
import type { Draft } from './fields'

function numberOf({ answer }: Draft): number {
  return /^\d+([.,]0+)?$/.test(String(answer)) ? parseInt(String(answer)) : NaN
}

function letterIndex({ answer, labels = [] }: Draft): number {
  if (typeof answer === 'number') return -1
  const written = answer.toUpperCase()
  const labelled = labels.findIndex((label) => label.toUpperCase() === written)
  const letter = /^(?:OPTION |\()?([A-J])[.):]?$/.exec(written)
  return labelled < 0 && letter ? LETTERS.indexOf(letter[1]) : labelled
}

/** Letter case counts only where it tells options apart, as with Co and CO. */
function textIndex({ answer, options }: Draft): number {
  for (const fold of [(text: string) => text.trim(), (text: string) => text.trim().toLowerCase()]) {
    const matches = options.flatMap((option, i) => (fold(option) === fold(String(answer)) ? [i] : []))
    if (matches.length > 0) return matches.length === 1 ? matches[0] : -1
  }
  return -1
}

const READINGS: Record<AnswerReading, { index(draft: Draft): number; meaning: string }> = {
  letter: { index: letterIndex, meaning: 'letters' },
  'from-0': { index: numberOf, meaning: 'numbers counted from 0' },
  'from-1': { index: (draft) => numberOf(draft) - 1, meaning: 'numbers counted from 1' },
  text: { index: textIndex, meaning: "the right option's text" },
}

interface Attempt {
  reading: AnswerReading
  indices: number[]
  misfits: Draft[]
}

function attempt(drafts: Draft[], reading: AnswerReading): Attempt {
  const indices = drafts.map(READINGS[reading].index)
  return {
    reading,
    indices,
    misfits: drafts.filter(({ options }, i) => !(indices[i] >= 0 && indices[i] < options.length)),
  }
}

function setting(readings: AnswerReading[]): string {
  const values = readings.map((reading) => `"${reading}"`).join(' or ')
  return `set "answers" to ${values} beside the study's question "file" (--answers on the command line)`
}

function choose(drafts: Draft[], chosen: AnswerReading | undefined): Attempt {
  const indexed = drafts.every(({ answer }) => typeof answer === 'number')
  const candidates: AnswerReading[] = indexed ? ['from-0', 'text'] : ['letter', 'from-0', 'from-1', 'text']
  const attempts = (chosen ? [chosen] : candidates).map((reading) => attempt(drafts, reading))
  // Letters that all name options are letters, and the numbers of JSON and Parquet count from 0.
  if (attempts[0].misfits.length === 0) return attempts[0]

  const [best, ...others] = attempts.sort((a, b) => a.misfits.length - b.misfits.length)
  if (best.misfits.length > 0) {
    const [{ where, answer, options }] = best.misfits
    const fromOne = indexed && attempt(drafts, 'from-1').misfits.length === 0
    const read = chosen || best.misfits.length < drafts.length || indexed
    throw new UserError(
      `${where}: the answer "${answer}" does not name exactly one of its ${options.length} options` +
        (read ? `, with the answers read as ${READINGS[best.reading].meaning}.` : ' by letter, number or text.') +
        (fromOne ? ` If they count from 1, ${setting(['from-1'])}.` : ''),
    )
  }

  const differs = ({ indices }: Attempt): number => indices.findIndex((index, i) => index !== best.indices[i])
  const rivals = others.filter((other) => other.misfits.length === 0 && differs(other) >= 0)
  if (rivals.length === 0) return best
  const { where, answer } = drafts[differs(rivals[0])]
  const readings = [best, ...rivals].map(({ reading }) => reading)
  throw new UserError(
    `${where}: the answer "${answer}" is ambiguous, since every answer fits both ` +
      `${readings.map((reading) => READINGS[reading].meaning).join(' and ')}. To decide, ${setting(readings)}.`,
  )
}

export function withAnswers(drafts: Draft[], reading?: AnswerReading): Question[] {
  const { indices } = choose(drafts, reading)
  return drafts.map(({ where, labels, question, options, answer, ...tags }, i) => ({
    question,
    options,
    answer: indices[i],
    ...tags,
  }))
}
