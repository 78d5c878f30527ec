import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { freshHome } from '../../../../fixtures/support'
import { Cache, cacheSize, clearCache } from './cache'

const values = new Float32Array(249).fill(0.5) // 1,000 bytes on disk
const cacheOf = (diskBytes) => new Cache({ diskBytes, memoryBytes: 1 })

let folder
beforeEach(() => void (folder = join(freshHome(), 'cache')))

function fill(keys) {
  const cache = cacheOf(1e6)
  for (const key of keys) cache.set(key, values)
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1)
}

test('eviction takes what was used longest ago', () => {
  fill(['a', 'b', 'c'])
  for (const key of ['a', 'c']) cacheOf(3000).get(key)
  cacheOf(3000).set('d', values)
  expect(['a', 'b', 'c', 'd'].filter((key) => cacheOf(3000).has(key))).toEqual(['a', 'c', 'd'])
})

test('eviction spares the running job’s entries, until it ends', () => {
  fill(['a', 'b'])
  const cache = cacheOf(2000)
  expect(cache.has('a') && cache.has('b')).toBe(true)
  cache.set('c', values)
  expect(['a', 'b', 'c'].map((key) => cache.get(key))).toEqual([values, values, undefined])
  cache.endJob()
  cache.set('c', values)
  expect(cache.get('c')).toEqual(values)
  expect(cacheSize()).toBe(2000)
})

test('what a dead process left half written is swept, and a live one’s is left', () => {
  mkdirSync(folder)
  const live = `x.${process.ppid}.part`
  const dead = spawnSync(process.execPath, ['-v']).pid
  const onAnotherMachine = `y.${dead}@abc123.part`
  for (const name of [`x.${dead}.part`, live, onAnotherMachine]) writeFileSync(join(folder, name), 'half')
  clearCache()
  expect(readdirSync(folder).sort()).toEqual([live, onAnotherMachine])
})

test('a cache that cannot be written is only a miss', () => {
  writeFileSync(folder, 'a file where the folder should be')
  const cache = cacheOf(1e6)
  cache.set('a', values)
  expect(cache.get('a')).toBeUndefined()
})

test('an entry that the disk cuts short is never kept, and those that fit still are', () => {
  const script = `
    import { Cache } from ${JSON.stringify(join(import.meta.dirname, 'cache.ts'))}
    const cache = new Cache({ diskBytes: 1e9, memoryBytes: 1 })
    cache.set('large', new Float32Array(1e6))
    cache.set('small', new Float32Array(249).fill(0.5))`
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script]
  const env = { ...process.env, TSX_DISABLE_CACHE: '1' }
  expect(spawnSync('sh', ['-c', 'ulimit -f 64; exec "$@"', 'sh', ...node], { env }).status).toBe(0)
  expect(readdirSync(folder)).toHaveLength(1)
  expect(['large', 'small'].map((key) => cacheOf(1e9).get(key))).toEqual([undefined, values])
})
