// `lockbench sweep`, through the built command line.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cpuHome, lockbench, readJson, smallStudy, start } from '../../../../fixtures/built'
import { filesOf, standInHub } from '../../../../fixtures/stand-in-hub'
import { caller, scratchFolder, writeFiles } from '../../../../fixtures/support'
import { numbersIn, sweepFile } from '../../../../fixtures/sweeps'
import { fetchModels } from '../../study/sweep/fetch-models'
import { planSweep } from '../../study/sweep/plan'
import { withinAllocation } from './sweep-job'

const home = cpuHome()

test('a sweep shows its cost, is resumed after a kill, and equals its plain files run by hand', async () => {
  const file = sweepFile({ trainingSeed: [1, 2] })
  const out = join(dirname(file), 'out')
  const [first, second] = [1, 2].map((seed) => join(out, `trainingSeed-${seed}`))
  const command = ['sweep', file, '--out', out]
  const checked = await lockbench([...command, '--check'], home)
  expect(checked.stdout).toMatch(
    /2 trainings and 2 runs\nTime +about \d+ (s|min) in all.*\nMemory.*\nDisk.*\nDownload +nothing/,
  )
  expect(existsSync(out)).toBe(false)

  const killed = start(command, home)
  await killed.says(/2 of 2/)
  killed.child.kill('SIGKILL')
  await killed.ended
  expect(existsSync(join(second, 'run.json'))).toBe(false)
  const written = statSync(join(first, 'run.json')).mtimeMs
  const resumed = await lockbench(command, home)
  expect(resumed.status, resumed.stderr).toBe(0)
  expect(resumed.stdout).toMatch(/2 combinations, 1 finished[^]*2 of 2 combinations finished/)
  expect(statSync(join(first, 'run.json')).mtimeMs).toBe(written)
  expect(readdirSync(second).sort()).toEqual(['lock', 'recipe.json', 'run.json', 'study.json'])
  expect(readFileSync(join(out, 'comparison/table.tex'), 'utf8')).toContain('Tiny')

  const [a, b] = [first, second].map((folder) => readJson(join(folder, 'run.json')))
  expect([a.study.name, b.study.name, b.study.trainingSeed, b.study.steerLayers]).toEqual(['Tiny', 'Tiny', 2, [1]])
  expect(a.questions).toEqual(b.questions)
  expect(numbersIn(first).weights).not.toBe(numbersIn(second).weights)
  const byHand = scratchFolder()
  await lockbench(['train', join(second, 'recipe.json'), '--out', join(byHand, 'lock')], home)
  await lockbench(['run', second, '--out', join(byHand, 'run.json')])
  expect(numbersIn(byHand)).toEqual(numbersIn(second))

  for (const [changed, fault] of [
    [[{ trainingSeed: [1, 2] }, { epochs: 2 }], /trainingSeed-1 was made with another recipe .*"training" differs/],
    [[{ trainingSeed: [1] }], /trainingSeed-2 holds a combination that the sweep no longer has/],
  ]) {
    const refused = await lockbench(
      ['sweep', sweepFile(changed[0], { ...changed[1], folder: dirname(file) }), '--out', out],
      home,
    )
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(fault)])
  }
})

test('a failure stops no other, whether it shows before the start or after, and can be mended', async () => {
  const { file: study, placed } = smallStudy({ randomDraws: 1 }, 8)
  const out = join(placed.folder, 'out')
  const sweep = (layers) => {
    writeFiles({ 'sweep.json': { study, vary: { steerLayers: layers.map((layer) => [layer]) } } }, placed.folder)
    return ['sweep', join(placed.folder, 'sweep.json'), '--out', out]
  }
  const running = start(sweep([99, 1, 2]), home)
  await running.says(/cannot run/)
  await expect.poll(() => existsSync(join(out, 'steerLayers-2_run/study.json')), { interval: 5 }).toBe(true)
  writeFiles({ 'steerLayers-2_run/study.json': '{' }, out)
  const { status, stdout } = await running.ended
  expect(status).toBe(1)
  expect(stdout).toMatch(/99_run +failed: .*no layer 99.*\n.*1_run +finished\n.*2_run +failed: .*not valid JSON/)

  const mended = await lockbench(sweep([1, 2]), home)
  expect(mended.status, mended.stderr).toBe(0)
  expect(readdirSync(out).sort()).toEqual(['combinations.json', 'comparison', 'steerLayers-1_run', 'steerLayers-2_run'])
})

test('a hub base that was fetched for the jobs serves them with no hub, and their studies name its commit', async () => {
  const hub = await standInHub()
  const commit = hub.publish('lab/tiny', filesOf('../models/demo/base'))
  const ownHome = cpuHome()
  vi.stubEnv('HF_HUB_CACHE', join(ownHome, 'hub-cache'))
  const file = sweepFile({ base: ['lab/tiny'] })
  const out = join(dirname(file), 'out')
  await fetchModels((await planSweep({ file }, out)).combinations, out, caller)
  const { status, stderr } = await lockbench(['sweep', file, '--out', out], ownHome)
  expect(status, stderr).toBe(0)
  expect(readJson(join(out, 'run/study.json')).base).toEqual({ model: 'lab/tiny', revision: commit })
})

test.each([
  [[], /already holds other files/],
  [['--', '--time=5'], /--slurm is not given/],
  [['--slurm', '--', '--array=0-3'], /the sweep makes the array/],
])('a folder in use, or the options %j, are refused', async (options, fault) => {
  const out = writeFiles({ 'notes.txt': 'mine' })
  const { status, stderr } = await lockbench(['sweep', sweepFile({}), '--out', out, ...options], home)
  expect([status, stderr, readdirSync(out)]).toEqual([1, expect.stringMatching(fault), ['notes.txt']])
})

test('a job keeps to the cores and the memory that it was given, unless told otherwise', () => {
  process.env.LOCKBENCH_HOME = home
  const env = { SLURM_CPUS_ON_NODE: '2', SLURM_MEM_PER_CPU: '256' }
  expect(withinAllocation({}, env)).toEqual({ threads: 2, memory: String((0.8 * 2 ** 29) / 1e9) })
  expect(withinAllocation({ threads: 3, memory: '2' }, env)).toEqual({ threads: 3, memory: '2' })
  expect(withinAllocation({}, { SLURM_MEM_PER_NODE: '0' })).toEqual({})
})
