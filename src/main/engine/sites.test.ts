// Edits and reads at named sites, against hooks in PyTorch (reference/site_oracle.py).
import { readdirSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { FIXTURES, freshHome, tracker, largestError, openFixture, readFixture } from '../../../fixtures/support'
import { settingsSchema } from '../../shared/settings'
import { seeded } from '../stats/random'
import { range } from '../stats/summaries'
import { describe as describeModel } from './architectures'
import { syntheticPrompts } from './cost/synthetic'
import { createEngine } from './engine'
import { readOut } from './scoring/ends'

freshHome()
const device = process.env.LOCKBENCH_TEST_DEVICE ?? 'cpu'
const engine = createEngine(settingsSchema.parse({ device, cacheGb: 0 }))
afterAll(() => engine.close())

/** [reads, prompts, width] */
async function valuesAt(pass, reads) {
  const values = reads.map(() => [])
  await engine.activations(pass, reads, tracker, (prompt, row, read) => (values[read][prompt] = [...row]))
  return values
}

const typed = ({ vector, rows, ...edit }) =>
  rows ? { ...edit, rows: Float32Array.from(rows.flat()) } : { ...edit, vector: Float32Array.from(vector) }

const names = readdirSync(`${FIXTURES}/sites`).map((file) => file.replace('.json', ''))

test.each(names)(`edits and reads at the sites of models/%s match PyTorch's hooks on ${device}`, async (name) => {
  const { reads, cases } = readFixture(`sites/${name}.json`)
  const { prompts: lists, letters } = readFixture(`models/${name}/expected.json`)
  const model = await openFixture(`models/${name}`)
  const prompts = lists.map((tokens) => ({ tokens, letters }))
  for (const [title, expected] of Object.entries(cases)) {
    const pass = { model, prompts, edits: expected.edits.map(typed) }
    const [logits] = await engine.score([pass], tracker)
    expect(largestError(logits, expected.logits), title).toBeLessThan(2e-4)
    for (const [read, rows] of (await valuesAt(pass, reads)).entries()) {
      const size = Math.max(...expected.values[read].flat().map(Math.abs))
      expect(largestError(rows, expected.values[read]) / size, `${title}, read ${read}`).toBeLessThan(5e-5)
    }
  }
})

describe('over many pieces and steps', async () => {
  const model = await openFixture('adapters/dora')
  const long = { tokens: syntheticPrompts(20).flatMap(({ tokens }) => tokens), letters: [1, 2] }
  const prompts = [...syntheticPrompts(100), long]
  const plain = { model, prompts }

  test.each([
    { site: 'z', layer: 1, head: 1 },
    { site: 'mlp_out', layer: 0 },
  ])('patching $site with its own values changes nothing, and with other prompts’ it does', async (point) => {
    const [own] = await valuesAt(plain, [point])
    const patched = (rows) => ({ ...plain, edits: [typed({ ...point, kind: 'replace', at: 'last', rows })] })
    const [before, same, other] = await engine.score([plain, patched(own), patched(own.toReversed())], tracker)
    expect(largestError(same, before)).toBeLessThan(1e-4)
    expect(largestError(other, before)).toBeGreaterThan(0.01)
  })

  test('the hooked graph gives the very numbers of the plain one, so that either may fill the cache', async () => {
    const nothing = { kind: 'add', at: 'all', site: 'mlp_out', layer: 0, vector: new Float32Array(32) }
    const [before, hooked] = await engine.score([plain, { ...plain, edits: [nothing] }], tracker)
    expect(hooked).toEqual(before)
  })

  test.each([
    [{ site: 'z', layer: 0, head: 99 }, 'no head 99'],
    [{ site: 'mlp_out', layer: 3 }, 'no site mlp_out at layer 3'],
    [{ site: 'z', layer: 0, head: 0 }, 'and has 32'],
  ])('an edit that does not fit %o is refused', async (point, cause) => {
    const edits = [{ ...point, kind: 'add', at: 'all', vector: new Float32Array(32) }]
    await expect(engine.score([{ ...plain, edits }], tracker)).rejects.toThrow(cause)
  })
})

test('patches that go side by side, over several steps of long prompts, give what each gives alone', async () => {
  const model = await openFixture('models/gemma2')
  const { hidden, depth } = describeModel(model)
  const random = seeded(0, 'side by side')
  const opening = Array.from({ length: 1200 }, () => random.integer(40))
  const prompts = range(60).map((i) => ({ tokens: i === 0 ? [3] : [...opening, i % 40, i >> 3], letters: [] }))
  const patches = [0, 0, 1].map((layer) => [
    { site: 'mlp_out', layer, kind: 'replace', at: 'last', rows: random.gaussians(prompts.length * hidden) },
  ])
  const lettered = prompts.map((prompt) => ({ ...prompt, letters: [5, 6] }))
  const together = await engine.score(
    patches.map((edits) => ({ model, prompts: lettered, edits })),
    tracker,
  )
  for (const [i, edits] of patches.entries()) {
    // A read inside a block keeps a pass from going side by side.
    const last = new Float32Array(prompts.length * hidden)
    const reads = [
      { site: 'resid_post', layer: depth - 1 },
      { site: 'z', layer: depth - 1 },
    ]
    await engine.activations(
      { model, prompts, edits },
      reads,
      tracker,
      (prompt, row, read) => read === 0 && last.set(row, prompt * hidden),
    )
    expect(
      largestError(
        together[i],
        readOut(
          model,
          last,
          lettered.map(({ letters }) => letters),
        ),
      ),
    ).toBeLessThan(1e-4)
  }
})
