// A task is one way of answering: how a question is put, what is read from the model, and how that is graded.
import type { Span } from '../../shared/measures'
import type { Question } from '../../shared/question'
import type { Scored } from '../../shared/run'
import type { PromptStyle } from '../../shared/study'
import type { Tokenizer } from '../checkpoint/tokenizer'
import type { Engine, Pass, Prompt, Tracker } from '../engine/pass'
import type { TaskWording } from '../questions/prompt-text'

/** How much the model favours each option. */
export interface OptionReply {
  logits: number[]
}

export interface WrittenReply {
  response: string
  cutOff: boolean
  graded: Span | null
  isRight: boolean
  /** The response's tokens, the one that ended it included: how many, and their log-probability. */
  length: number
  logProbability: number
  /** That of a text starting with the right answer, where the task asks for it. */
  rightLogProbability?: number
}

export type Reply = OptionReply | WrittenReply

/** A prompt up to where its answer begins. */
export interface Opening {
  text: string
  tokens: number[]
  /** What the model writes before its answer: a space, or nothing. */
  separator: string
  /** The style whose default wording it has in place of the study's. */
  rewording?: PromptStyle
}

/** What a task asks of one tokenizer. */
export interface Encoder {
  /** Adds what the engine is to read. */
  promptOf(opening: Opening, question: Question): Prompt
  /** The tokens of the question's answer, as a model is taught to give it. */
  answerOf(opening: Opening, question: Question): number[]
}

export type Recorded = Omit<Scored, 'accuracy' | 'interval' | 'count' | 'topics' | 'scores'>

export interface Task<Own extends Reply = Reply> {
  wording: TaskWording
  encoderOf(tokenizer: Tokenizer): Encoder
  /** No more tokens than this follow the question's prompt. */
  mostTokensAfter(question: Question): number
  /** Runs the passes, and hands over each as it finishes, with a reply for each prompt. */
  read(
    engine: Engine,
    passes: Pass[],
    tracker: Tracker,
    onRead?: (index: number, replies: Own[]) => void,
  ): Promise<Own[][]>
  grade(question: Question, reply: Own): 0 | 1
  /** A few numbers that say how sure the model was. */
  confidence(reply: Own): number[]
  /** What the run keeps of a pass's replies. `counted` are those that its accuracy counts. */
  record(replies: Own[], counted: Own[]): Recorded
}
