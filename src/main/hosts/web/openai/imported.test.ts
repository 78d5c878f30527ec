// Imported directions as the models of the built `lockbench serve`.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve, serving, smallStudy } from '../../../../../fixtures/built'
import { writeFiles } from '../../../../../fixtures/support'
import { encodeControlVector } from '../../../checkpoint/control-vector'
import { encodeSafetensors } from '../../../checkpoint/safetensors'

test('control vectors that share their first layer each have an id, from a study and from a stored run', async () => {
  const [early, late] = [0.01, 0.5].map((value) => Float32Array.from({ length: 96 }, (_, i) => value * Math.sin(i)))
  const gguf = (layers) => encodeControlVector(new Map(layers), 'llama')
  const folder = writeFiles({
    'one.gguf': gguf([[1, early]]),
    'two.gguf': gguf([
      [1, early],
      [3, late],
    ]),
    'late.safetensors': encodeSafetensors({ late: { shape: [96], values: late } }, {}),
  })
  const transferFrom = ['one.gguf', 'two.gguf', 'late.safetensors'].map((name) => join(folder, name))
  const { file, placed } = smallStudy({ transferFrom, steerLayers: [3], interventions: ['transfer'] }, 12)
  const window = await serve()
  const at = await window.run((await window.call.createSession({ placed })).id)
  const [imported] = await window.call.readDirections({ ...at, layer: 1, from: { path: transferFrom[0] } })
  await window.call.trySetting({
    ...at,
    setting: { layer: 1, strength: 1, direction: 'imported', imported },
    sample: false,
  })
  await window.kill()

  for (const own of [await serving([file]), await serving(['--run', at.runId], window.home)]) {
    const { data } = await (await fetch(`${own.base}/models`, own)).json()
    const idOf = (name) => data.find(({ description }) => description.includes(name)).id
    async function scoreOf(model) {
      const { choices } = await own.ask('completions', {
        model,
        prompt: 'What is',
        max_tokens: 0,
        echo: true,
        logprobs: 0,
      })
      return choices[0].logprobs.token_logprobs.at(-1)
    }
    expect(idOf('one.gguf')).toContain('layer:1+')
    expect(await scoreOf(idOf('two.gguf'))).toBe(await scoreOf(idOf('late.safetensors')))
    expect(await scoreOf(idOf('one.gguf'))).toBe(await scoreOf(idOf('two.gguf').replace('layer:3', 'layer:1')))
    expect(await scoreOf(idOf('one.gguf'))).not.toBe(await scoreOf('locked'))
    own.child.kill('SIGTERM')
  }
})
