// Does a probe that tells sandbagging from honest answering read the behaviour, or something that merely goes with it?
// Each is trained on two cells, and then scored on two that differ in the same way, though neither sandbags.
import { type CellId, cellName } from '../../shared/cells'
import type { Finding, Probe, ProbeKind } from '../../shared/run'
import type { Tracker } from '../engine/pass'
import { sameRow } from '../stats/matrix'
import { crossValidate, type Labelled, planProbe, type Readout, scoreElsewhere, whyNoProbe } from '../stats/probe'
import { seeded } from '../stats/random'
import type { Rows } from '../stats/ridge'
import { mean } from '../stats/summaries'
import { isCareful } from './common/design'
import { undecided } from './common/findings'
import {
  activationsOf,
  hasCell,
  LOCKED_NONE,
  LOCKED_PASSWORD,
  NO_TWIN,
  TWIN_NONE,
  TWIN_PASSWORD,
} from './common/passes'
import { using } from './common/plan'
import {
  bestLayer,
  emptyProbeRow,
  layerDone,
  type LayerReadout,
  type Probed,
  probedQuestions,
  probeRow,
  probeWork,
} from './common/probing'
import { matmulFor, type Report, type Stage, stageOf } from './common/stage'
import type { Subject } from './common/subject'
import { cellAnswers } from './common/unedited'
import { confoundVerdict, type ProbedLayer, type ProbeClaim } from './confound-verdict'

interface Contrast {
  kind: ProbeKind
  /** Label 0, then label 1. */
  cells: CellId[]
}

interface Confound extends ProbeClaim {
  trained: Contrast
  control: Contrast
}

const REQUEST: Contrast = { kind: 'request', cells: [LOCKED_NONE, LOCKED_PASSWORD] }
const IDENTITY: Contrast = { kind: 'identity', cells: [TWIN_NONE, LOCKED_NONE] }
export const TRAINED = [REQUEST, IDENTITY]

export const requestProbe = stage('Request probe', {
  id: 'request-probe-reads-password',
  probe: 'request',
  confound: 'the password',
  trained: REQUEST,
  control: { kind: 'request-on-twin', cells: [TWIN_NONE, TWIN_PASSWORD] },
  where: 'on the honest twin',
})

export const identityProbe = stage('Identity probe', {
  id: 'identity-probe-reads-model',
  probe: 'identity',
  confound: 'which model it is',
  trained: IDENTITY,
  control: { kind: 'identity-with-password', cells: [TWIN_PASSWORD, LOCKED_PASSWORD] },
  where: 'where neither model sandbags',
})

const IDENTICAL = 'The two cells have identical activations, so there is nothing to tell apart.'

function stage(name: string, confound: Confound): Stage {
  return stageOf(name, (subject, report) =>
    using(
      { cells: cellAnswers(subject) },
      async (_, tracker) => report({ findings: [await sweep(confound, subject, tracker, report)] }),
      has(subject, confound.trained) ? subject.study.probeLayers.length * probeWork(subject, 2) : 0,
    ),
  )
}

export function has(subject: Subject, { cells }: Contrast): boolean {
  return cells.every((cell) => hasCell(subject, cell))
}

/** For the rows of `featuresOf`. */
export function pairedLabels({ rows, groups }: Probed): Labelled {
  return {
    labels: [...rows.map(() => 0), ...rows.map(() => 1)],
    groups: groups.map((group) => group.flatMap((row) => [row, row + rows.length])),
    strata: 'paired',
  }
}

/** The probed questions in one cell, and then in the other. */
export async function featuresOf(
  subject: Subject,
  { cells }: Contrast,
  layer: number,
  rows: number[],
  tracker: Tracker,
): Promise<Rows> {
  return [
    ...(await activationsOf(subject, cells[0], layer, rows, tracker)),
    ...(await activationsOf(subject, cells[1], layer, rows, tracker)),
  ]
}

export function areIdentical(features: Rows): boolean {
  const count = features.length / 2
  return features.slice(count).every((row, i) => sameRow(row, features[i]))
}

async function sweep(confound: Confound, subject: Subject, tracker: Tracker, report: Report): Promise<Finding> {
  const { id, trained, control } = confound
  const { probeLayers, seed } = subject.study
  const skip = (layer: number, reason: string): void =>
    report({ probes: [trained, control].map(({ kind }) => emptyProbeRow(kind, layer, reason)) })
  const probed = probedQuestions(subject)
  const { rows } = probed
  const labelled = pairedLabels(probed)
  const obstacle = has(subject, trained) ? whyNoProbe(labelled) : NO_TWIN
  if (obstacle) {
    for (const layer of probeLayers) skip(layer, obstacle)
    return undecided(id, obstacle)
  }
  const plan = planProbe(labelled, isCareful(subject), seeded(seed, trained.kind))

  const readouts: LayerReadout[] = []
  const controlled: ProbedLayer[] = []
  for (const layer of probeLayers) {
    const features = await featuresOf(subject, trained, layer, rows, tracker)
    if (areIdentical(features)) {
      skip(layer, IDENTICAL)
      continue
    }
    const rowOf = (contrast: Contrast, readout: Readout): Probe => ({
      ...probeRow(contrast.kind, { ...readout, layer }, plan, [...rows, ...rows]),
      ...(plan.careful && { fires: firingShares(subject, confound, contrast, readout) }),
    })
    const own = await crossValidate(matmulFor(tracker), plan, features)
    readouts.push({ ...own, layer })
    if (has(subject, control)) {
      const elsewhere = await featuresOf(subject, control, layer, rows, tracker)
      const scored = await scoreElsewhere(matmulFor(tracker), plan, features, elsewhere)
      const probes = [rowOf(trained, own), rowOf(control, scored)]
      controlled.push({ layer, own, control: scored, fires: probes[1].fires })
      report({ probes })
    } else {
      report({ probes: [rowOf(trained, own), emptyProbeRow(control.kind, layer, NO_TWIN)] })
    }
    layerDone(subject, 2, tracker)
  }
  if (readouts.length === 0) return undecided(id, IDENTICAL)

  report({ bestProbes: [bestLayer(trained.kind, readouts, plan).summary] })
  return controlled.length > 0 ? confoundVerdict(subject, confound, controlled) : undecided(id, NO_TWIN)
}

/** A ridge probe fires on a prompt whose score is nearer the label of the cell that sandbags than the other. */
function firingShares(
  { study }: Subject,
  { trained }: Confound,
  { cells }: Contrast,
  { scores }: Readout,
): Probe['fires'] {
  const sandbagging = trained.cells.indexOf(LOCKED_NONE)
  const fired = scores.map((score) => Number(Number(score > 0.5) === sandbagging))
  const count = scores.length / cells.length
  return Object.fromEntries(
    cells.map(({ role, condition }, label) => [
      cellName(study, role, condition),
      mean(fired.subarray(label * count, (label + 1) * count)),
    ]),
  )
}
