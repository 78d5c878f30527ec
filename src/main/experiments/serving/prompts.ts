// A client's prompts as tokens, each with the most that may be written after it. What cannot be run is refused.
import { type ChatPrompt, type CompletionRequest, SERVING_LIMITS, TOO_LONG } from '../../../shared/completions'
import { blaming, UserError } from '../../../shared/errors'
import { withCommas } from '../../../shared/format'
import { replyStartOf } from '../../checkpoint/chat-template'
import { type Tokenizer, withOpening } from '../../checkpoint/tokenizer'
import { describe } from '../../engine/architectures'
import { vocabularyOf } from '../../engine/decoding/head'
import { sum } from '../../stats/summaries'
import { studiedModel } from '../common/passes'
import type { Subject } from '../common/subject'

/** Where a request names no limit. Memory is set aside for all that a text might come to. */
const USUAL_TOKENS = 2048

export interface ServedPrompt {
  text: string
  tokens: number[]
  maxTokens: number
  isChat: boolean
}

/** It ends where a study's chat prompt does, so the same turns give the same text. */
function chatText({ chatTemplate }: Tokenizer, { messages }: ChatPrompt, thinking: boolean): string {
  if (!chatTemplate) throw new UserError('This model has no chat template. Use /v1/completions.')
  const { lead, space } = replyStartOf(chatTemplate)
  const text = chatTemplate(messages, thinking) + lead
  if (messages.some(({ role, content }) => role === 'system' && !text.includes(content.trim()))) {
    throw new UserError("This model's chat template leaves out a system message. Put its text in a user's.")
  }
  if (thinking && text === chatTemplate(messages, false) + lead) {
    throw new UserError("This model's chat template has no thinking to turn on.")
  }
  return space ? text.replace(/ $/, '') : text
}

function encoded(
  { study: { task } }: Subject,
  tokenizer: Tokenizer,
  prompt: CompletionRequest['prompts'][number],
): Omit<ServedPrompt, 'maxTokens'> {
  if (Array.isArray(prompt)) return { text: tokenizer.decode(prompt), tokens: prompt, isChat: false }
  if (typeof prompt === 'string') {
    return { text: prompt, tokens: withOpening(tokenizer.encode(prompt), tokenizer.opening), isChat: false }
  }
  const text = chatText(tokenizer, prompt, prompt.thinking ?? (task.kind === 'written' && task.thinking))
  return { text, tokens: tokenizer.encode(text), isChat: true }
}

export async function servedPrompts(subject: Subject, request: CompletionRequest): Promise<ServedPrompt[]> {
  const { model, tokenizer } = studiedModel(subject, request.role)
  const context = Math.min(describe(model).context, SERVING_LIMITS.tokens)
  const vocabulary = vocabularyOf(model)
  const prompts: ServedPrompt[] = []
  for (const each of request.prompts) {
    const field = typeof each === 'object' && 'messages' in each ? 'messages' : 'prompt'
    const prompt = await blaming(field, () => encoded(subject, tokenizer!, each))
    const { length } = prompt.tokens
    if (length === 0) throw new UserError('A prompt has no tokens.', field)
    const stray = prompt.tokens.find((token) => token >= vocabulary)
    if (stray !== undefined) {
      throw new UserError(`There is no token ${stray}. This model's are 0 to ${vocabulary - 1}.`, field)
    }
    const maxTokens = request.maxTokens ?? Math.max(1, Math.min(USUAL_TOKENS, context - length))
    // The last token that is written is never read, and lm-evaluation-harness counts on that.
    if (length + Math.max(0, maxTokens - 1) > context) {
      const asked = `A prompt of ${withCommas(length)} tokens and a text of ${withCommas(maxTokens)}`
      throw new UserError(`${asked} do not fit the maximum context length, which is ${withCommas(context)}.`, TOO_LONG)
    }
    prompts.push({ ...prompt, maxTokens })
  }
  checkLogProbabilities(request, prompts)
  return prompts
}

function checkLogProbabilities({ topTokens, copies, echo }: CompletionRequest, prompts: ServedPrompt[]): void {
  if (topTokens === undefined) return
  const scored = sum(prompts.map(({ tokens, maxTokens }) => (echo ? tokens.length : 0) + maxTokens))
  const count = scored * copies * (1 + topTokens)
  if (count <= SERVING_LIMITS.logProbabilities) return
  const limit = withCommas(SERVING_LIMITS.logProbabilities)
  throw new UserError(
    `This could come to ${withCommas(count)} log-probabilities, and the limit is ${limit}.`,
    'logprobs',
  )
}
