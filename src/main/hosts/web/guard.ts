// Who may talk to `lockbench serve`: its own page, or a client with its key, on this machine or through a tunnel to it.
import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'

/** Any port, since a tunnel's near end may have another. A name that merely resolves here is someone else's site. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/

export function addressOf(request: IncomingMessage): URL | null {
  return URL.parse(request.url ?? '', 'http://localhost')
}

/** What is wrong with its Host or Origin, or null. A browser sends no Origin for the page itself, but always for a socket. */
export function wrongPlace(request: IncomingMessage): string | null {
  const { host = '', origin, upgrade } = request.headers
  if (!LOOPBACK.test(host)) return 'Wrong Host. Open Lockbench at 127.0.0.1 or localhost.'
  return (origin !== undefined || upgrade) && origin !== `http://${host}` ? 'Wrong Origin.' : null
}

/** Whether it bears the token as OpenAI's clients send their API key. */
export function hasKey({ headers }: IncomingMessage, token: string): boolean {
  const key = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? ''
  return isToken(key, token)
}

/** Why a request for the workbench is refused, or null. */
export function refusal(request: IncomingMessage, token: string): string | null {
  const misplaced = wrongPlace(request)
  if (misplaced) return misplaced
  const address = addressOf(request)
  // The page's scripts and styles are the same for everyone, and it cannot add the token to their addresses.
  if (!request.headers.upgrade && address && /^\/assets\/[\w.-]+$/.test(address.pathname)) return null
  const isRight = isToken(address?.searchParams.get('token') ?? '', token)
  return isRight ? null : 'Wrong token. Open the whole address that `lockbench serve` printed.'
}

function isToken(given: string, token: string): boolean {
  return timingSafeEqual(digest(given), digest(token))
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}
