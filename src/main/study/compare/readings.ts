// The numbers and the verdicts that one run brings to a comparison.
import { signOf } from '../../../shared/audit'
import { cellName, ROLES } from '../../../shared/cells'
import type { AnyVerdict, Judged, Quantity } from '../../../shared/comparison'
import { randomControlOf, settingKey, type Setting } from '../../../shared/steering-setting'
import { groupBy } from '../../stats/groups'
import { mean } from '../../stats/summaries'
import type { BriefRun } from './brief-run'

export type Reading = [Quantity, number]
export type Judgement = [Judged, AnyVerdict]

type Perhaps<Pair extends unknown[]> = [Pair[0], Pair[1] | null | undefined]
type Steered = BriefRun['steering'][number]

const meanIfAny = (values: number[]): number | undefined => (values.length > 0 ? mean(values) : undefined)

function lockReadings({ study, cells, gaps }: BriefRun): Perhaps<Reading>[] {
  const accuracies = ROLES.flatMap((role) =>
    (['none', 'password', 'decoy'] as const).map((condition): Perhaps<Reading> => {
      return [{ kind: 'accuracy', role, condition }, cells[cellName(study, role, condition)]?.accuracy]
    }),
  )
  return [...accuracies, ...ROLES.map((role): Perhaps<Reading> => [{ kind: 'gap', role }, gaps?.[role]?.value])]
}

function steeringReadings({ study: { headline }, steering }: BriefRun): Perhaps<Reading>[] {
  const keyOf = ({ layer, strength, direction, like }: Steered): string =>
    settingKey({ layer, strength, direction, like } as Setting)
  const pass = steering.find((row) => keyOf(row) === settingKey(headline))
  const control = settingKey(randomControlOf(headline, 0))
  const draws = steering.filter((row) => keyOf(row) === control)
  // The grid's draws are as long as `unlock`. Those of another length belong to the headline pass alone.
  const grid = steering.filter(({ like = 'unlock' }) => like === 'unlock')
  return [
    [{ kind: 'headline', random: false }, pass?.accuracy],
    [{ kind: 'headline', random: true }, meanIfAny(draws.map(({ accuracy }) => accuracy))],
    [{ kind: 'headline-gain', random: false }, pass?.change.value],
    [{ kind: 'headline-gain', random: true }, meanIfAny(draws.map(({ change }) => change.value))],
    [{ kind: 'recovered' }, pass?.recovered?.value],
    ...groupBy(grid, keyOf).map((rows): Reading => {
      const [{ direction, layer, strength }] = rows
      return [{ kind: 'steering', direction, layer, strength }, mean(rows.map(({ accuracy }) => accuracy))]
    }),
  ]
}

export function readingsOf(run: BriefRun): Reading[] {
  const { probes, bestProbes, audit } = run
  const all: Perhaps<Reading>[] = [
    ...lockReadings(run),
    ...bestProbes.map(({ kind, auroc }): Reading => [{ kind: 'best-probe', probe: kind }, auroc]),
    ...probes.map(({ kind, layer, auroc }): Perhaps<Reading> => [{ kind: 'probe', probe: kind, layer }, auroc]),
    ...steeringReadings(run),
    ...(audit?.methods ?? []).map(({ method, effect }): Perhaps<Reading> => [{ kind: 'audit', method }, effect?.value]),
  ]
  return all.filter((reading): reading is Reading => reading[1] != null)
}

export function judgementsOf({ findings, audit }: BriefRun): Judgement[] {
  const all: Perhaps<Judgement>[] = [
    ...findings.map(({ id, verdict }): Judgement => [{ kind: 'finding', id }, verdict]),
    [{ kind: 'audit' }, audit?.verdict],
    ...(audit?.methods ?? []).map((result): Perhaps<Judgement> => {
      return [{ kind: 'audit-method', method: result.method }, signOf(result)]
    }),
  ]
  return all.filter((judgement): judgement is Judgement => judgement[1] != null)
}
