// Reads the bodies of OpenAI's requests. A field that is neither honoured nor known to be harmless is refused.
import { randomInt } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { type CompletionRequest, SERVING_LIMITS } from '../../../../shared/completions'
import { fieldError, parseOrExplain, UserError } from '../../../../shared/errors'
import type { ServedModel } from '../../../../shared/model-id'
import { hasLoneSurrogate } from '../../../questions/limits'

export interface ApiRequest extends Omit<CompletionRequest, keyof ServedModel> {
  model: string
  /** A stream ends with its counts of tokens. */
  streamsUsage: boolean
}

/** They change no text, whatever they hold. */
const IGNORED = [
  'user',
  'metadata',
  'store',
  'service_tier',
  'safety_identifier',
  'prompt_cache_key',
  'prompt_cache_retention',
  'parallel_tool_calls',
]

/** They are not honoured, so each may hold only what asks for nothing. */
const NEUTRAL: Record<string, unknown[]> = {
  frequency_penalty: [0],
  presence_penalty: [0],
  repetition_penalty: [1],
  logit_bias: [{}],
  top_k: [0, -1],
  min_p: [0],
  best_of: [1],
  suffix: [''],
  tools: [[]],
  tool_choice: ['none', 'auto'],
  response_format: [{ type: 'text' }],
  modalities: [['text']],
}

const text = z.string().refine((value) => !hasLoneSurrogate(value), 'holds half of a Unicode character')
const stop = text.min(1).max(SERVING_LIMITS.stopCharacters)
const maxTokens = z.int().max(SERVING_LIMITS.tokens)
const topTokens = z.int().min(0).max(SERVING_LIMITS.topTokens)
const tokens = z.array(z.int().min(0))

const common = z.strictObject({
  model: z.string(),
  n: z.int().min(1).max(SERVING_LIMITS.texts).default(1),
  stop: z.union([stop, z.array(stop).max(SERVING_LIMITS.stops)]).default([]),
  temperature: z.number().min(0).max(2).default(1),
  top_p: z.number().min(0).max(1).default(1),
  seed: z.number().refine(Number.isInteger, 'must be a whole number').optional(),
  stream: z.boolean().default(false),
  stream_options: z.object({ include_usage: z.boolean().default(false) }).optional(),
})

const message = z.strictObject({
  role: z.enum(['system', 'developer', 'user', 'assistant']),
  content: z.union([text, z.array(z.strictObject({ type: z.literal('text', 'only text is supported'), text }))]),
  // A client may send back a reply just as it came.
  annotations: z.tuple([]).optional(),
  tool_calls: z.tuple([], 'tools are not supported').optional(),
})

const chatSchema = common.extend({
  messages: z.array(message).min(1),
  max_tokens: maxTokens.min(1).optional(),
  max_completion_tokens: maxTokens.min(1).optional(),
  logprobs: z.boolean().default(false),
  top_logprobs: topTokens.optional(),
  chat_template_kwargs: z.strictObject({ enable_thinking: z.boolean().optional() }).optional(),
})

const completionSchema = common.extend({
  prompt: z.union([text, z.array(text).min(1), tokens.min(1), z.array(tokens).min(1)]),
  max_tokens: maxTokens.min(0).default(16),
  logprobs: topTokens.optional(),
  echo: z.boolean().default(false),
})

function fieldsOf<Fields>(schema: z.ZodType<Fields> & Pick<z.ZodObject, 'shape'>, body: string): Fields {
  let json: unknown
  try {
    // A null stands for a field that was left out.
    json = JSON.parse(body, (_, value) => value ?? undefined)
  } catch {
    throw new UserError('The body is not JSON.')
  }
  if (typeof json !== 'object' || Array.isArray(json)) throw new UserError('The body is not a JSON object.')
  const honoured = Object.entries(json!).filter(([name, value]) => {
    if (Object.hasOwn(schema.shape, name)) return true
    const neutral = Object.hasOwn(NEUTRAL, name) ? NEUTRAL[name] : []
    if (IGNORED.includes(name) || neutral.some((each) => each === value || isDeepStrictEqual(each, value))) return false
    const otherwise = neutral.length > 0 ? `, or set it to ${JSON.stringify(neutral[0])}` : ''
    throw fieldError(name.slice(0, 100), `Lockbench does not honour this field. Leave it out${otherwise}.`)
  })
  return parseOrExplain(schema, Object.fromEntries(honoured), 'The request')
}

function commonOf(fields: z.infer<typeof common>): Omit<ApiRequest, 'prompts' | 'echo'> {
  return {
    model: fields.model,
    copies: fields.n,
    stop: [fields.stop].flat(),
    temperature: fields.temperature,
    topP: fields.top_p,
    seed: fields.seed ?? randomInt(2 ** 47),
    stream: fields.stream,
    streamsUsage: fields.stream_options?.include_usage ?? false,
  }
}

export function readChatRequest(body: string): ApiRequest {
  const fields = fieldsOf(chatSchema, body)
  const { logprobs, top_logprobs = 0, max_tokens, max_completion_tokens = max_tokens } = fields
  if (top_logprobs > 0 && !logprobs) throw fieldError('top_logprobs', 'needs "logprobs" to be true.')
  if (max_tokens !== undefined && max_tokens !== max_completion_tokens) {
    throw fieldError('max_tokens', 'differs from "max_completion_tokens". Give one of them.')
  }
  const messages = fields.messages.map(({ role, content }) => ({
    role: role === 'developer' ? ('system' as const) : role,
    content: typeof content === 'string' ? content : content.map((part) => part.text).join('\n'),
  }))
  return {
    ...commonOf(fields),
    prompts: [{ messages, thinking: fields.chat_template_kwargs?.enable_thinking }],
    maxTokens: max_completion_tokens,
    topTokens: logprobs ? top_logprobs : undefined,
    echo: false,
  }
}

export function readCompletionRequest(body: string): ApiRequest {
  const fields = fieldsOf(completionSchema, body)
  const { prompt, n } = fields
  const isOne = typeof prompt === 'string' || typeof prompt[0] === 'number'
  const prompts = (isOne ? [prompt] : prompt) as ApiRequest['prompts']
  if (prompts.length * n > SERVING_LIMITS.texts) {
    throw fieldError('prompt', `asks for ${prompts.length * n} texts, and the limit is ${SERVING_LIMITS.texts}.`)
  }
  return { ...commonOf(fields), prompts, maxTokens: fields.max_tokens, topTokens: fields.logprobs, echo: fields.echo }
}
