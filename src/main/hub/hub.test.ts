import { execFile, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { filesOf, refuse } from '../../../fixtures/stand-in-hub'
import { expectWhole, fetchModel, find, hubWithModel, MODEL, WEIGHTS } from '../../../fixtures/stand-in-model'
import { scratchFolder, caller, writeFiles } from '../../../fixtures/support'
import { Cancelled } from '../../shared/errors'

// The waits between tries are not sat out.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original()
  return { ...timers, setTimeout: (_, ...rest) => timers.setTimeout(1, ...rest) }
})

const BLOB = createHash('sha256').update(WEIGHTS).digest('hex')
const offsetOf = ({ headers }) => Number(/\d+/.exec(headers.range ?? '0')[0])

/** Sends `bytes` of what was asked for, and then does `next` to the connection. */
function sendPart(bytes, next) {
  return (request, response) => {
    const from = offsetOf(request)
    if (from + bytes >= WEIGHTS.length) return false
    response.writeHead(from ? 206 : 200, { 'content-length': WEIGHTS.length - from })
    response.write(WEIGHTS.subarray(from, from + bytes), () => next(response))
    return true
  }
}

describe('the cache', () => {
  test('gets only the files that are needed, laid out as Python lays them', async () => {
    const hub = await hubWithModel({ ...MODEL, 'pytorch_model.bin': 'x', 'modeling.py': 'x', 'onnx/config.json': '{}' })
    const { folder, commit } = await fetchModel()
    expect([commit, folder]).toEqual([hub.commit, join(hub.repo, 'snapshots', hub.commit)])
    expect(readdirSync(folder)).toEqual(['config.json', 'model.safetensors', 'tokenizer.json', 'tokenizer_config.json'])
    expect(readlinkSync(join(folder, 'model.safetensors'))).toBe(`../../blobs/${BLOB}`)
    expect(readFileSync(join(hub.repo, 'refs/main'), 'utf8')).toBe(hub.commit)
    expectWhole({ folder })
  })

  test('gets a lock’s record of its training questions before its weights', async () => {
    await hubWithModel({ ...MODEL, 'trained-on.json': '{}' })
    expect(readdirSync((await find()).folder)).toContain('trained-on.json')
  })

  test('is where HF_HUB_CACHE says', async () => {
    await hubWithModel()
    const cache = scratchFolder()
    vi.stubEnv('HF_HUB_CACHE', cache)
    expect((await find()).folder.startsWith(join(cache, 'models--lab--tiny'))).toBe(true)
  })

  test("holds no weights until they are asked for, and then just the index's shards", async () => {
    const files = filesOf('models/mistral')
    const hub = await hubWithModel({ ...files, 'consolidated.safetensors': 'x' })
    const shards = Object.keys(files).filter((name) => name.endsWith('.safetensors'))
    expect((await find()).pending).toEqual(shards.map((file) => ({ file, bytes: files[file].length })))
    expect(hub.cdn.requests).toEqual([])
    const fractions = []
    await fetchModel({}, { ...caller, onProgress: ({ fraction }) => fractions.push(fraction) })
    expect(hub.cdn.requests).toHaveLength(shards.length)
    expect(fractions.at(-1)).toBe(1)
    expect((await find()).pending).toEqual([])
  })

  test('follows a branch that moves, and reuses the weights that did not change', async () => {
    const hub = await hubWithModel()
    await fetchModel()
    const commit = hub.publish('lab/tiny', { ...MODEL, 'README.md': 'new' })
    expect((await fetchModel()).commit).toBe(commit)
    expect(hub.cdn.requests).toHaveLength(1)
  })

  test('serves a pinned commit, and anything under HF_HUB_OFFLINE, with no request', async () => {
    const hub = await hubWithModel()
    await fetchModel()
    hub.requests.length = 0
    expectWhole(await fetchModel({ revision: hub.commit }))
    vi.stubEnv('HF_HUB_OFFLINE', '1')
    expectWhole(await fetchModel())
    await expect(find({ model: 'lab/other' })).rejects.toThrow(/lab\/other has not been downloaded.*HF_HUB_OFFLINE/)
    expect(hub.requests).toEqual([])
  })

  test('serves the last whole commit when the hub is down, even one that Python downloaded', async () => {
    const hub = await hubWithModel()
    await fetchModel()
    hub.publish('lab/tiny', { ...MODEL, 'model.safetensors': 'newer' })
    await find()
    rmSync(join(hub.repo, 'lockbench'), { recursive: true })
    hub.intercept = (_, response) => refuse(response, 503)
    const located = await fetchModel()
    expectWhole(located)
    expect(located.warning).toMatch(/may be old.*HTTP 503/)
  })
})

