// `lockbench sweep --slurm`, against a real Slurm. It is left out where scripts/local-slurm.sh cannot start one.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { cpuHome, lockbench } from '../../../../fixtures/built'
import { FIXTURES } from '../../../../fixtures/support'
import { numbersIn, sweepFile } from '../../../../fixtures/sweeps'

const SCRIPT = join(FIXTURES, '../scripts/local-slurm.sh')
const PATIENCE = { timeout: 90_000, interval: 50 }

const squeue = (format) => execFileSync('squeue', ['--noheader', '--array', `--format=${format}`], { encoding: 'utf8' })

describe.runIf(spawnSync(SCRIPT, ['--check']).status === 0)('with a local Slurm', () => {
  let slurm
  beforeAll(async () => {
    // It lasts until its input is closed, and so never outlives this process.
    slurm = spawn(SCRIPT, ['sh', '-c', 'echo "$SLURM_CONF"; cat'], { stdio: ['pipe', 'pipe', 'inherit'] })
    const { value: conf } = await createInterface(slurm.stdout)[Symbol.asyncIterator]().next()
    if (!conf) throw new Error('Slurm did not start.')
    vi.stubEnv('SLURM_CONF', conf)
    vi.stubEnv('LOCKBENCH_THREADS', '1')
  })
  afterAll(async () => {
    slurm.stdin.end()
    if (slurm.exitCode === null) await once(slurm, 'close')
  })

  test('a sweep gives the numbers that it gives locally, though a job is killed', { timeout: 300_000 }, async () => {
    const file = sweepFile({ trainingSeed: [1, 2] }, { epochs: 3 })
    const out = join(dirname(file), `it's 100%a $(id) "here"`)
    const home = cpuHome()
    const submit = (...options) => lockbench(['sweep', file, '--out', out, '--slurm', '--', ...options], home)

    const refused = await submit('--partition=none')
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/submitted nothing\.\n.*partition/)])

    const submitted = await submit('--hold', '--comment', 'my own words', '--array=%1')
    const [, array] = /Submitted 2 jobs as Slurm's array (\d+)/.exec(submitted.stdout)
    const again = await submit()
    expect(again.stdout).toContain(`trainingSeed-2  queued as job ${array}_1`)
    expect(squeue('%i %k')).toBe(`${array}_0 my own words\n${array}_1 my own words\n`)

    execFileSync('scontrol', ['release', array])
    const victim = join(out, 'trainingSeed-1')
    await expect.poll(() => existsSync(join(victim, 'lock/checkpoint.safetensors')), PATIENCE).toBe(true)
    // As when memory runs out. `scancel` would give it time to tidy up.
    const claim = readdirSync(victim).find((name) => name.startsWith('.claim'))
    process.kill(Number(/\d+/.exec(claim)[0]), 'SIGKILL')
    await expect.poll(() => squeue('%i'), { ...PATIENCE, interval: 500 }).toBe('')
    expect(existsSync(join(victim, 'run.json'))).toBe(false)
    expect(readFileSync(join(out, `slurm/${array}_1.log`), 'utf8')).toContain('trainingSeed-2: finished')
    // As if the job had run on another node, whose claim would be believed for minutes.
    renameSync(join(victim, claim), join(victim, claim.replace(/@\w+/, '@abc123')))

    const madeGood = await submit('--wait')
    expect(madeGood.status, madeGood.stderr).toBe(0)
    expect(madeGood.stdout).toMatch(/Submitted 1 job [^]*2 of 2 combinations finished/)

    const local = join(dirname(file), 'local')
    await lockbench(['sweep', file, '--out', local])
    for (const name of ['trainingSeed-1', 'trainingSeed-2']) {
      expect(numbersIn(join(out, name))).toEqual(numbersIn(join(local, name)))
    }
    const [table, localTable] = [out, local].map((folder) => readFileSync(join(folder, 'comparison/table.tex'), 'utf8'))
    expect(table).toBe(localTable)
  })
})
