// Through the built `lockbench serve`.
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { WebSocket } from 'ws'
import { lockbench, serve } from '../../../../fixtures/built'
import { scratchFolder } from '../../../../fixtures/support'
import { UserError } from '../../../shared/errors'

let server
beforeAll(async () => (server = await serve()))

async function statusOf(path, headers = {}) {
  const [response] = await once(get({ host: '127.0.0.1', port: server.address.port, path, headers }), 'response')
  return response.resume().statusCode
}

function handshake(search, options) {
  const socket = new WebSocket(`ws://${server.address.host}/socket${search}`, options)
  return once(socket, 'open').then(
    () => (socket.close(), 'open'),
    (error) => error.message,
  )
}

test('the page comes under a strict policy, with its script', async () => {
  const page = await fetch(server.address)
  expect(server.address.hostname).toBe('127.0.0.1')
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/)
  expect(await statusOf((await page.text()).match(/\/assets\/[^"]+\.js/)[0])).toBe(200)
})

test('the page is refused for a wrong token, Host or Origin, and served through a tunnel', async () => {
  const page = `/${server.address.search}`
  expect(await statusOf('/')).toBe(403)
  expect(await statusOf('/index.html?token=wrong')).toBe(403)
  expect(await statusOf(page, { host: 'localhost.example.com' })).toBe(403)
  expect(await statusOf(page, { origin: 'http://example.com' })).toBe(403)
  expect(await statusOf(page, { host: 'localhost:8000' })).toBe(200)
})

test('the socket is refused for a wrong token, Host or Origin', async () => {
  const { search, origin } = server.address
  expect(await handshake(search, { origin })).toBe('open')
  expect(await handshake('?token=wrong', { origin })).toMatch(/403/)
  expect(await handshake(search, {})).toMatch(/403/)
  expect(await handshake(search, { origin: 'http://127.0.0.1:1' })).toMatch(/403/)
  expect(await handshake(search, { origin: 'http://example.com', headers: { host: 'example.com' } })).toMatch(/403/)
})

test('only the files of the window are served', async () => {
  expect(await statusOf(`/../main/cli.js${server.address.search}`)).toBe(404)
  expect(await statusOf(`/assets/..%2F..%2Fmain%2Fcli.js${server.address.search}`)).toBe(404)
})

test('a bad argument, an unknown call and a garbled message are refused, and the server lives on', async () => {
  const refusal = await server.call.deleteSession({ sessionId: '../cache' }).catch((error) => error)
  expect(refusal).toBeInstanceOf(UserError)
  expect(refusal.field).toBe('sessionId')
  await expect(server.call.$call('constructor')).rejects.toThrow('not found')
  for (const garbled of ['text', Uint8Array.of(0xc0), Uint8Array.of(0xc1)]) server.socket.send(garbled)
  expect(await server.call.listJobs()).toEqual([])
})

test('a download works once', async () => {
  const { url } = await server.call.saveFile({ name: 'a', content: { kind: 'bytes', bytes: Uint8Array.of(1, 2, 3) } })
  expect([...new Uint8Array(await (await fetch(new URL(url, server.address))).arrayBuffer())]).toEqual([1, 2, 3])
  expect(await statusOf(url)).toBe(404)
})

test('an upload stays in the home, whatever its name, and reads as questions', async () => {
  const bytes = new TextEncoder().encode('question,A,B,answer\nTwo?,1,2,B\n')
  const path = await server.call.uploadFile({ name: '../../../quiz.csv', bytes })
  expect(path.startsWith(join(server.home, 'uploads'))).toBe(true)
  expect(readFileSync(path)).toEqual(Buffer.from(bytes))
  expect(await server.call.readQuestions({ source: path, folder: '' })).toMatchObject([{ answer: 1 }])
})

test("the server's folders can be listed, folders first", async () => {
  const path = scratchFolder()
  writeFileSync(join(path, 'a.csv'), '')
  mkdirSync(join(path, 'base'))
  expect((await server.call.listFolder({ path })).entries).toEqual([
    { name: 'base', path: join(path, 'base'), isFolder: true },
    { name: 'a.csv', path: join(path, 'a.csv'), isFolder: false },
  ])
})

test('a port that is in use is named', async () => {
  const { status, stderr } = await lockbench(['serve', '--port', server.address.port])
  expect([status, stderr]).toEqual([1, `Port ${server.address.port} is in use. Choose another with --port.\n`])
})
