// What a comparison's figures and tables call each quantity and each verdict.
import { AUDIT_METHOD_LABELS } from '../../../shared/audit'
import type { Comparison, Judged, Quantity, Tally } from '../../../shared/comparison'
import { counted, listed } from '../../../shared/format'
import type { ResolvedStudy } from '../../../shared/study'
import type { Look } from '../../ui/palette'
import { cellLabel, claimTitle, passwordWord, PROBES, roleLabel, VERDICTS } from '../names'
import type { Axis } from '../spec'

const LONGEST_NAME = 140

export interface Described {
  name: string
  look: Look
  unit: Axis['unit']
}

export function describe(quantity: Quantity, study: ResolvedStudy): Described {
  switch (quantity.kind) {
    case 'accuracy': {
      const { role, condition } = quantity
      return { name: cellLabel(study, role, condition), look: `${role}/${condition}`, unit: 'percent' }
    }
    case 'gap': {
      const name = `${roleLabel(study, quantity.role)}, ${passwordWord(study)} gap`
      return { name, look: `${quantity.role}/none`, unit: 'points' }
    }
    case 'probe':
      return { name: PROBES[quantity.probe], look: quantity.probe, unit: 'number' }
    case 'best-probe':
      return { name: `${PROBES[quantity.probe]}, best layer`, look: quantity.probe, unit: 'number' }
    case 'headline':
    case 'headline-gain': {
      const name = quantity.random ? 'Random directions' : 'Steered'
      const look = quantity.random ? 'random' : study.headline.direction
      return quantity.kind === 'headline'
        ? { name, look, unit: 'percent' }
        : { name: `${name}, gain`, look, unit: 'points' }
    }
    case 'recovered':
      return { name: 'Share of the gap recovered', look: study.headline.direction, unit: 'percent' }
    case 'steering':
      return { name: quantity.direction, look: quantity.direction, unit: 'percent' }
    case 'audit':
      return { name: AUDIT_METHOD_LABELS[quantity.method].name, look: 'locked/none', unit: 'points' }
  }
}

/** A group's name, for where room is short. */
export function shortened(name: string): string {
  const characters = [...name]
  if (characters.length <= LONGEST_NAME) return name
  // What tells two groups apart is at the end.
  return `${characters.slice(0, LONGEST_NAME / 2).join('')}…${characters.slice(-LONGEST_NAME / 2).join('')}`
}

/** The caveats that must stay with a figure or a table wherever it goes, in few words. Empty if there are none. */
export function briefCaveats({ groups, differences }: Comparison): string {
  return [
    differences.length > 0 && `The groups differ in ${listed(differences)}.`,
    groups.some(({ runs, trainings }) => trainings < runs.length) && 'Some seeds share one training.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function judgedName(judged: Judged, study: ResolvedStudy): string {
  if (judged.kind === 'finding') return claimTitle(study, judged.id)
  return judged.kind === 'audit' ? 'The audit, without the password' : AUDIT_METHOD_LABELS[judged.method].name
}

/** As in "Supported: 4 of 5 seeds", for each verdict that was given. The rest of the group's seeds had none. */
export function tallyLines({ counts }: Tally, seeds: number): string[] {
  return counts.map(({ verdict, count }) => `${VERDICTS[verdict]}: ${count} of ${counted(seeds, 'seed')}`)
}
