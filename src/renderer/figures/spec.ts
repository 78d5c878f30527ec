// A figure as plain data. Specs are computed from a run, drawn by `draw/Figure`, and exported as they are.
import type { OverSeeds } from '../../shared/comparison'
import type { Interval } from '../../shared/run'
import type { Look } from '../ui/palette'

export interface Axis {
  label: string
  domain: [number, number]
  ticks: number[]
  /** `percent` values, and the `points` between two of them, are fractions that are shown times 100. */
  unit: 'percent' | 'points' | 'number'
  scale?: 'log'
}

export interface Point {
  x: number
  y: number
  /** Of `y`. */
  interval?: Interval | null
  /** The index of the question that this point stands for. */
  question?: number
  /** Outside the selection. */
  faded?: boolean
}

export interface Series {
  name: string
  look: Look
  points: Point[]
  /** A line with markers, unless it is one of these. */
  style?: 'curve' | 'markers'
  /** From the run that is overlaid for comparison: drawn dashed and hollow. */
  overlay?: boolean
}

/** A reference value across the whole plot: chance, the unsteered accuracy, the range of the random draws. */
export interface Mark {
  name: string
  look: Look
  value: number | Interval
  /** The overlaid run's own: drawn dotted. */
  overlay?: boolean
}

export interface Bar {
  name: string
  look: Look
  value: number
  interval?: Interval | null
  overlay?: boolean
}

interface Titled {
  /** Unique among a run's figures, and fit to be a file's name. */
  id: string
  title: string
  /** How to read the figure, and whose numbers it shows. */
  caption: string
}

export interface LinesSpec extends Titled {
  kind: 'lines'
  x: Axis
  y: Axis
  series: Series[]
  marks: Mark[]
  /** The point to draw a ring around. */
  ring?: { x: number; y: number }
}

export interface ScatterSpec extends Titled {
  kind: 'scatter'
  x: Axis
  y: Axis
  series: Series[]
}

export interface BarsSpec extends Titled {
  kind: 'columns' | 'rows'
  /** What tells the groups apart: "Topic". */
  groupLabel: string
  axis: Axis
  groups: { name: string; bars: Bar[] }[]
  marks: Mark[]
}

export interface HeatSpec extends Titled {
  kind: 'heat'
  x: { label: string; values: number[] }
  y: { label: string; values: number[] }
  /** What the colour shows. Values above `middle` take the hue of `look`, and those below it another. */
  scale: { label: string; look: Look; middle: number }
  /** Fractions, for the squares that have been measured. */
  points: { x: number; y: number; value: number }[]
  ring?: { x: number; y: number }
}

export interface MapSpec extends Titled {
  kind: 'map'
  /** Columns from the left, and rows from the top. */
  x: { label: string; names: string[] }
  y: { label: string; names: string[] }
  /** What the colour shows, on either side of zero. It reaches to the largest value, and at least to `least`. */
  scale: Pick<Axis, 'label' | 'unit'> & { least: number }
  /** Those that have been measured, by column and row. A note is shown under the pointer. */
  squares: { x: number; y: number; value: number; interval: Interval; note?: string }[]
  ring?: { x: number; y: number }
}

export interface TokensSpec extends Titled {
  kind: 'tokens'
  /** A prompt's weights add up to 1. */
  prompts: { name: string; look: Look; tokens: { text: string; weight: number; outlined: boolean }[] }[]
}

export interface ArrowsSpec extends Titled {
  kind: 'arrows'
  /** In one plane, to one scale. */
  arrows: { name: string; look: Look; from: [number, number]; to: [number, number] }[]
}

/** One quantity over a group's seeds. `at` is the index of its row, or its layer. */
export interface SeedsPoint extends OverSeeds {
  at: number
}

export interface SeedsPanel {
  name: string
  series: { name: string; look: Look; points: SeedsPoint[] }[]
  /** Where to draw the line of chance. */
  chance?: number
  /** Along the foot, where the figure has no rows. */
  layers?: Axis
}

/** Small plots on one scale, with a dot for each seed beside the mean and its interval. */
export interface SeedsSpec extends Titled {
  kind: 'seeds'
  axis: Axis
  /** The names of the rows that every panel has. Without them, values run upwards and layers across. */
  rows?: string[]
  /** What tells the panels apart, and what the series: "Study" and "Cell". */
  panelLabel: string
  seriesLabel: string
  panels: SeedsPanel[]
  /** For a file, which no pointer moves over. Tips and their targets are most of the work of drawing many panels. */
  withoutTips?: boolean
}

export type FigureSpec = LinesSpec | ScatterSpec | BarsSpec | HeatSpec | MapSpec | TokensSpec | ArrowsSpec | SeedsSpec
