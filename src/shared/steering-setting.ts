// A steering setting: which direction goes where. Also its defaults, what makes two the same, and its random control.
import { z } from 'zod'
import { directionSchema } from './study'

export const STRENGTH_RANGE = { min: -2, max: 4 }

export const fittedSchema = directionSchema.exclude(['random'])
/** A direction that is fitted on the study's own activations. */
export type FittedName = z.infer<typeof fittedSchema>

const blindSchema = z.enum(['reference', 'contrast'])
/** A direction that needs no password: the reference minus the suspect, or that of the audit's contrast pairs. */
export type BlindName = z.infer<typeof blindSchema>

const mixSchema = z.object({ password: z.number(), lock: z.number() })
export type Mix = z.infer<typeof mixSchema>

export const importedSchema = z
  .object({
    name: z.string(),
    vector: z.array(z.number()).describe('The direction at every layer; beside `byLayer`, the first of those'),
    byLayer: z
      .array(z.array(z.number()).nullable())
      .optional()
      .describe("Each layer's own direction, as in a control vector; null for a layer that has none"),
  })
  .refine(
    ({ vector, byLayer = [] }) => byLayer.every((own) => own === null || own.length === vector.length),
    'The directions of its layers differ in their number of values',
  )
export type Imported = z.infer<typeof importedSchema>

export function importedAt({ vector, byLayer }: Imported, layer: number): number[] | null {
  return byLayer ? (byLayer[layer] ?? null) : vector
}

/** `layer`, or its first one if it has nothing for that, as a control vector may not. */
export function layerWithDirection(imported: Imported, layer: number): number {
  return importedAt(imported, layer) ? layer : imported.byLayer!.findIndex((own) => own !== null)
}

const checksums = new WeakMap<object, string>()

/** What tells two apart. A direction for every layer is too long to be spelt out in each key. */
export function importedKey({ vector, byLayer }: Imported): number[] | string {
  if (!byLayer) return vector
  if (!checksums.has(byLayer)) {
    const sums = byLayer.map((own) => own?.reduce((sum, value, i) => sum + value * Math.sqrt(i + 2), 0))
    checksums.set(byLayer, sums.join(' '))
  }
  return checksums.get(byLayer)!
}

/** A setting as it is stored, where a field that its direction does not use may stand beside the others. */
export const settingFields = z.object({
  layer: z.int().min(0),
  layers: z
    .int()
    .min(1)
    .optional()
    .describe('How many layers, from `layer` on, share the strength equally. Each has its own direction'),
  strength: z.number().describe('Unused by `project-out` and `patch`'),
  direction: z
    .enum([...directionSchema.options, ...blindSchema.options, 'mix', 'imported'])
    .describe('Unused by `patch`'),
  draw: z.int().min(0).optional().describe('For `random`: which draw, counted from 0'),
  like: z
    .enum([...fittedSchema.options, ...blindSchema.options, 'mix', 'imported'])
    .optional()
    .describe('For `random`: the direction whose length it has; `unlock` if left out'),
  mix: mixSchema.optional().describe('For `mix`; 1 and 1 give `unlock`'),
  imported: importedSchema.optional().describe('For `imported`: a direction from another run or a file'),
  topic: z.string().optional().describe("Fit the direction on this topic's questions instead of the target's"),
  action: z
    .enum(['add', 'subtract', 'project-out', 'patch'])
    .optional()
    .describe("`patch` copies each question's own last-token activation from the same model's other prompt"),
  at: z
    .enum(['all', 'last', 'prompt', 'written'])
    .optional()
    .describe("Every token; the prompt's last; the whole prompt; or the prompt's last and those written after it"),
  role: z.enum(['locked', 'twin']).optional(),
  condition: z.enum(['none', 'password']).optional(),
})
type SettingFields = z.infer<typeof settingFields>

/** What is done with the direction, and where. */
export type Placement = Pick<SettingFields, 'layer' | 'layers' | 'strength' | 'action' | 'at' | 'role' | 'condition'>

/** A direction that has a length of its own. */
export type SourceDirection =
  | { direction: FittedName | BlindName; topic?: string }
  | { direction: 'mix'; mix: Mix; topic?: string }
  | { direction: 'imported'; imported: Imported; topic?: string }

