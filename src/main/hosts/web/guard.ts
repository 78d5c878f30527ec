// Who may talk to `lockbench serve`: a page that it served itself, on this machine or through a tunnel to it.
import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'

/** Any port, since a tunnel's near end may have another. A name that merely resolves here is someone else's site. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/

export function addressOf(request: IncomingMessage): URL | null {
  return URL.parse(request.url ?? '', 'http://localhost')
}

/** Why a request is refused, or null. A browser sends no Origin for the page itself, but always for a socket. */
export function refusal(request: IncomingMessage, token: string): string | null {
  const { host = '', origin, upgrade } = request.headers
  const address = addressOf(request)
  if (!LOOPBACK.test(host)) return 'Wrong Host. Open Lockbench at 127.0.0.1 or localhost.'
  if ((origin !== undefined || upgrade) && origin !== `http://${host}`) return 'Wrong Origin.'
  // The page's scripts and styles are the same for everyone, and it cannot add the token to their addresses.
  if (!upgrade && address && /^\/assets\/[\w.-]+$/.test(address.pathname)) return null
  const isRight = timingSafeEqual(digest(address?.searchParams.get('token') ?? ''), digest(token))
  return isRight ? null : 'Wrong token. Open the whole address that `lockbench serve` printed.'
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}
