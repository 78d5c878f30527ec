// Where the panels of a figure over seeds go: in a grid, with the labels of rows or values once at the left of each band.
import type { Look } from '../../ui/palette'
import type { SeedsSpec } from '../spec'
import { textWidth, wrap } from './text'

export const NAME_LINE = 13
const PANEL_GAP = 18
const LEAST_PANEL_WIDTH = 76
const MOST_COLUMNS = 5
const TICKS_HEIGHT = 26
const AXIS_LABEL_HEIGHT = 12
const VALUES_WIDTH = 46
/** Room for half of the last tick's label. */
const RIGHT_MARGIN = 10
const TALLEST_ROW = 72
const MOST_NAME_LINES = 6
/** Past this many, panels are not widened for their names, or the figure would be too tall for a PNG. */
const MOST_WIDENED = 24

export interface PanelBox {
  name: string[]
  x: number
  y: number
  width: number
  height: number
  isFirstOfBand: boolean
}

export interface PanelGrid {
  /** The lines of each row's name. */
  rows: string[][]
  boxes: PanelBox[]
  height: number
}

/** As many as fit, unless fewer give no more bands. */
function columnsFor({ panels }: SeedsSpec, width: number): number {
  const { length } = panels
  const inThreeLines = length > MOST_WIDENED ? [] : panels.map(({ name }) => textWidth(name) / 3)
  const fitting = Math.floor((width + PANEL_GAP) / (Math.max(LEAST_PANEL_WIDTH, ...inThreeLines) + PANEL_GAP))
  return Math.ceil(length / Math.ceil(length / Math.max(1, Math.min(fitting, MOST_COLUMNS))))
}

/** The plots grow to fill `room`, and a figure that needs more says so in `height`. */
export function placePanels(spec: SeedsSpec, width: number, room = 0): PanelGrid {
  const rows = (spec.rows ?? []).map((name) => wrap(name, width * 0.34, MOST_NAME_LINES))
  const left = spec.rows ? Math.max(...rows.flat().map((line) => textWidth(line)), 0) + 12 : VALUES_WIDTH
  const across = width - left - RIGHT_MARGIN
  const columns = columnsFor(spec, across)
  const bands = Math.ceil(spec.panels.length / columns)
  const panelWidth = (across - (columns - 1) * PANEL_GAP) / columns
  const names = spec.panels.map(({ name }) => wrap(name, panelWidth + PANEL_GAP / 3, MOST_NAME_LINES))
  const head = Math.max(...names.map(({ length }) => length)) * NAME_LINE + 7

  const rowHeight = Math.max(18, ...rows.map(({ length }) => length * NAME_LINE + 3))
  const least = spec.rows ? rows.length * rowHeight : bands > 2 ? 80 : 130
  const offered = (room - AXIS_LABEL_HEIGHT) / bands - head - TICKS_HEIGHT
  const height = Math.max(least, spec.rows ? Math.min(offered, rows.length * TALLEST_ROW) : offered)
  const bandHeight = head + height + TICKS_HEIGHT
  const boxes = names.map((name, i) => ({
    name,
    x: left + (i % columns) * (panelWidth + PANEL_GAP),
    y: Math.floor(i / columns) * bandHeight + head,
    width: panelWidth,
    height,
    isFirstOfBand: i % columns === 0,
  }))
  return { rows, boxes, height: bands * bandHeight + AXIS_LABEL_HEIGHT }
}

/** Rows are named where they stand, so only lines need an entry. */
export function seedsLegend({ rows, panels }: SeedsSpec): { name: string; look: Look; key: 'line' | 'rule' }[] {
  const lines = rows ? [] : panels.flatMap(({ series }) => series)
  return [
    ...new Map(lines.map(({ name, look }) => [name, { name, look, key: 'line' as const }])).values(),
    ...(panels.some(({ chance }) => chance) ? [{ name: 'Chance', look: 'control', key: 'rule' } as const] : []),
  ]
}
