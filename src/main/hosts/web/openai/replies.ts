// Writes texts in OpenAI's two forms, whole or as the chunks of a stream.
import type { Delta, ScoredToken, TokenChoice, Usage } from '../../../../shared/completions'
import { type ApiRequest, readChatRequest, readCompletionRequest } from './requests'

export interface Endpoint {
  read(body: string): ApiRequest
  idPrefix: string
  /** What a whole reply is called, and a chunk. */
  objects: { whole: string; chunk: string }
  /** What opens each text of a stream, in a chunk of its own. OpenAI's client counts any tokens there twice. */
  opening?(index: number): object
  /** Makes a reply's choices from whole texts, or for a stream from each delta in turn. */
  choicesFor(request: ApiRequest): (delta: Delta) => object
}

function chatToken({ token, logProbability, isPartial }: ScoredToken): object {
  return { token, logprob: logProbability, bytes: isPartial ? null : [...Buffer.from(token)] }
}

export const chatEndpoint: Endpoint = {
  read: readChatRequest,
  idPrefix: 'chatcmpl',
  objects: { whole: 'chat.completion', chunk: 'chat.completion.chunk' },
  opening: (index) => ({ index, delta: { role: 'assistant', content: '' }, logprobs: null, finish_reason: null }),
  choicesFor({ stream, topTokens }) {
    return ({ index, text, tokens, ending }) => {
      const content = tokens.map((each) => ({ ...chatToken(each), top_logprobs: each.top.map(chatToken) }))
      return {
        index,
        ...(stream ? { delta: { content: text } } : { message: { role: 'assistant', content: text, refusal: null } }),
        logprobs: topTokens === undefined ? null : { content, refusal: null },
        finish_reason: ending,
      }
    }
  },
}

/** The likeliest tokens and the one that stands there, by their text. Where two have one text, the likelier has it. */
function byText(choice: TokenChoice): object | null {
  if (choice.logProbability === null) return null
  const found = new Map<string, number | null>()
  for (const { token, logProbability } of [...choice.top, choice]) {
    if (!found.has(token)) found.set(token, logProbability)
  }
  return Object.fromEntries(found)
}

export const completionEndpoint: Endpoint = {
  read: readCompletionRequest,
  idPrefix: 'cmpl',
  objects: { whole: 'text_completion', chunk: 'text_completion' },
  choicesFor({ topTokens }) {
    return ({ index, text, tokens, ending }) => {
      const logprobs = {
        tokens: tokens.map(({ token }) => token),
        token_logprobs: tokens.map(({ logProbability }) => logProbability),
        top_logprobs: tokens.map(byText),
        text_offset: tokens.map(({ offset }) => offset),
      }
      return { index, text, logprobs: topTokens === undefined ? null : logprobs, finish_reason: ending }
    }
  },
}

export function joinedDeltas(earlier: Delta | undefined, later: Delta): Delta {
  return earlier ? { ...later, text: earlier.text + later.text, tokens: [...earlier.tokens, ...later.tokens] } : later
}

export function usageOf({ promptTokens, writtenTokens }: Usage): object {
  return { prompt_tokens: promptTokens, completion_tokens: writtenTokens, total_tokens: promptTokens + writtenTokens }
}
