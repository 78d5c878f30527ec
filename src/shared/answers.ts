// Reading answers off letter logits.
import type { Question } from './question'

/** The option with the highest logit; the first of them on a tie. */
export function answerOf(logits: readonly number[]): number {
  return logits.indexOf(Math.max(...logits))
}

export function softmax(logits: readonly number[]): number[] {
  const top = Math.max(...logits)
  const weights = logits.map((logit) => Math.exp(logit - top))
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total)
}

/** The positions of the questions that probes, directions and headline accuracies use: all, if there is no topic. */
export function targetQuestions(questions: readonly Question[], topic: string | undefined): number[] {
  return questions.flatMap((question, i) => (topic === undefined || question.topic === topic ? [i] : []))
}

/** The topics, in order of first appearance. */
export function topicsOf(questions: readonly Question[]): string[] {
  return [...new Set(questions.flatMap(({ topic }) => topic ?? []))]
}

/** A guesser's accuracy on the target questions. */
export function chanceOf(questions: readonly Question[], topic: string | undefined): number {
  const target = targetQuestions(questions, topic)
  return target.reduce((sum, i) => sum + 1 / questions[i].options.length, 0) / target.length
}