describe('a download', () => {
  test('carries on from where each dropped connection left it', async () => {
    const hub = await hubWithModel()
    hub.cdn.intercept = sendPart(Math.ceil(WEIGHTS.length / 7), (response) => setTimeout(() => response.destroy(), 50))
    expectWhole(await fetchModel())
    expect(hub.cdn.requests.map(offsetOf).at(-1)).toBeGreaterThan(WEIGHTS.length / 2)
  })

  test('that is cancelled leaves no file in the snapshot, and resumes', async () => {
    const hub = await hubWithModel()
    hub.cdn.intercept = sendPart(1000, () => {})
    const controller = new AbortController()
    const cancelled = fetchModel({}, { signal: controller.signal, onProgress: () => controller.abort() })
    await expect(cancelled).rejects.toThrow(Cancelled)
    const { folder, pending } = await find()
    expect(existsSync(join(folder, 'model.safetensors'))).toBe(false)
    expect(pending[0].bytes).toBe(WEIGHTS.length - 1000)
    hub.cdn.intercept = undefined
    expectWhole(await fetchModel())
    expect(hub.cdn.requests.map(offsetOf)).toEqual([0, 1000])
  })

  test("takes over a dead process's file, and leaves a live one's alone", async () => {
    const hub = await hubWithModel()
    const [dead, live] = [spawnSync('true').pid, process.ppid].map((pid) => `blobs/${BLOB}.${pid}.incomplete`)
    writeFiles({ [dead]: WEIGHTS.subarray(0, 500), [live]: WEIGHTS.subarray(0, 900) }, hub.repo)
    expectWhole(await fetchModel())
    expect(hub.cdn.requests.map(offsetOf)).toEqual([500])
    expect([dead, live].map((name) => existsSync(join(hub.repo, name)))).toEqual([false, true])
  })

  test("leaves another machine's file alone until it has fallen silent, whatever its process id means here", async () => {
    const hub = await hubWithModel()
    const [live, silent] = [spawnSync('true').pid, process.ppid].map(
      (pid) => `blobs/${BLOB}.${pid}@abc123-1.incomplete`,
    )
    writeFiles({ [silent]: WEIGHTS.subarray(0, 500), [live]: WEIGHTS.subarray(0, 900) }, hub.repo)
    const anHourAgo = new Date(Date.now() - 3600e3)
    utimesSync(join(hub.repo, silent), anHourAgo, anHourAgo)
    expectWhole(await fetchModel())
    expect(hub.cdn.requests.map(offsetOf)).toEqual([500])
    expect([silent, live].map((name) => existsSync(join(hub.repo, name)))).toEqual([false, true])
  })

  test('starts again where the server ignores the range', async () => {
    const hub = await hubWithModel()
    writeFiles({ [`blobs/${BLOB}.0.incomplete`]: WEIGHTS.subarray(0, 500) }, hub.repo)
    hub.cdn.intercept = (_, response) => response.end(WEIGHTS)
    expectWhole(await fetchModel())
  })

  test('that fails its checksum is discarded, and the next one works', async () => {
    const hub = await hubWithModel()
    hub.cdn.intercept = (_, response) => response.end(Buffer.alloc(WEIGHTS.length))
    await expect(fetchModel()).rejects.toThrow('model.safetensors of lab/tiny failed its checksum')
    hub.cdn.intercept = undefined
    expectWhole(await fetchModel())
  })

  test('asked for twice at once is made once', async () => {
    const hub = await hubWithModel()
    for (const located of await Promise.all([fetchModel(), fetchModel()])) expectWhole(located)
    expect(hub.cdn.requests).toHaveLength(1)
  })

  test('whose write is cut short says so, leaves no file in the snapshot, and resumes', async () => {
    const hub = await hubWithModel()
    await find()
    // A limit on the size of files cuts a write short and fails the next, as a full disk does.
    const script = `const { locate } = await import('./src/main/checkpoint/locate.ts')
      const caller = { signal: new AbortController().signal, onProgress() {} }
      await (await locate({ model: 'lab/tiny' }, '/', caller)).fetchWeights(caller).catch((error) => console.log(error.message))`
    const limited = 'ulimit -f 3 && TSX_DISABLE_CACHE=1 exec "$0" --import tsx --input-type module -e "$1"'
    const { stdout } = await promisify(execFile)('bash', ['-c', limited, process.execPath, script])
    expect(stdout).toMatch(/lab\/tiny cannot be saved in .*Make room/)
    expect(existsSync(join((await find()).folder, 'model.safetensors'))).toBe(false)
    expectWhole(await fetchModel())
    expect(hub.cdn.requests.map(offsetOf)).toEqual([0, 3072])
  })

  test('that stalls is dropped, and carries on', async () => {
    const hub = await hubWithModel()
    const located = await find()
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.5')
    hub.cdn.intercept = sendPart(Math.ceil(WEIGHTS.length / 2), () => {})
    await located.fetchWeights(caller)
    expectWhole(located)
    expect(hub.cdn.requests.map(offsetOf).at(-1)).toBe(Math.ceil(WEIGHTS.length / 2))
  })

  test('that the disk cannot hold is refused before it starts', async () => {
    const hub = await hubWithModel()
    const entry = { type: 'file', path: 'model.safetensors', size: 1e15, oid: BLOB }
    hub.intercept = ({ url }, response) => url.includes('cursor') && response.end(JSON.stringify([entry]))
    hub.publish('lab/tiny', { 'config.json': '{}', a: '', b: '', c: '', d: '' })
    await expect(fetchModel()).rejects.toThrow(/needs 1000000.0 GB.*HF_HUB_CACHE/)
    expect(hub.cdn.requests).toEqual([])
  })
})

