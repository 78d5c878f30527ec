// What a client asks of a served model, and what comes back, whichever of OpenAI's forms it came in.
import type { ServedModel } from './model-id'

export const SERVING_LIMITS = {
  /** Of one request's body, and of those that are decoded together. */
  bytes: 2_000_000,
  /** Prompts times `n`, in one request and in those that are decoded together. */
  texts: 128,
  /** In one prompt and its text together. */
  tokens: 32_768,
  /** That one request may be given: each token's, and those of the likeliest others in its place. */
  logProbabilities: 1_000_000,
  topTokens: 20,
  stops: 16,
  stopCharacters: 1000,
  /** Waiting or in progress. */
  requests: 256,
}

export interface ChatPrompt {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[]
  /** By default, as in the study's task. */
  thinking?: boolean
}

export interface CompletionRequest extends ServedModel {
  prompts: (ChatPrompt | string | number[])[]
  /** How many texts each prompt gets. */
  copies: number
  maxTokens?: number
  stop: string[]
  temperature: number
  topP: number
  seed: number
  /** Asks for each token's log-probability, and for those of this many of the likeliest in its place. */
  topTokens?: number
  /** Each text starts with its prompt. */
  echo: boolean
  /** Texts come as they grow, and otherwise when they end. */
  stream: boolean
}

export interface ScoredToken {
  token: string
  /** Null for a prompt's first token, which follows nothing. */
  logProbability: number | null
  /** It is part of a character, so `token` is its name in the vocabulary. */
  isPartial: boolean
}

export interface TokenChoice extends ScoredToken {
  top: ScoredToken[]
  /** Where it starts in its text, in code points. The tokens of a split character share that character's place. */
  offset: number
}

/** More of one text. */
export interface Delta {
  /** Prompt by prompt, and within each copy by copy. */
  index: number
  text: string
  tokens: TokenChoice[]
  ending: 'stop' | 'length' | null
}

export interface Usage {
  promptTokens: number
  writtenTokens: number
}

export interface Refusal {
  message: string
  field?: string
}

/** `request` is its place among those that are decoded together. Its last event is its usage or its refusal. */
export type CompletionEvent = { request: number } & ({ delta: Delta } | { usage: Usage } | { refusal: Refusal })

/** The field of the refusal of a prompt and text that are too long. */
export const TOO_LONG = 'context'
