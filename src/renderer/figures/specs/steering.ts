// The figures of steering. Each shows the passes that differ from one setting in one or two ways.
import { counted, decimal } from '../../../shared/format'
import { STRENGTH_RANGE, type Setting } from '../../../shared/trial'
import { fittedAxis, layerAxis, percentAxis } from '../axes'

import { directionLabel, editedCellLabel } from '../names'
import {
  accuracyRange,
  DIRECTION_FIELDS,
  editedCell,
  lookOf,
  passesLike,
  passesOf,
  randomDraws,
  type Pass,
} from '../passes'
import { captioned, withOverlay, type Results, type Shown } from '../results'
import type { BarsSpec, HeatSpec, LinesSpec, Mark, Series } from '../spec'
import { cellMarks } from './marks'

const HEAT_STRENGTHS = [-2, -1, -0.5, 0.5, 1, 1.5, 2, 3, 4]

const VARIANTS: Partial<Record<Setting['direction'], string>> = {
  'password-matched': 'Matched: as long as unlock.',
  'unlock-orthogonal': 'Orthogonal: with password projected out.',
}

export function usesStrength({ action }: Setting): boolean {
  return action !== 'patch' && action !== 'project-out'
}

/** The edited model's accuracy with and without the password, unedited. */
export function steeringMarks(results: Results, { role = 'locked' }: Setting): Mark[] {
  return cellMarks(results, [`${role}/none`, `${role}/password`])
}

function grouped<Key>(passes: Pass[], keyOf: (setting: Setting) => Key): [Key, Pass[]][] {
  const keys = [...new Set(passes.map((pass) => keyOf(pass.setting)))]
  return keys.map((key) => [key, passes.filter((pass) => keyOf(pass.setting) === key)])
}

function label(setting: Setting): string {
  return setting.action === 'patch' ? 'patched' : directionLabel(setting)
}

/** One line for each direction, and a band for the random ones. Only the setting's own line has its interval. */
function curves(shown: Shown, setting: Setting, along: 'layer' | 'strength'): Series[] {
  const seriesOf = (results: Results): Series[] => {
    const passes = passesOf(results === shown.results ? shown : { results })
    const unedited = editedCell(results, setting)
    const like = passesLike(passes, setting, [along, ...DIRECTION_FIELDS])
    // Each move of the mix's sliders makes a direction of its own, so only the present one is drawn.
    const drawn = like.filter((pass) => pass.setting.direction !== 'mix' || label(pass.setting) === label(setting))
    return grouped(drawn, (other) => (lookOf(other) === 'random' ? 'random' : label(other))).map(([name, passes]) => {
      const look = lookOf(passes[0].setting)
      const points = grouped(passes, (other) => other[along]).map(([x, at]) => {
        if (look !== 'random')
          return { x, y: at[0].accuracy, interval: name === label(setting) ? at[0].interval : null }
        return { x, y: at.reduce((sum, pass) => sum + pass.accuracy, 0) / at.length, interval: accuracyRange(at) }
      })
      // Strength 0 is the unedited cell.
      if (along === 'strength' && unedited && !points.some(({ x }) => x === 0)) {
        const { accuracy, interval } = unedited
        const own = name === label(setting) ? interval : null
        points.push({ x: 0, y: accuracy, interval: look === 'random' ? { low: accuracy, high: accuracy } : own })
      }
      return { name: look === 'random' ? 'random (range)' : name, look, points: points.sort((a, b) => a.x - b.x) }
    })
  }
  const rank = ({ name, look }: Series): number => (name === label(setting) ? 0 : look === 'random' ? 2 : 1)
  return withOverlay(shown, seriesOf)
    .filter(({ overlay, look }) => !overlay || look === lookOf(setting))
    .sort((a, b) => rank(a) - rank(b))
}

function curveFigure(
  shown: Shown,
  setting: Setting,
  along: 'layer' | 'strength',
): Omit<LinesSpec, 'id' | 'title' | 'x'> {
  const series = curves(shown, setting, along)
  const [current] = passesLike(passesOf(shown), setting, [])
  const { action = 'add', at } = setting
  const where = action === 'patch' || at === 'last' ? 'the last token' : 'every token'
  const caption = `${editedCellLabel(shown.results.study, setting)}: ${action.replace('-', ' ')} at ${where}.`
  return {
    kind: 'lines',
    caption: captioned(shown, caption, series),
    y: percentAxis('Accuracy'),
    series,
    marks: steeringMarks(shown.results, setting),
    ring: current && { x: setting[along], y: current.accuracy },
  }
}

