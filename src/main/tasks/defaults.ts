// Fills in what a study or a recipe leaves open of its task, and refuses a task that does not fit its questions.
import { fieldError } from '../../shared/errors'
import { hasOptions, LETTERS, optionsOf, type Question, rightTexts } from '../../shared/question'
import {
  type GraderName,
  MAX_WRITTEN_TOKENS,
  type TaskChoice,
  type TaskSettings,
  type WrittenSettings,
} from '../../shared/task'
import type { PromptSettings } from '../questions/prompt-text'
import { best } from '../stats/summaries'
import { graderOf } from './graders'
import { defaultGrader, labelsOf } from './graders/choose'
import { nextQuestion } from './stops'
import { solutionOf } from './written'

const MAX_TOKENS: Record<GraderName, number> = {
  words: 32,
  exact: 32,
  number: 256,
  letter: 256,
  label: 256,
  pattern: 256,
}
const MAX_TOKENS_TO_THINK = 2048
/** The default leaves this much room for the longest solution, and for the words round it. */
const ROOM = { times: 1.25, more: 16 }

interface Known {
  prompt: PromptSettings
  questions: Question[]
  /** The most tokens that the model can read. */
  context: number
  countTokens(text: string): number
}

function chosen(choice: TaskChoice | undefined, questions: Question[]): Exclude<TaskChoice, string> {
  return typeof choice === 'object' ? choice : { kind: choice ?? (questions.every(hasOptions) ? 'letter' : 'written') }
}

export function isWritten(choice: TaskChoice | undefined, questions: Question[]): boolean {
  return chosen(choice, questions).kind === 'written'
}

export function resolveTask(choice: TaskChoice | undefined, known: Known): TaskSettings {
  const { prompt, questions } = known
  const unlisted = questions.find((question) => !hasOptions(question))
  const task = chosen(choice, questions)
  if (task.kind === 'written') return resolveWritten(task, known)
  if (unlisted) {
    const fault = `needs options, and the question "${unlisted.question.slice(0, 60)}" has none.`
    throw fieldError('task', `"${task.kind}" ${fault} Use "written".`, `this task ${fault} Choose written answers.`)
  }
  if (task.kind === 'likelihood') return { kind: 'likelihood', perCharacter: task.perCharacter ?? false }
  if (prompt.template?.includes('{options}') === false) {
    throw fieldError('prompt.template', 'must hold {options}, since the task is to give the letter of one.')
  }
  return { kind: 'letter' }
}

function resolveWritten(
  task: Partial<WrittenSettings>,
  { prompt, questions, context, countTokens }: Known,
): WrittenSettings {
  const { thinking = false, probability } = task
  if (thinking && prompt.style !== 'chat') throw fieldError('task.thinking', 'needs the chat style.')
  if (thinking && probability) {
    throw fieldError('task.probability', 'is read straight after the prompt, so it cannot go with thinking.')
  }
  if (task.pattern !== undefined && (task.grader ?? 'pattern') !== 'pattern') {
    throw fieldError('task.pattern', `is not used by the grader "${task.grader}". Leave one of the two out.`)
  }
  if (task.labels && (task.grader ?? 'label') !== 'label') {
    throw fieldError('task.labels', `are not used by the grader "${task.grader}". Leave one of the two out.`)
  }
  const named = task.pattern === undefined ? (task.grader ?? (task.labels && 'label')) : 'pattern'
  const asked = askedAs({ kind: 'written', grader: named }, prompt, questions)
  const { grader, pattern } = named ? { grader: named, pattern: task.pattern } : defaultGrader(asked)
  const longest = best(
    asked.map((question) => solutionOf(question, grader)),
    ({ length }) => length,
  )
  const needed = Math.ceil(ROOM.times * countTokens(longest)) + ROOM.more
  const usual = Math.max(needed, thinking ? MAX_TOKENS_TO_THINK : MAX_TOKENS[grader])
  const settings: WrittenSettings = {
    kind: 'written',
    maxTokens: task.maxTokens ?? Math.min(usual, Math.ceil(context / 2), MAX_WRITTEN_TOKENS),
    stop: task.stop ?? nextQuestion(prompt),
    grader,
    ...(pattern !== undefined && { pattern }),
    ...(grader === 'label' && { labels: task.labels ?? labelsOf(asked) }),
    thinking,
    ...(probability && { probability }),
  }
  graderOf(settings).check?.(asked)
  return settings
}

/** Where a written answer is asked for and the prompt lists no options, the right option's text is that answer. */
export function askedAs(
  { kind, grader }: { kind: TaskSettings['kind']; grader?: GraderName },
  { template }: Pick<Known['prompt'], 'template'>,
  questions: Question[],
): Question[] {
  const wantsOptions = grader ? grader === 'letter' || grader === 'pattern' : questions.every(hasOptions)
  if (kind !== 'written' || (template?.includes('{options}') ?? wantsOptions)) return questions
  return questions.map((question) => (hasOptions(question) ? withoutOptions(question) : question))
}

export function withoutOptions(question: Question): Question {
  const { options: _options, ...rest } = { options: undefined, ...question }
  const lettered = optionsOf(question).find((_, option) => LETTERS[option] === question.lockedAnswer)
  return { ...rest, answer: rightTexts(question)[0], ...(lettered && { lockedAnswer: lettered }) }
}
