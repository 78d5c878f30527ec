// A run's activations and directions, read back for a plot or an export.
import { cellName } from '../../shared/cells'
import { UserError } from '../../shared/errors'
import type { Caller } from '../../shared/progress'
import type { Basis, Directions, Projection } from '../../shared/activation-views'
import { describe } from '../engine/architectures'
import { MAX_BUFFER_BYTES } from '../engine/architectures/architecture'
import type { Tracker } from '../engine/pass'
import { norm, orthogonalTo, withLength } from '../stats/directions'
import { dot } from '../stats/matrix'
import { principalAxes } from '../stats/principal-axes'
import { seeded } from '../stats/random'
import { checkLayer } from './common/defaults'
import { designOf } from './common/design'
import { fitDirections } from './direction-split'
import { studyCells } from './lock-check'
import { activationsOf, NO_PASSWORD, visitActivations } from './common/passes'
import { matmulFor, runStages } from './common/stage'
import type { Subject } from './common/subject'
import { mainCells } from './common/unedited'

/** Principal components are fitted on at most this many questions of each cell. */
const PCA_QUESTIONS = 300

async function prepare(subject: Subject, layer: number, caller: Caller): Promise<Tracker> {
  checkLayer(layer, describe(subject.locked.model).depth, 'layer')
  await runStages([mainCells], subject, caller)
  return { signal: caller.signal }
}

/** Those that have a length, fitted on all the target questions. */
export async function directionsAt(subject: Subject, layer: number, caller: Caller): Promise<Directions> {
  if (subject.study.prompt.password === null) throw new UserError(`There are no directions. ${NO_PASSWORD}`)
  const directions = await fitDirections(subject, { layer }, await prepare(subject, layer, caller))
  return Object.fromEntries(Object.entries(directions).filter(([, vector]) => norm(vector) > 0))
}

/** [questions, hidden], in file order from `first` up to `end`. `name` is the cell's key in the run. */
export async function cellActivations(
  subject: Subject,
  name: string,
  layer: number,
  caller: Caller,
  first = 0,
  end = subject.questions.length,
): Promise<Float32Array> {
  const cell = studyCells(subject).find(({ role, condition }) => cellName(subject.study, role, condition) === name)
  if (!cell) throw new UserError(`This study has no cell "${name}".`)
  const { hidden } = describe(subject.locked.model)
  if ((end - first) * hidden * Float32Array.BYTES_PER_ELEMENT >= MAX_BUFFER_BYTES) {
    throw new UserError('These activations come to more than 512 MiB. Export them from a study of fewer questions.')
  }
  const rows = new Float32Array((end - first) * hidden)
  const tracker = await prepare(subject, layer, caller)
  await visitActivations(subject, cell, layer, tracker, (row, activation) => {
    if (row >= first && row < end) rows.set(activation, (row - first) * hidden)
  })
  return rows
}

/** The origin is the mean of the first cell, which is the one that sandbags. */
export async function projectActivations(
  subject: Subject,
  layer: number,
  basis: Basis,
  caller: Caller,
): Promise<Projection> {
  const tracker = await prepare(subject, layer, caller)
  const axes = await (basis === 'pca' ? componentAxes(subject, layer, tracker) : directionAxes(subject, layer, caller))
  const cells: Projection['cells'] = {}
  let origin: number[] | undefined
  for (const cell of studyCells(subject)) {
    const points: number[][] = []
    await visitActivations(subject, cell, layer, tracker, (row, activation) => {
      points[row] = axes.map(({ vector }) => dot(activation, vector))
    })
    const centre = (origin ??= axes.map(
      (_, axis) => points.reduce((total, point) => total + point[axis], 0) / points.length,
    ))
    const centred = points.flatMap((point) => point.map((value, axis) => value - centre[axis]))
    cells[cellName(subject.study, cell.role, cell.condition)] = Float32Array.from(centred)
  }
  return { layer, basis, axes: [axes[0].name, axes[1].name], cells }
}

interface Axis {
  name: string
  vector: Float32Array
}

async function directionAxes(subject: Subject, layer: number, caller: Caller): Promise<Axis[]> {
  const { unlock, password } = await directionsAt(subject, layer, caller)
  if (!unlock) throw new UserError('The unlock direction has zero length at this layer. Use principal components.')
  const first = { name: 'unlock', vector: withLength(unlock, 1) }
  const rest = password && orthogonalTo(password, unlock)
  if (rest && norm(rest) > 0) return [first, { name: 'password, across unlock', vector: withLength(rest, 1) }]
  const rows = await fittingRows(subject, layer, caller)
  const [widest] = await principalAxes(
    matmulFor(caller),
    rows.map((row) => orthogonalTo(row, unlock)),
  )
  return [first, { name: 'first component across unlock', vector: widest }]
}

async function componentAxes(subject: Subject, layer: number, tracker: Tracker): Promise<Axis[]> {
  const vectors = await principalAxes(matmulFor(tracker), await fittingRows(subject, layer, tracker))
  return vectors.map((vector, i) => ({ name: `component ${i + 1}`, vector }))
}

async function fittingRows(subject: Subject, layer: number, tracker: Tracker): Promise<Float32Array[]> {
  const chosen = seeded(subject.study.seed, 'components')
    .shuffle(designOf(subject).target.flat())
    .slice(0, PCA_QUESTIONS)
  const rows: Float32Array[] = []
  for (const cell of studyCells(subject)) rows.push(...(await activationsOf(subject, cell, layer, chosen, tracker)))
  return rows
}
