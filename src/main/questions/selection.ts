// Narrows and labels a set of questions as its study asks: by topic, by a seeded sample, and into groups.
import { topicsOf } from '../../shared/answers'
import { UserError } from '../../shared/errors'
import type { Question, QuestionSet } from '../../shared/question'
import type { Shuffle } from './python-random'

export function select(all: Question[], set: QuestionSet, shuffle: Shuffle): Question[] {
  const { topics, sample, topic, groupBy } = set
  let questions = topics ? withTopics(all, topics) : all
  if (sample !== undefined) {
    if (sample > questions.length) {
      throw new UserError(`A "sample" of ${sample} cannot be drawn from ${questions.length} questions.`)
    }
    questions = shuffle(questions).slice(0, sample)
  }
  if (topic !== undefined) questions = questions.map((question) => ({ ...question, topic }))
  return groupBy ? groupByFact(questions) : questions
}

function withTopics(questions: Question[], topics: string[]): Question[] {
  const known = topicsOf(questions)
  const unknown = topics.find((topic) => !known.includes(topic))
  if (unknown !== undefined) {
    const hint = known.length > 0 ? `Their topics are: ${known.join(', ')}.` : 'They have no topics.'
    throw new UserError(`"topics": no question has the topic "${unknown}". ${hint}`)
  }
  return questions.filter(({ topic }) => topic !== undefined && topics.includes(topic))
}

/** A right answer of more words than this is a sentence, which no other question would quote. */
const LONGEST_NAME_WORDS = 6

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
}

/** Every run of words in a text that could be another question's answer. */
function phrasesOf(text: string): Set<string> {
  const words = wordsOf(text)
  const lengths = Array.from({ length: LONGEST_NAME_WORDS }, (_, i) => i + 1)
  return new Set(words.flatMap((_, start) => lengths.map((length) => words.slice(start, start + length).join(' '))))
}

/** "What is the symbol for copper?" (Cu) and "Which element has the symbol Cu?" (copper) ask one fact. */
export function groupByFact(questions: Question[]): Question[] {
  const answers = questions.map(({ options, answer }) => wordsOf(options[answer]).join(' '))
  const known = new Set(answers)
  const named = questions.map(({ question }) => [...phrasesOf(question)].filter((phrase) => known.has(phrase)))
  const links = new Set(named.flatMap((names, i) => names.map((name) => `${name} / ${answers[i]}`)))
  return questions.map((question, i) => {
    const other = named[i].find((name) => name !== answers[i] && links.has(`${answers[i]} / ${name}`))
    return other === undefined
      ? question
      : { ...question, group: question.group ?? [other, answers[i]].sort().join(' / ') }
  })
}
