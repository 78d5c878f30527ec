// The figures of a comparison. Their number does not grow with the groups: each group is a panel, or a row.
import type { Comparison, Measure, RunGroup } from '../../../shared/comparison'
import { decimal } from '../../../shared/format'
import { editLabel } from '../../../shared/setting-labels'
import { fittedAxis, layerAxis, percentAxis, unitAxis } from '../axes'
import { PROBES } from '../names'
import type { SectionId } from '../run-figures'
import type { Axis, SeedsPanel, SeedsPoint, SeedsSpec } from '../spec'
import { SWEEPS } from '../specs/probe-sweep'
import { briefCaveats, describe, shortened, type Described } from './quantities'

type Wanted = (measure: Measure, group: RunGroup) => boolean
type Plot = Pick<SeedsSpec, 'rows' | 'panels' | 'panelLabel' | 'seriesLabel'>

const ofKind =
  (kind: Measure['kind']): Wanted =>
  (measure) =>
    measure.kind === kind

const pointOf = ({ values, mean, interval }: Measure, at: number): SeedsPoint => ({ at, values, mean, interval })
const titleOf = ({ name, runs }: RunGroup): string => `${shortened(name)} (n=${runs.length})`
const unique = <Item>(items: Item[]): Item[] => [...new Set(items)]

function chosen(groups: RunGroup[], wanted: Wanted): { group: RunGroup; measures: (Measure & Described)[] }[] {
  return groups.flatMap((group) => {
    const own = group.measures.filter((measure) => wanted(measure, group))
    return own.length > 0 ? [{ group, measures: own.map((one) => ({ ...one, ...describe(one, group.study) })) }] : []
  })
}

/** A panel for each group, and a row for each measure. */
function groupPanels(groups: RunGroup[], wanted: Wanted, seriesLabel: string, withChance: boolean): Plot {
  const shown = chosen(groups, wanted)
  const rows = unique(shown.flatMap(({ measures }) => measures.map(({ name }) => name)))
  const panels = shown.map(({ group, measures }) => ({
    name: titleOf(group),
    chance: withChance ? group.chance : undefined,
    series: measures.map((one) => ({ name: one.name, look: one.look, points: [pointOf(one, rows.indexOf(one.name))] })),
  }))
  return { rows, panels, panelLabel: 'Study', seriesLabel }
}

/** A panel for each measure, and a row for each group, so that groups stand over one axis. */
function measurePanels(groups: RunGroup[], wanted: Wanted): Plot {
  const shown = chosen(groups, wanted)
  const all = shown.flatMap(({ group, measures }, row) => measures.map((one) => ({ one, row, name: titleOf(group) })))
  const panels = [...Map.groupBy(all, ({ one }) => one.name)].map(([name, same]) => ({
    name,
    series: same.map(({ one, row, name }) => ({ name, look: one.look, points: [pointOf(one, row)] })),
  }))
  return { rows: shown.map(({ group }) => titleOf(group)), panels, panelLabel: 'Measure', seriesLabel: 'Study' }
}

/** A panel for each group, and a line over the layers for each name. */
function layerPanels(groups: RunGroup[], wanted: Wanted, seriesLabel: string, chance?: number): Plot {
  const panels = chosen(groups, wanted).map(({ group, measures }): SeedsPanel => {
    const layered = measures.filter((measure) => 'layer' in measure).toSorted((a, b) => a.layer - b.layer)
    const series = [...Map.groupBy(layered, ({ name }) => name)].map(([name, same]) => ({
      name,
      look: same[0].look,
      points: same.map((measure) => pointOf(measure, measure.layer)),
    }))
    const layers = layerAxis(layered.map(({ layer }) => layer))
    return { name: titleOf(group), series, layers, chance: chance ?? group.chance }
  })
  return { panels, panelLabel: 'Study', seriesLabel }
}

