// Where a figure's title, caption, plot and legend go.
import type { Look, Palette } from '../../ui/palette'
import type { BarsSpec, FigureSpec } from '../spec'
import { placePanels, seedsLegend } from './seeds-layout'
import { textWidth, wrap } from './text'
import { placeTokens } from './token-layout'

export const PAD = 14
export const TITLE_SIZE = 13
export const LINE = 15
export const LABEL_LINE = 12
const KEY_WIDTH = 24
const KEY_GAP = 12
const AXIS_HEIGHT = 42
const USUAL_HEIGHT = 320
const LEAST_PLOT_HEIGHT = 190
const LEAST_MAP_ROW = 13

export interface LegendEntry {
  name: string
  look: Look
  key: 'marker' | 'line' | 'curve' | 'rule' | 'dots' | 'band'
  overlay?: boolean
}

export interface Layout {
  width: number
  height: number
  title: string[]
  caption: string[]
  legend: (LegendEntry & { lines: string[]; x: number; y: number })[]
  /** For bars, the lines of each group's name. */
  labels: string[][]
  /** The edges of what is left for the plot and its axes. */
  top: number
  bottom: number
}

export interface Picked {
  look: Look
  x: number
  y: number
}

export interface DrawProps<Spec extends FigureSpec> {
  spec: Spec
  layout: Layout
  palette: Palette
  /** Called with the point or square that was clicked. */
  onPick?(pick: Picked): void
  /** Called with the questions whose points were dragged over. */
  onBrush?(questions: number[]): void
}

export function keyWidth({ key }: LegendEntry): number {
  return key === 'marker' ? KEY_WIDTH / 2 : KEY_WIDTH
}

function legendOf(spec: FigureSpec): LegendEntry[] {
  if (spec.kind === 'seeds') return seedsLegend(spec)
  const entries: LegendEntry[] = []
  if ('series' in spec) {
    for (const { name, look, style, overlay } of spec.series) {
      entries.push({
        name,
        look,
        overlay,
        key: spec.kind === 'scatter' || style === 'markers' ? 'marker' : (style ?? 'line'),
      })
    }
  }
  if ('groups' in spec) {
    for (const group of spec.groups) {
      const unnamed = group.bars.filter((bar) => bar.name !== group.name)
      entries.push(...unnamed.map(({ name, look, overlay }) => ({ name, look, overlay, key: 'marker' as const })))
    }
  }
  if ('marks' in spec) {
    for (const { name, look, value, overlay } of spec.marks) {
      entries.push({ name, look, key: typeof value !== 'number' ? 'band' : overlay ? 'dots' : 'rule' })
    }
  }
  // A caption says what is dashed and hollow, so an overlay needs an entry only where nothing solid has its look.
  const solid = new Set(entries.flatMap(({ look, overlay }) => (overlay ? [] : look)))
  const own = entries.filter(({ look, overlay }) => !overlay || !solid.has(look) || spec.caption === '')
  return [...new Map(own.map((entry) => [entry.name, entry])).values()]
}

function labelsOf({ kind, groups }: BarsSpec, width: number): string[][] {
  return kind === 'rows'
    ? groups.map(({ name }) => wrap(name, width * 0.38, 4))
    : groups.map(({ name }) => wrap(name, (width - 90) / groups.length - 4, 5))
}

/** The height of the lines after the first, in the tallest label. */
export function extraLabelHeight(labels: string[][]): number {
  return labels.reduce((most, lines) => Math.max(most, lines.length - 1), 0) * LABEL_LINE
}

/** Bars in rows, a map's rows and tokens need room for each; every other figure has the same height, so that neighbours line up. */
function leastPlotHeight(spec: FigureSpec, labels: string[][], width: number): number {
  if (spec.kind === 'tokens') return placeTokens(spec, width).height
  if (spec.kind === 'seeds') return placePanels(spec, width).height
  if (spec.kind === 'map') return Math.max(LEAST_PLOT_HEIGHT, spec.y.names.length * LEAST_MAP_ROW + AXIS_HEIGHT)
  if (spec.kind !== 'rows') return LEAST_PLOT_HEIGHT + extraLabelHeight(labels)
  const slots = Math.max(...spec.groups.map((group) => group.bars.length), 1)
  return spec.groups.length * Math.max(slots * 14 + 12, extraLabelHeight(labels) + LABEL_LINE + 6) + AXIS_HEIGHT
}

export function layOut(spec: FigureSpec, width: number, preferredHeight = USUAL_HEIGHT): Layout {
  const inner = width - 2 * PAD
  // The window puts its export button in the top right corner.
  const title = wrap(spec.title, inner - 24, 4, TITLE_SIZE + 0.5)
  const caption = wrap(spec.caption, inner, 10)
  const heading = title.length * (LINE + 2) + caption.length * LINE
  const top = PAD + (heading > 0 ? heading + 16 : 0)
  const labels = 'groups' in spec ? labelsOf(spec, width) : []

  let x = 0
  let row = 0
  const placed = legendOf(spec).map((entry) => {
    const lines = wrap(entry.name, inner - KEY_WIDTH, 3)
    const span = lines.length > 1 ? inner : keyWidth(entry) + textWidth(entry.name)
    if (x > 0 && x + span > inner) {
      x = 0
      row += 1
    }
    const at = { ...entry, lines, x: PAD + x, row }
    x += span + KEY_GAP
    row += Math.max(lines.length - 1, 0)
    return at
  })
  const foot = PAD + (placed.length > 0 ? (row + 1) * (LINE + 2) : 0)
  const height = Math.max(preferredHeight, top + leastPlotHeight(spec, labels, inner) + foot)
  const bottom = height - foot
  const legend = placed.map(({ row, ...entry }) => ({ ...entry, y: bottom + 11 + row * (LINE + 2) }))
  return { width, height, title, caption, legend, labels, top, bottom }
}
