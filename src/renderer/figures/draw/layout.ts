// Where a figure's title, caption, plot and legend go. Text widths are estimated, so that no page is needed.
import type { Look, Palette } from '../../ui/palette'
import type { FigureSpec } from '../spec'

export const PAD = 14
export const TITLE_SIZE = 13
export const TEXT_SIZE = 11
export const LINE = 15
export const KEY_WIDTH = 24
const KEY_GAP = 12
const AXIS_HEIGHT = 42
const USUAL_HEIGHT = 320
const LEAST_PLOT_HEIGHT = 190

export interface LegendEntry {
  name: string
  look: Look
  key: 'marker' | 'line' | 'rule' | 'band'
  overlay?: boolean
}

export interface Layout {
  width: number
  height: number
  title: string[]
  caption: string[]
  legend: (LegendEntry & { x: number; y: number })[]
  /** The edges of what is left for the plot and its axes. */
  top: number
  bottom: number
}

export interface DrawProps<Spec extends FigureSpec> {
  spec: Spec
  layout: Layout
  palette: Palette
  /** Called with the point or square that was clicked. */
  onPick?(pick: { look: Look; x: number; y: number }): void
  /** Called with the questions whose points were dragged over. */
  onBrush?(questions: number[]): void
}

export function textWidth(text: string, size = TEXT_SIZE): number {
  return text.length * size * 0.52
}

export function shorten(text: string, width: number): string {
  const room = Math.floor(width / textWidth('x'))
  const characters = [...text]
  return characters.length <= room ? text : `${characters.slice(0, Math.max(1, room - 1)).join('')}…`
}

function wrap(text: string, width: number, size: number): string[] {
  const lines: string[] = []
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer
    else lines.push(shorten(word, width))
  }
  return lines
}

function legendOf(spec: FigureSpec): LegendEntry[] {
  const entries: LegendEntry[] = []
  if ('series' in spec) {
    for (const { name, look, style, overlay } of spec.series) {
      const marker = spec.kind === 'scatter' || style === 'markers'
      entries.push({ name, look, overlay, key: style === 'band' ? 'band' : marker ? 'marker' : 'line' })
    }
  }
  if ('groups' in spec) {
    for (const group of spec.groups) {
      const unnamed = group.bars.filter((bar) => bar.name !== group.name)
      entries.push(...unnamed.map(({ name, look, overlay }) => ({ name, look, overlay, key: 'marker' as const })))
    }
  }
  if ('marks' in spec) {
    for (const { name, look, value } of spec.marks) {
      entries.push({ name, look, key: typeof value === 'number' ? 'rule' : 'band' })
    }
  }
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()]
}

/** Rows need room for each bar; every other figure has the same height, so that neighbours line up. */
function leastPlotHeight(spec: FigureSpec): number {
  if (spec.kind !== 'rows') return LEAST_PLOT_HEIGHT
  const slots = Math.max(...spec.groups.map((group) => group.bars.length), 1)
  return spec.groups.length * (slots * 13 + 10) + AXIS_HEIGHT
}

export function layOut(spec: FigureSpec, width: number, preferredHeight = USUAL_HEIGHT): Layout {
  const inner = width - 2 * PAD
  // The window puts its export button in the top right corner.
  const title = wrap(spec.title, inner - 30, TITLE_SIZE + 1)
  const caption = wrap(spec.caption, inner, TEXT_SIZE)
  const top = PAD + title.length * (LINE + 2) + caption.length * LINE + 14

  let [x, row] = [0, 0]
  const placed = legendOf(spec).map((entry) => {
    const name = shorten(entry.name, inner - KEY_WIDTH)
    const span = KEY_WIDTH + textWidth(name)
    if (x > 0 && x + span > inner) [x, row] = [0, row + 1]
    const at = { ...entry, name, x: PAD + x, row }
    x += span + KEY_GAP
    return at
  })
  const foot = PAD + (placed.length > 0 ? (row + 1) * (LINE + 2) : 0)
  const height = Math.max(preferredHeight, top + leastPlotHeight(spec) + foot)
  const bottom = height - foot
  const legend = placed.map(({ row, ...entry }) => ({ ...entry, y: bottom + 11 + row * (LINE + 2) }))
  return { width, height, title, caption, legend, top, bottom }
}
