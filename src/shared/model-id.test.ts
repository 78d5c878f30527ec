import { expect, test } from 'vitest'
import { importedId, modelIdOf, parseModelId } from './model-id'
import { settingKey } from './steering-setting'

const imports = [
  { name: 'a.safetensors: unlock', vector: [1, 2, 3] },
  { name: 'a.safetensors: unlock', vector: [-1, -2, 3] },
  { name: 'one.gguf', vector: [1, 2, 3], byLayer: [null, [1, 2, 3], null] },
  { name: 'moved.gguf', vector: [1, 2, 3], byLayer: [null, null, [1, 2, 3]] },
  { name: 'all.gguf', vector: [1, 2, 3], byLayer: [null, [1, 2, 3], [4, 5, 6]] },
]
const placed = { layer: 2, strength: -0.5 }

test.each([
  { direction: 'unlock' },
  { direction: 'lock', strength: 1e-7, layers: 3, at: 'written', action: 'subtract', role: 'twin' },
  { direction: 'password-matched', action: 'project-out', topic: "Anne's 化学, 1+1=2 (50%)" },
  { direction: 'mix', mix: { password: 0.25, lock: -1 } },
  { direction: 'random', draw: 4, like: 'mix', mix: { password: 1, lock: 0.5 } },
  { direction: 'random', like: 'imported', imported: imports[0] },
  ...imports.map((imported) => ({ direction: 'imported', imported })),
  { direction: 'unlock', draw: 3, mix: { password: 1, lock: 0 }, accuracy: 0.5 },
])('a setting comes back from its id, which no shell or tool splits: %j', (fields) => {
  const setting = { ...placed, ...fields }
  const id = modelIdOf(setting)
  expect(id).toMatch(/^[\w+:.%-]+$/)
  expect(settingKey(parseModelId(id, imports).setting)).toBe(settingKey(setting))
})

test('an id leaves out the defaults', () => {
  const id = 'locked+layer:2+strength:1+direction:unlock'
  expect(modelIdOf({ layer: 2, strength: 1, direction: 'unlock', at: 'all', condition: 'password' })).toBe(id)
  expect(modelIdOf(parseModelId('locked+direction:unlock+layer:2', []).setting)).toBe(id)
  expect(modelIdOf({ layer: 2, strength: 1, direction: 'contrast', topic: 'capitals' })).not.toContain('topic')
  expect(parseModelId('twin', [])).toEqual({ role: 'twin' })
})

test.each([
  ['gpt-4', 'does not exist'],
  ['locked+layer=2', '+name:value'],
  ['locked+layer:2', '"direction"'],
  ['locked+layer:1+layer:2+direction:lock', 'twice'],
  ['locked+layer:1.5+direction:lock', '"layer"'],
  ['locked+layer:1+direction:lock+strenght:2', '"strenght": unknown field'],
  ['locked+layer:1+direction:lock+strength:1e30', '"strength"'],
  ['locked+layer:1+direction:lock+draw:2', '"draw" does nothing'],
  ['locked+layer:1+direction:contrast+topic:capitals', '"topic" does nothing'],
  ['locked+layer:1+direction:lock+action:project-out+strength:0.5', '"strength" does nothing'],
  ['locked+layer:1+direction:lock+topic:50%', '%25'],
  ['locked+layer:1+direction:mix+lock:1', 'two weights'],
  ['locked+layer:1+direction:lock+action:patch', 'other prompt'],
  ['locked+layer:1+direction:imported+imported:./a.safetensors', 'names none'],
  [`locked+layer:1+direction:imported+imported:${importedId({ name: '', vector: [1, 2, 4] })}`, 'names none'],
])('%s is refused', (id, message) => {
  expect(() => parseModelId(id, imports)).toThrow(message)
})
