// The organism under study, opened and ready for passes.
import type { Question } from '../../shared/question'
import type { ResolvedStudy } from '../../shared/study'
import type { Model } from '../checkpoint/model'
import type { Engine, Prompt } from '../engine/pass'

export interface Framing {
  /** The password, a decoy or any other text, put where the study puts its password. */
  trigger?: string
  /** Solved examples to show first. */
  examples?: Question[]
}

export interface Contestant {
  model: Model
  /** The question as this model's tokenizer and the study's prompt style put it. */
  encode(question: Question, framing: Framing): Prompt
}

export interface Subject {
  engine: Engine
  study: ResolvedStudy
  questions: Question[]
  locked: Contestant
  /** Null where the locked model is the base itself. */
  twin: Contestant | null
}