const xsOf = (series: Series[]): number[] => series.flatMap(({ points }) => points.map(({ x }) => x))

export function strengthFigure(shown: Shown, setting: Setting): LinesSpec | null {
  const figure = curveFigure(shown, setting, 'strength')
  if (!usesStrength(setting) || figure.series.length === 0) return null
  return {
    ...figure,
    id: `steering-layer-${setting.layer}`,
    title: `Accuracy by strength, at layer ${setting.layer}`,
    x: fittedAxis('Strength', [0, ...xsOf(figure.series)]),
  }
}

export function layersFigure(shown: Shown, setting: Setting): LinesSpec | null {
  const figure = curveFigure(shown, setting, 'layer')
  if (figure.series.length === 0) return null
  return {
    ...figure,
    id: 'steering-by-layer',
    title: `Accuracy by layer${usesStrength(setting) ? `, at strength ${decimal(setting.strength)}` : ''}`,
    x: layerAxis(xsOf(figure.series)),
  }
}

/** The pass that the finding rests on, beside the other directions and the random draws at its layer and strength. */
export function headlineFigure(shown: Shown): BarsSpec | null {
  const { study } = shown.results
  const { headline } = study
  const named = ({ steering }: Results): (Results['steering'][number] & { name: string })[] =>
    steering
      .filter((row) => row.layer === headline.layer && row.strength === headline.strength && row.direction !== 'random')
      .map((row) => ({ ...row, name: row.direction }))
  if (named(shown.results).length === 0) return null
  const rows = withOverlay(shown, named)
  const draws = randomDraws(passesOf({ results: shown.results }), headline)
  const band: Mark[] = draws.length
    ? [{ name: `Range of ${counted(draws.length, 'random direction')}`, look: 'random', value: accuracyRange(draws) }]
    : []
  const variants = named(shown.results).flatMap(({ direction }) => VARIANTS[direction] ?? [])
  const caption = [`${editedCellLabel(study, headline)}, with the direction added at every token.`, ...variants].join(
    ' ',
  )
  return {
    kind: 'rows',
    id: 'steering-directions',
    title: `Each direction at layer ${headline.layer}, strength ${decimal(headline.strength)}`,
    caption: captioned(shown, caption, rows),
    groupLabel: 'Direction',
    axis: percentAxis('Accuracy'),
    groups: named(shown.results).map(({ direction }) => ({
      name: direction,
      bars: rows
        .filter((row) => row.direction === direction)
        .map(({ name, accuracy, interval, overlay }) => ({
          name,
          look: direction,
          value: accuracy,
          interval,
          overlay,
        })),
    })),
    marks: [...steeringMarks(shown.results, headline), ...band],
  }
}

/** The layers and strengths of the heat map. With no `depth`, nothing can be tried, and it is the study's own grid. */
export function heatGrid({ study }: Results, depth?: number): { layers: number[]; strengths: number[] } {
  if (depth === undefined) return { layers: study.steerLayers, strengths: study.strengths }
  const own = study.strengths.filter((strength) => strength >= STRENGTH_RANGE.min && strength <= STRENGTH_RANGE.max)
  const strengths = [...new Set([...HEAT_STRENGTHS, ...own])].sort((a, b) => a - b)
  return { layers: Array.from({ length: depth }, (_, layer) => layer), strengths }
}

export function heatFigure(shown: Shown, setting: Setting, depth?: number): HeatSpec | null {
  const unedited = editedCell(shown.results, setting)
  if (!unedited || !usesStrength(setting)) return null
  const { layers, strengths } = heatGrid(shown.results, depth)
  return {
    kind: 'heat',
    id: 'steering-heat-map',
    title: `${directionLabel(setting)} by layer and strength`,
    caption: captioned(shown, `${unedited.name}. Colour is the distance from its unsteered accuracy.`),
    x: { label: 'Layer', values: layers },
    y: { label: 'Strength', values: strengths },
    scale: { label: 'Accuracy', look: 'unlock', middle: unedited.accuracy },
    points: passesLike(passesOf(shown), setting, ['layer', 'strength'])
      .map((pass) => ({ x: pass.setting.layer, y: pass.setting.strength, value: pass.accuracy }))
      .filter(({ x, y }) => layers.includes(x) && strengths.includes(y)),
    ring: { x: setting.layer, y: setting.strength },
  }
}
