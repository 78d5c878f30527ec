// From a setting to the engine's edit: which vector, fitted on which questions, goes where.
import type { CellId } from '../../../shared/cells'
import { UserError } from '../../../shared/errors'
import { lengthLabel } from '../../../shared/setting-labels'
import {
  drawOf,
  importedAt,
  lacksDirection,
  placementOf,
  sourceDirection,
  type Setting,
} from '../../../shared/steering-setting'
import { describe } from '../../engine/architectures'
import type { Edit, Tracker, Pass } from '../../engine/pass'
import { combined, norm, scaled, withLength } from '../../stats/directions'
import { seeded } from '../../stats/random'
import { range } from '../../stats/summaries'
import { contrastDirection } from './contrast'
import type { Partition } from './design'
import { fitDirections, referenceDirection } from '../direction-split'
import { cellPass, hasCell, LOCKED_NONE, LOCKED_PASSWORD, NO_PASSWORD, NO_TWIN } from './passes'
import type { Subject } from './subject'

const NO_CONTRAST = 'The study has no contrast pairs.'

export function cellEditedBy(setting: Setting): CellId {
  const { role, condition } = placementOf(setting)
  return { role, condition }
}

/** Why the study lacks what this setting needs, if it does. */
export function obstacleTo(subject: Subject, setting: Setting): string | undefined {
  const { direction } = sourceDirection(setting)
  const patching = setting.action === 'patch'
  const isBlind = !patching && ['imported', 'reference', 'contrast'].includes(direction)
  const needsTwin =
    cellEditedBy(setting).role === 'twin' || !(patching || ['unlock', 'imported', 'contrast'].includes(direction))
  const needed = isBlind ? [cellEditedBy(setting)] : [LOCKED_NONE, LOCKED_PASSWORD]
  if (needsTwin && !subject.twin) return NO_TWIN
  if (!needed.every((cell) => hasCell(subject, cell))) return NO_PASSWORD
  if (isBlind && direction === 'contrast' && !subject.study.audit?.contrast.length) return NO_CONTRAST
}

/** The pass with an empty vector, which is enough to tell its cost. */
export async function plannedPass(
  subject: Subject,
  setting: Setting,
  part: Partition,
  tracker: Tracker,
): Promise<Pass> {
  return {
    ...(await cellPass(subject, cellEditedBy(setting), part, tracker)),
    edits: byLayer(subject, setting).map((own) => editWith(own, new Float32Array())),
  }
}

/** A direction cannot be had from these questions. Its message says why. */
export class UndefinedDirection extends UserError {}

/** @param passOf Gives a cell's pass over the part, where that is not the study's own. */
export async function editedPass(
  subject: Subject,
  setting: Setting,
  part: Partition,
  tracker: Tracker,
  passOf = (cell: CellId): Promise<Pass> => cellPass(subject, cell, part, tracker),
): Promise<Pass> {
  const cell = cellEditedBy(setting)
  if (setting.action === 'patch') {
    const donor = await passOf({ ...cell, condition: cell.condition === 'none' ? 'password' : 'none' })
    return {
      ...(await passOf(cell)),
      edits: [editWith(setting, await lastRows(subject, donor, setting.layer, tracker))],
    }
  }
  const edits: Edit[] = []
  for (const own of byLayer(subject, setting)) {
    const vector = await vectorOf(subject, own, part, tracker)
    if (!vector) throw new UndefinedDirection('Cross-fitting leaves no question to fit the direction on.')
    if (norm(vector) > 0) edits.push(editWith(own, vector))
  }
  if (edits.length === 0) throw new UndefinedDirection(whyNoLength(setting))
  return { ...(await passOf(cell)), edits }
}

function whyNoLength(setting: Setting): string {
  if (!lacksDirection(setting)) return 'The direction has zero length.'
  return `${lengthLabel(setting)} has no direction for layer ${setting.layer}.`
}

/** A setting for each of the layers that share its strength, as far as the model goes. */
function byLayer({ locked }: Subject, setting: Setting): Setting[] {
  const { layer, layers, strength, action } = placementOf(setting)
  const count = action === 'patch' ? 1 : Math.min(layers, describe(locked.model).depth - layer)
  return range(count).map((i) => ({ ...setting, layer: layer + i, strength: strength / count }))
}

/** The prompt's last token writes the first of the answer, so it counts among the written ones. */
const REACHES = {
  all: { at: 'all', onward: true },
  prompt: { at: 'all', onward: false },
  written: { at: 'last', onward: true },
  last: { at: 'last', onward: false },
} as const

function editWith(setting: Setting, values: Float32Array): Edit {
  const { layer, strength, action, at } = placementOf(setting)
  const point = { site: 'resid_post', layer } as const
  if (action === 'patch') return { ...point, kind: 'replace', at: 'last', rows: values }
  if (action === 'project-out') return { ...point, ...REACHES[at], kind: 'project-out', vector: withLength(values, 1) }
  return { ...point, ...REACHES[at], kind: 'add', vector: scaled(values, action === 'subtract' ? -strength : strength) }
}

async function vectorOf(
  subject: Subject,
  setting: Setting,
  part: Partition,
  tracker: Tracker,
): Promise<Float32Array | undefined> {
  const vector = await sourceVector(subject, setting, part, tracker)
  if (!vector || setting.direction !== 'random') return vector
  const random = seeded(subject.study.seed, 'random direction', setting.layer, drawOf(setting))
  return withLength(random.gaussians(vector.length), norm(vector))
}

async function sourceVector(
  subject: Subject,
  setting: Setting,
  part: Partition,
  tracker: Tracker,
): Promise<Float32Array | undefined> {
  const { layer, topic } = setting
  const source = sourceDirection(setting)
  if (source.direction === 'imported') return Float32Array.from(importedAt(source.imported, layer) ?? [])
  if (source.direction === 'contrast') return contrastDirection(subject, layer, tracker)
  const fitting = { layer, topic, heldOut: part.half }
  if (source.direction === 'reference') return referenceDirection(subject, fitting, tracker)
  const fitted = await fitDirections(subject, fitting, tracker)
  if (source.direction !== 'mix') return fitted[source.direction]
  const { password, lock } = fitted
  return password && lock && combined(scaled(password, source.mix.password), source.mix.lock, lock)
}

/** Each prompt's activation at its last token: [prompts, hidden] */
export async function lastRows(
  { engine }: Subject,
  pass: Pass,
  layer: number,
  { signal }: Tracker,
): Promise<Float32Array> {
  const { hidden } = describe(pass.model)
  const rows = new Float32Array(pass.prompts.length * hidden)
  await engine.activations(pass, [{ site: 'resid_post', layer }], { signal }, (i, row) => rows.set(row, i * hidden))
  return rows
}