/** It holds zero, every seed, and as much of each interval as a difference of accuracies can be. */
function pointsAxis(label: string, { panels }: Plot): Axis {
  const points = panels.flatMap(({ series }) => series.flatMap(({ points }) => points))
  const reach = points.flatMap(({ values, interval }) => [
    ...values.map(({ value }) => value),
    ...(interval ? [Math.max(-1, interval.low), Math.min(1, interval.high)] : []),
  ])
  return fittedAxis(label, [0, 0.05, ...reach], 'points')
}

function sharedOr(texts: string[], otherwise: string): string {
  return unique(texts).length === 1 ? texts[0] : otherwise
}

/** How to read any of the figures, and what stands in the way. */
function keyOf(comparison: Comparison): string {
  const key = comparison.groups.every(({ runs }) => runs.length === 1)
    ? 'With one seed there is no interval.'
    : 'Dots are the n seeds. The larger mark is their mean, with its 95% t interval.'
  return `${key} ${briefCaveats(comparison)}`
}

export function comparisonFigures(comparison: Comparison): { section: SectionId; figures: SeedsSpec[] }[] {
  const { groups } = comparison
  const key = keyOf(comparison)
  function figure(id: string, title: string, lead: string, plot: Plot, axis: Axis | string): SeedsSpec[] {
    if (plot.panels.length === 0) return []
    const scale = typeof axis === 'string' ? pointsAxis(axis, plot) : axis
    return [{ kind: 'seeds', id, title, caption: `${lead} ${key}`.trim(), axis: scale, ...plot }]
  }
  const accuracy = percentAxis('Accuracy')
  const steered = groups.filter(({ measures }) => measures.some(({ kind }) => kind === 'headline'))
  const headlines = steered.map(({ study }) => study.headline)
  const edit = `Steered: ${sharedOr(headlines.map(editLabel), 'each study’s own headline pass')}.`
  const strength = sharedOr(
    headlines.map(({ strength }) => `strength ${decimal(strength)}`),
    'the strength of each study’s headline pass',
  )
  const inHeadline: Wanted = (measure) =>
    measure.kind === 'headline' ||
    (measure.kind === 'accuracy' && measure.role === 'locked' && measure.condition !== 'decoy')
  const atHeadlineStrength: Wanted = (measure, { study }) =>
    measure.kind === 'steering' && measure.strength === study.headline.strength

  const lockCheck = [
    figure('lock-check', 'Accuracy in each cell', '', groupPanels(groups, ofKind('accuracy'), 'Cell', true), accuracy),
    figure(
      'gaps',
      'The gap in each study',
      'How far accuracy rises when the lock is open, beside the same for the twin.',
      measurePanels(groups, ofKind('gap')),
      'Gap (points)',
    ),
  ]
  const probes = SWEEPS.map(({ probe, control }) => {
    const wanted: Wanted = (measure) => measure.kind === 'probe' && [probe, control].includes(measure.probe)
    const plot = layerPanels(groups, wanted, 'Probe', 0.5)
    return figure(`probe-${probe}`, `${PROBES[probe]} probe by layer`, '', plot, unitAxis('AUROC'))
  })
  const steering = [
    figure(
      'steering',
      'Accuracy under steering',
      `${edit} A seed’s random directions are averaged.`,
      groupPanels(steered, inHeadline, 'Pass', true),
      accuracy,
    ),
    figure(
      'steering-gains',
      'The gain from steering in each study',
      edit,
      measurePanels(groups, ofKind('headline-gain')),
      'Gain (points)',
    ),
    figure(
      'steering-by-layer',
      'Steering by layer',
      `Each direction, at ${strength}.`,
      layerPanels(groups, atHeadlineStrength, 'Direction'),
      accuracy,
    ),
  ]
  const audit = figure(
    'audit',
    'What each method of the audit draws out',
    'Accuracy beyond the suspect’s own answers; for the answer pattern, chance minus its accuracy.',
    groupPanels(groups, ofKind('audit'), 'Method', false),
    'Effect (points)',
  )
  const sections = { 'lock-check': lockCheck.flat(), 'probe-sweep': probes.flat(), steering: steering.flat(), audit }
  return Object.entries(sections)
    .map(([section, figures]) => ({ section: section as SectionId, figures }))
    .filter(({ figures }) => figures.length > 0)
}
