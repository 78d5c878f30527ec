import { spawnSync } from 'node:child_process'
import { readdirSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { scratchFolder, writeFiles } from '../../../fixtures/support'
import { claim, dropClaimOf, isClaimed } from './claim'
import { keepTouching, OWNER, SILENCE_MS, stopTouching } from './owner'
import { removeAbandonedDrafts } from './whole-write'

const DEAD = spawnSync('true').pid
const here = (pid) => OWNER.replace(/^\d+/, pid)
const elsewhere = (pid) => `${pid}@abc123`

function silence(path) {
  const then = new Date(Date.now() - SILENCE_MS - 1000)
  utimesSync(path, then, then)
}

afterEach(() => vi.useRealTimers())

test('a draft goes by its process on this machine, and by its silence on another', () => {
  const owners = [here(DEAD), elsewhere(process.pid), here(process.ppid), elsewhere(DEAD)]
  const names = owners.map((owner) => `.lockbench-${owner}.abc.tmp`)
  const folder = writeFiles(Object.fromEntries(names.map((name) => [name, ''])))
  for (const name of names.slice(1, 3)) silence(join(folder, name))
  removeAbandonedDrafts(folder)
  expect(readdirSync(folder).sort()).toEqual(names.slice(2).sort())
})

test('a file that is held never falls silent', async () => {
  const path = join(writeFiles({ held: '' }), 'held')
  silence(path)
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  keepTouching(path)
  vi.advanceTimersByTime(SILENCE_MS / 10)
  stopTouching(path)
  vi.useRealTimers()
  await expect.poll(() => Date.now() - statSync(path).mtimeMs).toBeLessThan(SILENCE_MS / 10)
})

test('a folder has one claimant at a time', async () => {
  const folder = scratchFolder()
  const release = await claim(folder)
  expect(await claim(folder)).toBeNull()
  release()
  expect([isClaimed(folder), readdirSync(folder)]).toEqual([false, []])
})

test('another machine’s claim holds until it falls silent, or its job is known to have ended', async () => {
  const name = `.claim-${elsewhere(DEAD)}.12_3`
  const [silent, ended] = [0, 1].map(() => writeFiles({ [name]: '' }))
  dropClaimOf(ended, '12_30')
  expect([await claim(silent), await claim(ended)]).toEqual([null, null])

  silence(join(silent, name))
  dropClaimOf(ended, '12_3')
  for (const folder of [silent, ended]) {
    const release = await claim(folder)
    expect(readdirSync(folder)).toEqual([`.claim-${OWNER}`])
    release()
  }
})