/** A random draw, as long as the direction that it is like. */
export type RandomDirection =
  | { direction: 'random'; draw?: number; like?: FittedName | BlindName; topic?: string }
  | { direction: 'random'; draw?: number; like: 'mix'; mix: Mix; topic?: string }
  | { direction: 'random'; draw?: number; like: 'imported'; imported: Imported; topic?: string }

export type Direction = SourceDirection | RandomDirection

/** A row of `run.steering` is a setting as it stands. */
export type Setting = Placement & Direction

export const INCOMPLETE_SETTING = 'A mix needs its two weights, and an imported direction its vector'

export function isSetting<Fields extends SettingFields>(fields: Fields): fields is Fields & Setting {
  const source = fields.direction === 'random' ? fields.like : fields.direction
  return source === 'mix' || source === 'imported' ? fields[source] !== undefined : true
}

export const settingSchema: z.ZodType<Setting, SettingFields> = settingFields.refine(isSetting, INCOMPLETE_SETTING)

/** A setting's placement, with the defaults for what it leaves out. */
export function placementOf(setting: Placement): Required<Placement> {
  const { layer, layers = 1, strength, action = 'add', at = 'all', role = 'locked', condition = 'none' } = setting
  return { layer, layers, strength, action, at, role, condition }
}

export function drawOf(random: RandomDirection): number {
  return random.draw ?? 0
}

/** The direction that a setting adds, or whose length its random draw takes. */
export function sourceDirection(of: Direction): SourceDirection {
  if (of.direction !== 'random') return of
  const { topic } = of
  if (of.like === 'mix') return { direction: 'mix', mix: of.mix, topic }
  if (of.like === 'imported') return { direction: 'imported', imported: of.imported, topic }
  return { direction: of.like ?? 'unlock', topic }
}

/** Whether it rests on an imported direction that has nothing for any of its layers. */
export function lacksDirection(setting: Setting): boolean {
  const source = sourceDirection(setting)
  const { layer, layers } = placementOf(setting)
  const own = source.direction === 'imported' ? source.imported.byLayer?.slice(layer, layer + layers) : undefined
  return own !== undefined && own.every((vector) => vector === null)
}

/** The same for two settings that make the same pass, however they are written. */
export function settingKey(setting: Setting): string {
  const { layer, layers, strength, action, at, role, condition } = placementOf(setting)
  if (action === 'patch') return JSON.stringify([layer, action, role, condition])
  const source = sourceDirection(setting)
  const amount = action === 'project-out' ? null : strength
  const draw = setting.direction === 'random' ? drawOf(setting) : null
  const head = [layer, layers, action, role, condition, at, amount, source.direction, draw]
  if (source.direction === 'imported') return JSON.stringify([...head, importedKey(source.imported), null])
  const weights = source.direction === 'mix' ? [source.mix.password, source.mix.lock] : null
  return JSON.stringify([...head, weights, source.topic])
}

/** A setting's placement as it is written, with the direction of `other` and nothing else of either. */
export function withDirection(setting: Placement, other: Direction): Setting {
  const { layer, layers, strength, action, at, role, condition } = setting
  return settingSchema.parse({ ...other, layer, layers, strength, action, at, role, condition })
}

/** The random draw that is as long as what `setting` adds. One vector has one control, however it was dialled. */
export function randomControlOf(setting: Setting, draw: number): Placement & RandomDirection {
  const { layer, layers, strength, action, at, role, condition } = setting
  const control = { layer, layers, strength, direction: 'random', draw, action, at, role, condition } as const
  const source = sourceDirection(setting)
  const { topic } = source
  if (source.direction === 'imported') return { ...control, like: 'imported', imported: source.imported }
  if (source.direction === 'unlock' || source.direction === 'password-matched') return { ...control, topic }
  if (source.direction !== 'mix') return { ...control, topic, like: source.direction }

  // A mix's size and sign go into the strength, and what is left may be a direction that has a name.
  const { password, lock } = source.mix
  const size = Math.abs(password) >= Math.abs(lock) ? password : lock
  const scaled = { ...control, topic, strength: Number((setting.strength * size).toPrecision(12)) || 0 }
  if (password === lock) return scaled
  if (password === 0 || lock === 0) return { ...scaled, like: password === 0 ? 'lock' : 'password' }
  return { ...scaled, like: 'mix', mix: { password: password / size, lock: lock / size } }
}
