// OpenAI's /v1/models, /v1/chat/completions and /v1/completions, for the models of one study.
import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { unescape } from 'node:querystring'
import { type CompletionEvent, type Delta, SERVING_LIMITS } from '../../../../shared/completions'
import type { ServedModels } from '../../../workbench/served-models'
import { addressOf, hasKey, wrongPlace } from '../guard'
import { ApiError, apiErrorOf, refused, refusing } from './errors'
import { chatEndpoint, completionEndpoint, type Endpoint, joinedDeltas, usageOf } from './replies'

const ENDPOINTS = new Map([
  ['POST /v1/chat/completions', chatEndpoint],
  ['POST /v1/completions', completionEndpoint],
])
const ONE_MODEL = 'GET /v1/models/'
const RETRY_SECONDS = 5

const now = (): number => Math.floor(Date.now() / 1000)

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body))
}

/** The headers wait for the first event, so that a refusal can still have its status. */
function sendEvent(response: ServerResponse, data: string): void {
  if (!response.headersSent) response.writeHead(200, { 'Content-Type': 'text/event-stream; charset=utf-8' })
  response.write(`data: ${data}\n\n`)
}

function sendError(response: ServerResponse, { status, body }: ApiError): void {
  if (response.headersSent) {
    sendEvent(response, JSON.stringify(body))
    return void response.end()
  }
  if (status === 429) response.setHeader('Retry-After', RETRY_SECONDS)
  sendJson(response, status, body)
}

/** What is past the limit is read and dropped, so that the client gets as far as the refusal. */
function bodyOf(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let bytes = 0
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length
      if (bytes <= SERVING_LIMITS.bytes) return void chunks.push(chunk)
      const message = `The request is past the limit of ${SERVING_LIMITS.bytes / 1e6} MB.`
      reject(new ApiError(413, message, { code: 'request_too_large' }))
    })
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject)
  })
}

async function complete(
  models: ServedModels,
  endpoint: Endpoint,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController()
  response.on('close', () => gone.abort())
  const body = await bodyOf(incoming)
  const asked = refusing(() => endpoint.read(body.toString()))
  const { model, stream, streamsUsage } = asked
  const request = { ...asked, ...refusing(() => models.modelNamed(model), 'model') }

  const object = endpoint.objects[stream ? 'chunk' : 'whole']
  const head = { id: `${endpoint.idPrefix}-${randomUUID()}`, object, created: now(), model }
  const choiceOf = endpoint.choicesFor(asked)
  const texts: Delta[] = []
  const begun = new Set<number>()
  function sendDelta(delta: Delta): void {
    const opening = !begun.has(delta.index) && endpoint.opening?.(delta.index)
    begun.add(delta.index)
    for (const choice of opening ? [opening, choiceOf(delta)] : [choiceOf(delta)]) {
      sendEvent(response, JSON.stringify({ ...head, choices: [choice] }))
    }
  }
  function onEvent(event: CompletionEvent): void {
    if ('refusal' in event) return sendError(response, refused(event.refusal))
    if ('delta' in event) {
      const { delta } = event
      if (stream) sendDelta(delta)
      else texts[delta.index] = joinedDeltas(texts[delta.index], delta)
      return
    }
    const last = { ...head, choices: texts.map(choiceOf), usage: usageOf(event.usage) }
    if (!stream) return sendJson(response, 200, last)
    if (streamsUsage) sendEvent(response, JSON.stringify(last))
    sendEvent(response, '[DONE]')
    response.end()
  }
  await models.ask({ request, bytes: body.length, signal: gone.signal, onEvent })
}

export function openAiRoutes(
  models: ServedModels,
  token: string,
): (request: IncomingMessage, response: ServerResponse) => void {
  const created = now()
  const described = (model: { id: string }): object => ({ ...model, object: 'model', created, owned_by: 'lockbench' })
  let inProgress = 0

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const misplaced = wrongPlace(request)
    if (misplaced) throw new ApiError(403, misplaced)
    if (!hasKey(request, token)) {
      throw new ApiError(401, 'Wrong API key. Use the one that `lockbench serve` printed.', { code: 'invalid_api_key' })
    }
    const route = `${request.method} ${addressOf(request)?.pathname}`
    if (route === 'GET /v1/models') {
      return sendJson(response, 200, { object: 'list', data: models.listed.map(described) })
    }
    if (route.startsWith(ONE_MODEL)) {
      const id = unescape(route.slice(ONE_MODEL.length))
      refusing(() => models.modelNamed(id), 'model')
      return sendJson(response, 200, described({ id }))
    }
    const endpoint = ENDPOINTS.get(route)
    if (!endpoint) {
      const known = ['GET /v1/models', ...ENDPOINTS.keys()].join(', ')
      throw new ApiError(404, `There is no ${route}. Lockbench answers ${known}.`, { code: 'unknown_url' })
    }
    if (inProgress >= SERVING_LIMITS.requests) {
      const message = `${SERVING_LIMITS.requests} requests are waiting or in progress, which is the limit.`
      throw new ApiError(429, message, { code: 'rate_limit_exceeded' })
    }
    inProgress++
    await complete(models, endpoint, request, response).finally(() => inProgress--)
  }

  return (request, response) => {
    response.setHeader('Cache-Control', 'no-store')
    answer(request, response).catch((error) => response.destroyed || sendError(response, apiErrorOf(error)))
  }
}
