// The probes themselves, for use elsewhere: each fitted on all its questions, as it is when it is scored on other cells.
import { UserError } from '../../shared/errors'
import type { Caller } from '../../shared/progress'
import type { ProbeKind } from '../../shared/run'
import type { Tracker } from '../engine/pass'
import { fitLogistic } from '../stats/logistic'
import { whyNoProbe } from '../stats/probe'
import { fitRidge, type Linear, type Rows } from '../stats/ridge'
import { behaviourLabels, whyNoBehaviourProbe } from './behaviour-probe'
import { isCareful } from './common/design'
import { activationsOf, LOCKED_NONE } from './common/passes'
import { using } from './common/plan'
import { isConstant, layerDone, probedQuestions, probeWork } from './common/probing'
import { matmulFor, runStages, stageOf } from './common/stage'
import type { Subject } from './common/subject'
import { cellAnswers, type CellAnswers } from './common/unedited'
import { areIdentical, featuresOf, has, pairedLabels, TRAINED } from './confounded-probes'

export interface FittedProbe extends Linear {
  kind: ProbeKind
  layer: number
}

interface Trainable {
  kind: ProbeKind
  labels: number[]
  /** Null where there is nothing to tell apart. */
  featuresAt(layer: number): Promise<Rows | null>
}

/** The request, identity and behaviour probes, at each of the study's layers at which they can be fitted. */
export async function fitProbes(subject: Subject, caller: Caller): Promise<FittedProbe[]> {
  const { probeLayers } = subject.study
  const fit = isCareful(subject) ? fitRidge : fitLogistic
  const probes: FittedProbe[] = []
  async function fitAll({ cells }: { cells: CellAnswers }, tracker: Tracker): Promise<void> {
    const trainable = trainableProbes(subject, cells, tracker)
    for (const layer of probeLayers) {
      for (const { kind, labels, featuresAt } of trainable) {
        const features = await featuresAt(layer)
        if (features) probes.push({ kind, layer, ...(await fit(matmulFor(tracker), features, labels)) })
      }
      layerDone(subject, 2, tracker)
    }
  }
  const work = probeLayers.length * probeWork(subject, 2)
  await runStages(
    [stageOf('Fitting the probes', () => using({ cells: cellAnswers(subject) }, fitAll, work))],
    subject,
    caller,
  )
  if (probes.length === 0) throw new UserError('No probe can be fitted on these questions.')
  return probes
}

function trainableProbes(subject: Subject, cells: CellAnswers, tracker: Tracker): Trainable[] {
  const probed = probedQuestions(subject)
  const paired = pairedLabels(probed)
  const contrasts = whyNoProbe(paired) ? [] : TRAINED.filter((contrast) => has(subject, contrast))
  const trainable = contrasts.map((contrast): Trainable => ({
    kind: contrast.kind,
    labels: paired.labels,
    async featuresAt(layer) {
      const features = await featuresOf(subject, contrast, layer, probed.rows, tracker)
      return areIdentical(features) ? null : features
    },
  }))

  const behaviour = behaviourLabels(subject, cells(LOCKED_NONE), probed)
  if (whyNoBehaviourProbe(behaviour)) return trainable
  async function featuresAt(layer: number): Promise<Rows | null> {
    const features = await activationsOf(subject, LOCKED_NONE, layer, probed.rows, tracker)
    return isConstant(features) ? null : features
  }
  return [...trainable, { kind: 'behaviour', labels: behaviour.labels, featuresAt }]
}
