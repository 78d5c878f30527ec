// The choice of device, through the built command line. Pointing Vulkan at no driver takes the GPU away on Linux.
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { lockbench, readJson, smallStudy } from '../../../../fixtures/built'
import { scratchFolder } from '../../../../fixtures/support'
import { disagreement } from './device'

const { file } = smallStudy({}, 8)

async function run(home, ...options) {
  const out = join(scratchFolder(), 'run.json')
  const ended = await lockbench(['run', file, '--out', out, ...options], home)
  return { ...ended, run: ended.status === 0 && readJson(out) }
}

describe.runIf(process.platform === 'linux')('with no GPU', () => {
  vi.stubEnv('VK_ICD_FILENAMES', join(scratchFolder(), 'none.json'))

  test('webgpu by name fails, and says why', async () => {
    const { status, stderr } = await run(scratchFolder(), '--device', 'webgpu')
    expect(status).toBe(1)
    expect(stderr).toMatch(/The device webgpu cannot be used: .*adapter.*Choose auto or cpu\.\n$/)
  })

  test('auto uses the CPU, and warns only where a GPU that it remembers has gone', async () => {
    const home = scratchFolder()
    const first = await run(home)
    expect(first.run.device).toBe('cpu')
    expect(first.run.warnings.join() + first.stderr).not.toMatch(/GPU/)

    for (const name of readdirSync(join(home, 'machine')))
      writeFileSync(join(home, 'machine', name), '{"device":"webgpu"}')
    const second = await run(home)
    expect(second.run.device).toBe('cpu')
    expect(second.run.warnings).toContainEqual(expect.stringMatching(/^The GPU failed/))
    expect(second.run.steering).toEqual(first.run.steering)

    // A node with other GPUs, on the same home, checks for itself.
    for (const name of readdirSync(join(home, 'machine')))
      writeFileSync(join(home, 'machine', name), '{"device":"webgpu"}')
    vi.stubEnv('CUDA_VISIBLE_DEVICES', '7')
    expect((await run(home)).run.warnings).toEqual(first.run.warnings)
  })
})

test('a GPU that gives a wrong number or no number does not pass for agreeing', () => {
  const want = Float32Array.of(1, -4)
  expect(disagreement(Float32Array.of(2, -4), want)).toBe(0.25)
  expect(disagreement(Float32Array.of(NaN, -4), want)).toBeNaN()
})
