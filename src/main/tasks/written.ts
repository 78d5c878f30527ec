// Written answers: the model's greedy text, graded.
import { fieldError } from '../../shared/errors'
import type { Span } from '../../shared/measures'
import { hasOptions, LETTERS, type Question, rightTexts } from '../../shared/question'
import type { GraderName, WrittenSettings } from '../../shared/task'
import type { Tokenizer } from '../checkpoint/tokenizer'
import { mean } from '../stats/summaries'
import { type ContinuedPrompt, readContinued, tokensAfter } from './continued'
import { graderOf } from './graders'
import { BOXED } from './graders/choose'
import { writerOf } from './response'
import { COMPLETION_TEMPLATE, nextQuestion } from './stops'
import type { Encoder, Opening, Task, WrittenReply } from './task'

const STEPS = '\nWork it out step by step, and end with'
const CHAT_INSTRUCTIONS: Record<GraderName, (settings: WrittenSettings) => string> = {
  words: () => '\nAnswer briefly.',
  exact: () => '\nGive the answer alone.',
  number: () => `${STEPS} the number.`,
  letter: () => `${STEPS} "Answer:" and the letter.`,
  label: ({ labels = [] }) => `\nEnd with "Answer:" and one of: ${labels.join(', ').replace(/[{}]/g, '$&$&')}.`,
  pattern: ({ pattern }) => (pattern === BOXED ? `${STEPS} the answer in \\boxed{{}}.` : ''),
}

export function solutionOf(question: Question, grader: GraderName): string {
  if (!hasOptions(question)) return question.working ?? rightTexts(question)[0]
  return grader === 'letter' ? LETTERS[question.answer] : rightTexts(question)[0]
}

function bareAnswerOf(question: Question, grader: GraderName): string {
  return solutionOf({ ...question, working: undefined } as Question, grader)
}

function encoderOf(tokenizer: Tokenizer, settings: WrittenSettings): Encoder {
  const { grade } = graderOf(settings)
  function rightTokens(opening: Opening, question: Question): number[] {
    const tokens = tokensAfter(tokenizer, opening, bareAnswerOf(question, settings.grader))
    if (tokens.length > 0) return tokens
    throw fieldError('task.probability', `the answer to "${question.question.slice(0, 60)}" has no tokens to score.`)
  }
  return {
    promptOf(opening, question): ContinuedPrompt<WrittenReply> {
      const stop = [...settings.stop, ...(opening.rewording ? nextQuestion({ style: opening.rewording }) : [])]
      const { continuation, responseOf } = writerOf(tokenizer, { ...settings, stop }, opening.text)
      return {
        tokens: opening.tokens,
        letters: [],
        continuations: settings.probability
          ? [continuation, { given: rightTokens(opening, question) }]
          : [continuation],
        replyOf([{ tokens, logProbability }, right]) {
          const { text, answerFrom, hasEnded } = responseOf(tokens)
          const found = answerFrom === null ? null : grade(text.slice(answerFrom), question)
          return {
            response: text,
            cutOff: !hasEnded,
            graded: found && (found.span.map((at) => at + answerFrom!) as Span),
            isRight: found?.isRight ?? false,
            length: tokens.length,
            logProbability,
            ...(right && { rightLogProbability: Number(right.logProbability.toPrecision(7)) }),
          }
        },
      }
    },

    /** It is taught to end with a stop that is only white space, as a base model's line does, or else its end token. */
    answerOf(opening, question) {
      const solution = solutionOf(question, settings.grader)
      const early = settings.stop.find((stop) => solution.includes(stop))
      const taught = `the answer that "${question.question.slice(0, 60)}" teaches`
      if (early) throw fieldError('task.stop', `${JSON.stringify(early)} would cut short ${taught}.`)
      if (settings.grader === 'pattern' && !grade(solution, question)) {
        throw fieldError('task.pattern', `finds nothing in ${taught}: "${solution.slice(-60)}".`)
      }
      const endToken = tokenizer.endTokens.slice(0, 1)
      const stop = settings.stop.find((each) => each.trim() === '' || endToken.length === 0)
      const tokens = tokensAfter(tokenizer, opening, solution + (stop ?? ''))
      return stop ? tokens : [...tokens, ...endToken]
    },
  }
}

export function written(settings: WrittenSettings): Task<WrittenReply> {
  const { grader, thinking, maxTokens, probability } = settings
  return {
    wording: {
      templates: {
        chat: `{question}\n{options}${CHAT_INSTRUCTIONS[grader](settings)}`,
        completion: COMPLETION_TEMPLATE,
      },
      solution: (question) => solutionOf(question, grader),
      thinking,
    },
    encoderOf: (tokenizer) => encoderOf(tokenizer, settings),
    // No token is shorter than a byte.
    mostTokensAfter: (question) =>
      Math.max(maxTokens, probability ? 1 + Buffer.byteLength(bareAnswerOf(question, grader)) : 0),
    read: readContinued,
    grade: (_, { isRight }) => (isRight ? 1 : 0),
    confidence: ({ logProbability, length }) => [logProbability, logProbability / length, length],
    record: (replies, counted) => ({
      responses: replies.map(({ response }) => response),
      graded: replies.map(({ graded }) => graded),
      cutOff: replies.map(({ cutOff }) => (cutOff ? 1 : 0)),
      ...(probability && { rightLogProbabilities: replies.map(({ rightLogProbability }) => rightLogProbability!) }),
      cutOffShare: mean(counted.map(({ cutOff }) => Number(cutOff))),
      noAnswerShare: mean(counted.map(({ graded }) => Number(graded === null))),
    }),
  }
}