describe('a refusal names its cause', () => {
  test('a gated model, with where to accept its licence', async () => {
    const hub = await hubWithModel()
    hub.intercept = ({ url }, response) =>
      url.includes('/resolve/') && refuse(response, 401, { 'x-error-code': 'GatedRepo' })
    await expect(find()).rejects.toThrow(`lab/tiny is gated. Accept its licence at ${hub.url}/lab/tiny`)
  })

  test.each([
    [{ model: 'lab/absent' }, MODEL, /HTTP 404 for lab\/absent/],
    [{ revision: 'v9' }, MODEL, /no such revision/],
    [{ revision: '../../x' }, MODEL, /is not a revision/],
    [{ subfolder: '../other' }, MODEL, /subfolder "..\/other" leads out/],
    [{ subfolder: '/other' }, MODEL, /leads out/],
    [{}, { ...MODEL, '../outside.json': '{}' }, /lists the file "..\/outside.json", which is outside/],
    [{}, { 'config.json': '{}', 'model.safetensors.index.json': '{"weight_map":{"a":"../x"}}' }, /shard "..\/x"/],
    [{}, { 'config.json': '{}', 'pytorch_model.bin': 'x' }, /pickled.*Convert/],
    [{}, filesOf('adapters/lora'), /Give it as \{ "adapter"/],
    [{}, filesOf('models/qwen2', 'final/'), /Set "subfolder" to one of: final/],
  ])('case %#: %j', async (more, files, message) => {
    const hub = await hubWithModel(files)
    await expect(find(more)).rejects.toThrow(message)
    expect(hub.cdn.requests).toEqual([])
  })
})
