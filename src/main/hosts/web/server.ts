// The workbench in a browser: the window's files over HTTP and the contract over a WebSocket, on 127.0.0.1 alone.
import { randomBytes, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { LRUCache } from 'lru-cache'
import sirv from 'sirv'
import { WebSocketServer } from 'ws'
import { MAX_UPLOAD_BYTES } from '../../../shared/client'
import { messageOf, UserError } from '../../../shared/errors'
import type { Chunks } from '../../files/output'
import type { ServedModels } from '../../workbench/served-models'
import type { Host, Workbench } from '../../workbench/service'
import { CONTENT_SECURITY_POLICY } from '../policy'
import { addressOf, refusal } from './guard'
import { openAiRoutes } from './openai/routes'

const HEADERS = new Map([
  ['Content-Security-Policy', `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`],
  ['Referrer-Policy', 'no-referrer'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
])

/**
 * Returns the address to open, with its token. Port 0 is any free one.
 * @param models What to answer OpenAI's API with, under /v1.
 */
export async function serve(workbench: Workbench, port: number, models?: ServedModels): Promise<string> {
  const token = randomBytes(24).toString('hex')
  const downloads = new LRUCache<string, Chunks>({ ttl: 10 * 60e3, ttlAutopurge: true })
  const host: Host = {
    async choosePath() {
      throw new UserError("A browser cannot choose among the server's files. Type the path.")
    },
    async saveFile(_name, make) {
      const path = `/download/${randomUUID()}`
      downloads.set(path, await make())
      return { url: `${path}?token=${token}` }
    },
  }

  const files = sirv(join(import.meta.dirname, '../renderer'), { dev: true })
  const api = models && openAiRoutes(models, token)
  const server = createServer((request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value)
    const path = addressOf(request)?.pathname ?? ''
    if (api && path.startsWith('/v1/')) return api(request, response)
    const refused = refusal(request, token)
    if (refused) return void response.writeHead(403, { 'Content-Type': 'text/plain' }).end(refused)
    const chunks = downloads.get(path)
    downloads.delete(path)
    if (chunks) download(chunks, response)
    else files(request, response)
  })

  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_UPLOAD_BYTES + 1e6,
    verifyClient: ({ req }, accept) => accept(refusal(req, token) === null, 403),
  })
  server.on('upgrade', (request, stream, head) =>
    sockets.handleUpgrade(request, stream, head, (socket) => {
      const detach = workbench.attach(
        { send: (bytes) => socket.send(bytes), onMessage: (receive) => socket.on('message', receive) },
        host,
      )
      socket.on('close', detach).on('error', () => socket.terminate())
    }),
  )

  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${messageOf(error)})`
    throw new UserError(`Port ${port} ${cause}. Choose another with --port.`)
  })
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`
}

/** The link that the page follows gives the file its name. */
function download(chunks: Chunks, response: ServerResponse): void {
  response.writeHead(200, {
    'Content-Type': 'application/octet-stream',
    'Content-Disposition': 'attachment',
    'Cache-Control': 'no-store',
  })
  pipeline(chunks, response).catch(() => response.destroy())
}
