// Where a figure's title, caption, plot and legend go. Text widths are estimated, so that no page is needed.
import type { Look, Palette } from '../../ui/palette'
import type { FigureSpec } from '../spec'

export const PAD = 14
export const TITLE_SIZE = 13
export const TEXT_SIZE = 11
export const LINE = 15
const KEY_WIDTH = 24
const KEY_GAP = 12
const AXIS_HEIGHT = 42
const USUAL_HEIGHT = 320
const LEAST_PLOT_HEIGHT = 190

export interface LegendEntry {
  name: string
  look: Look
  key: 'marker' | 'line' | 'curve' | 'rule' | 'band'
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

/** The widths of characters, in ems. The first pattern that fits is taken. */
const WIDTHS: [RegExp, number][] = [
  [/[ ijl.,:;'’|!]/, 0.27],
  [/[frtI1()-]/, 0.38],
  [/[mwMW%]/, 0.9],
  [/[A-Z0-9+−×=]/, 0.66],
  [/[\u2e80-\u{10ffff}]/u, 1.1],
]

export function textWidth(text: string, size = TEXT_SIZE): number {
  return size * [...text].reduce((sum, one) => sum + (WIDTHS.find(([pattern]) => pattern.test(one))?.[1] ?? 0.59), 0)
}

function shorten(text: string, width: number, size = TEXT_SIZE): string {
  if (textWidth(text, size) <= width) return text
  let kept = ''
  for (const character of text) {
    if (textWidth(`${kept}${character}…`, size) > width) break
    kept += character
  }
  return `${kept}…`
}

/** At most `most` lines, each cut short if it is wider than `width`. */
export function wrap(text: string, width: number, most: number, size = TEXT_SIZE): string[] {
  const lines: string[] = []
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`
    const joins = lines.length === most || (lines.length > 0 && textWidth(longer, size) <= width)
    if (joins) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines.map((line) => shorten(line, width, size))
}

export function keyWidth({ key }: LegendEntry): number {
  return key === 'marker' ? KEY_WIDTH / 2 : KEY_WIDTH
}

function legendOf(spec: FigureSpec): LegendEntry[] {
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
    for (const { name, look, value } of spec.marks) {
      entries.push({ name, look, key: typeof value === 'number' ? 'rule' : 'band' })
    }
  }
  // The caption says what is dashed and hollow.
  const own = entries.filter((entry) => !entry.overlay)
  return [...new Map(own.map((entry) => [entry.name, entry])).values()]
}

/** Rows need room for each bar; every other figure has the same height, so that neighbours line up. */
function leastPlotHeight(spec: FigureSpec): number {
  if (spec.kind !== 'rows') return LEAST_PLOT_HEIGHT
  const slots = Math.max(...spec.groups.map((group) => group.bars.length), 1)
  return spec.groups.length * (slots * 14 + 12) + AXIS_HEIGHT
}

export function layOut(spec: FigureSpec, width: number, preferredHeight = USUAL_HEIGHT): Layout {
  const inner = width - 2 * PAD
  // The window puts its export button in the top right corner.
  const title = wrap(spec.title, inner - 24, 3, TITLE_SIZE + 0.5)
  const caption = wrap(spec.caption, inner, 8)
  const top = PAD + title.length * (LINE + 2) + caption.length * LINE + 16

  let [x, row] = [0, 0]
  const placed = legendOf(spec).map((entry) => {
    const name = shorten(entry.name, inner - KEY_WIDTH)
    const span = keyWidth(entry) + textWidth(name)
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
