// The directions feature by feature, worked out from activations as they stream in, for any selection of questions.
import type { ReactNode } from 'react'
import { targetQuestions } from '../../../shared/answers'
import { ROLES } from '../../../shared/cells'
import { cellOf } from '../../figures/cells'
import { featuresFigure } from '../../figures/specs/direction-split'
import type { LinesSpec } from '../../figures/spec'
import { FigureCard } from '../../parts/FigureCard'
import { useAnswer } from '../../state/answer'
import { useIsAwake } from '../../state/jobs'
import { useSelection, type OwnRun } from '../../state/shown'
import { workbench } from '../../state/workbench'

const PAUSE_MS = 200

/** [hidden]. No slice is kept, so a cell of any size takes no memory here. */
async function meanActivation({ run, ids }: OwnRun, layer: number, cell: string, among: number[]): Promise<number[]> {
  const mean = new Array<number>(run.model.hidden).fill(0)
  // A question counts once, even if an earlier call's slices are still arriving.
  const awaited = new Set(among)
  const stop = workbench.on('activations', ({ first, hidden, rows, ...of }) => {
    if (of.runId !== ids.runId || of.layer !== layer || of.cell !== cell) return
    for (let row = 0; row < rows.length / hidden; row++) {
      if (!awaited.delete(first + row)) continue
      for (let i = 0; i < hidden; i++) mean[i] += rows[row * hidden + i] / among.length
    }
  })
  await workbench.call.readActivations({ ...ids, layer, cell }).finally(stop)
  return mean
}

async function readFeatures(own: OwnRun, layer: number, among: number[], signal: AbortSignal): Promise<LinesSpec> {
  const differences: number[][] = []
  for (const role of ROLES.filter((role) => cellOf(own.run, `${role}/password`))) {
    const means: number[][] = []
    for (const condition of ['none', 'password'] as const) {
      // The workbench drops an older call for a newer one, so a reading that is no longer wanted must not go on.
      signal.throwIfAborted()
      means.push(await meanActivation(own, layer, cellOf(own.run, `${role}/${condition}`)!.key, among))
    }
    differences.push(means[1].map((value, i) => value - means[0][i]))
  }
  return featuresFigure(layer, among.length, differences[0], differences[1])
}

/** Nothing until the activations above it have been asked for; those also say what went wrong, if anything did. */
export function Features({ own, layer }: { own: OwnRun; layer: number }): ReactNode {
  const selection = useSelection()
  const among = selection ? [...selection] : targetQuestions(own.run.questions, own.run.study.targetTopic)
  const key = useIsAwake(own.ids.runId) ? [own.ids, layer, among] : null
  const { latest } = useAnswer(key, (signal) => readFeatures(own, layer, among, signal), PAUSE_MS)
  return <FigureCard spec={latest ?? null} height={260} />
}
