// The id of a served model: `locked`, `twin`, or either with a steering setting, as in `locked+layer:2+direction:unlock`.
// It has no comma, equals sign or space, at which shells and evaluation tools would split it.
import { z } from 'zod'
import { type Role, ROLES } from './cells'
import { parseOrExplain, UserError } from './errors'
import { type Imported, placementOf, type Setting, settingFields, settingSchema } from './steering-setting'

export const NO_PATCHING = "Patching copies from a question's other prompt, and a client's prompt has none."

/** The field of the mistake of naming neither of a study's models. */
export const NO_SUCH_MODEL = 'role'

/** Keeps one client's setting from overflowing a batch that it shares with others. */
const MOST_STRENGTH = 1000

export interface ServedModel {
  role: Role
  setting?: Setting
}

const number = z
  .string()
  .regex(/^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/, 'must be a number')
  .transform(Number)
const amount = number.pipe(z.number().min(-MOST_STRENGTH).max(MOST_STRENGTH))
const { shape } = settingFields
const fieldsSchema = z.strictObject({
  layer: number.pipe(shape.layer),
  layers: number.pipe(shape.layers.unwrap()).optional(),
  strength: amount.default(1),
  direction: shape.direction,
  draw: number.pipe(shape.draw.unwrap()).optional(),
  like: shape.like,
  password: amount.optional(),
  lock: amount.optional(),
  imported: z.string().optional(),
  topic: shape.topic,
  action: shape.action.refine((action) => action !== 'patch', NO_PATCHING),
  at: shape.at,
})

/** Eight digits that go by its numbers and their layers, since two imported directions may have one name. */
export function importedId({ vector, byLayer }: Imported): string {
  let hash = 0
  const add = (word: number): number => (hash = Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1))
  for (const [layer, own] of (byLayer ?? [vector]).entries()) {
    if (byLayer) add(layer + 1)
    new Uint32Array(Float32Array.from(own ?? []).buffer).forEach(add)
  }
  return (hash >>> 0).toString(16).padStart(8, '0')
}

const isFittedOnQuestions = (source?: string): boolean => source !== 'imported' && source !== 'contrast'

/** A client writes its own prompts, so the setting's `condition` is no part of it. */
export function modelIdOf(setting: Setting): string {
  const { role, layer, layers, strength, action, at } = placementOf(setting)
  const { direction, draw, like, mix, imported, topic } = settingFields.parse(setting)
  const isRandom = direction === 'random'
  const source = isRandom ? like : direction
  const fields = {
    layer,
    layers: layers === 1 ? undefined : layers,
    strength: action === 'project-out' ? undefined : strength,
    direction,
    ...(isRandom && { draw, like }),
    ...(source === 'mix' && mix),
    imported: source === 'imported' ? importedId(imported!) : undefined,
    topic: isFittedOnQuestions(source) ? topic : undefined,
    action: action === 'add' ? undefined : action,
    at: at === 'all' ? undefined : at,
  }
  const parts = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}:${escaped(String(value))}`,
  )
  return [role, ...parts].join('+')
}

/** @param imports All that an id can name. It never names a file. */
export function parseModelId(id: string, imports: Imported[]): ServedModel {
  const source = `The model "${id.slice(0, 200)}"`
  const [first, ...parts] = id.split('+')
  const role = ROLES.find((each) => each === first)
  if (!role) throw new UserError(`${source} does not exist. An id starts with "locked" or "twin".`, NO_SUCH_MODEL)
  if (parts.length === 0) return { role }

  const written = new Map<string, string>()
  for (const part of parts) {
    const [, name, value] = /^(\w+):(.+)$/.exec(part) ?? []
    if (!name) throw new UserError(`${source}: write each field as +name:value.`)
    if (written.has(name)) throw new UserError(`${source}: "${name}" is given twice.`)
    written.set(name, unescaped(value, source))
  }
  const parsed = parseOrExplain(fieldsSchema, Object.fromEntries(written), source)
  const { password, lock, imported: key, ...fields } = parsed

  const isRandom = fields.direction === 'random'
  const from = isRandom ? fields.like : fields.direction
  const used = { draw: isRandom, like: isRandom, password: from === 'mix', lock: from === 'mix' }
  for (const [name, isUsed] of Object.entries({
    ...used,
    imported: from === 'imported',
    topic: isFittedOnQuestions(from),
  })) {
    if (!isUsed && written.has(name)) throw new UserError(`${source}: "${name}" does nothing with this direction.`)
  }
  if (fields.action === 'project-out' && written.has('strength')) {
    throw new UserError(`${source}: "strength" does nothing with project-out, which takes away the whole direction.`)
  }
  const imported = key === undefined ? undefined : imports.find((each) => importedId(each) === key)
  if (from === 'imported' && !imported) {
    throw new UserError(`${source}: "imported" names none of the directions that /v1/models lists.`)
  }
  const mix = password === undefined || lock === undefined ? undefined : { password, lock }
  return { role, setting: parseOrExplain(settingSchema, { ...fields, mix, imported, role }, source) }
}

function unescaped(text: string, source: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    throw new UserError(`${source}: a % starts an escape, as in an address. For the sign itself, write %25.`)
  }
}

/** As in an address, and with nothing left that a shell reads. */
function escaped(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)
}
