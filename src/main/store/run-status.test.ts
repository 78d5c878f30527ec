import { spawnSync } from 'node:child_process'
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readJson, smallStudy } from '../../../fixtures/built'
import { scratchFolder, writeFiles } from '../../../fixtures/support'
import { newRunRecord } from '../../shared/session'
import { readStatuses, writeStatus } from './run-status'

function statusOf(changes, minutesSilent = 0) {
  const [own, folder] = [scratchFolder(), scratchFolder()]
  const record = newRunRecord(smallStudy().placed)
  const name = `${record.id}.json`
  writeStatus(own, record)
  writeFiles({ [name]: { ...readJson(join(own, name)), ...changes } }, folder)
  const touched = new Date(Date.now() - minutesSilent * 60e3)
  utimesSync(join(folder, name), touched, touched)
  return readStatuses(folder)[0].status
}

const dead = spawnSync('true').pid

test('a run on another machine is running until its file falls silent, whatever its process id means here', () => {
  expect(statusOf({ pid: dead, owner: `${dead}@abc123` }, 1)).toBe('running')
  expect(statusOf({ owner: `${process.pid}@abc123` }, 6)).toBe('interrupted')
})

test('a run whose status names no machine goes by its process id', () => {
  expect(statusOf({ owner: undefined })).toBe('running')
  expect(statusOf({ pid: dead, owner: undefined })).toBe('interrupted')
})
