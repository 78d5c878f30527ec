// A figure's data as CSV: one row for each point, bar, square or reference mark, in the units of its axes.
import { stringify } from 'csv-stringify/browser/esm/sync'
import { printable } from '../../shared/format'
import type { Interval } from '../../shared/run'
import type { Axis, FigureSpec, Mark } from '../figures/spec'
import { seedsRows } from './comparison/seeds-rows'

export type Row = (string | number | undefined)[]
type Measure = Pick<Axis, 'label' | 'unit'>

const heading = ({ label, unit }: Measure): string => (unit === 'percent' ? `${label} (%)` : label)

/** Fifteen digits leave out the noise that multiplying adds. */
function along({ unit }: Measure, value: number | undefined): number | undefined {
  return unit === 'number' || value === undefined ? value : Number((value * 100).toPrecision(15))
}

function estimate(axis: Measure, value: number | undefined, interval?: Interval | null): Row {
  return [value, interval?.low, interval?.high].map((number) => along(axis, number))
}

function marked(axis: Axis, { value }: Mark): Row {
  return typeof value === 'number' ? estimate(axis, value) : estimate(axis, undefined, value)
}

/** The header, then the rows. */
function tableOf(spec: FigureSpec): Row[] {
  switch (spec.kind) {
    case 'lines':
      return [
        ['Series', heading(spec.x), heading(spec.y), 'Low', 'High'],
        ...spec.series.flatMap(({ name, points }) =>
          points.map(({ x, y, interval }) => [name, along(spec.x, x), ...estimate(spec.y, y, interval)]),
        ),
        ...spec.marks.map((mark) => [mark.name, undefined, ...marked(spec.y, mark)]),
      ]
    case 'scatter':
      return [
        ['Series', heading(spec.x), heading(spec.y), 'Question index'],
        ...spec.series.flatMap(({ name, points }) =>
          points.map(({ x, y, question }) => [name, along(spec.x, x), along(spec.y, y), question]),
        ),
      ]
    case 'columns':
    case 'rows':
      return [
        ['Series', spec.groupLabel, heading(spec.axis), 'Low', 'High'],
        ...spec.groups.flatMap((group) =>
          group.bars.map(({ name, value, interval }) => [name, group.name, ...estimate(spec.axis, value, interval)]),
        ),
        ...spec.marks.map((mark) => [mark.name, undefined, ...marked(spec.axis, mark)]),
      ]
    case 'heat': {
      const scale = { label: spec.scale.label, unit: 'percent' } as const
      return [
        [spec.x.label, spec.y.label, heading(scale)],
        ...spec.points.map(({ x, y, value }) => [x, y, along(scale, value)]),
      ]
    }
    case 'map':
      return [
        [spec.x.label, spec.y.label, heading(spec.scale), 'Low', 'High'],
        ...spec.squares.map(({ x, y, value, interval }) => [
          spec.x.names[x],
          spec.y.names[y],
          ...estimate(spec.scale, value, interval),
        ]),
      ]
    case 'tokens':
      return [
        ['Prompt', 'Position', 'Token', 'Weight', 'Outlined'],
        ...spec.prompts.flatMap(({ name, tokens }) =>
          tokens.map(({ text, weight, outlined }, position) => [name, position, text, weight, Number(outlined)]),
        ),
      ]
    case 'seeds':
      return seedsRows(spec, heading(spec.axis), (value, interval) => estimate(spec.axis, value, interval))
    case 'arrows':
      return [
        ['Direction', 'Length', 'From x', 'From y', 'To x', 'To y'],
        ...spec.arrows.map(({ name, from, to }) => [
          name,
          Math.hypot(to[0] - from[0], to[1] - from[1]),
          ...from,
          ...to,
        ]),
      ]
  }
}

/** A spreadsheet may drop the spaces before a formula, and a model's text often starts with one. */
function defused(text: string): string {
  return /^\s+[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text
}

/** Excel reads UTF-8 only after a byte order mark, and in some locales splits an unquoted field at a semicolon. */
export function csvText(rows: Row[], { bom } = { bom: true }): string {
  return printable(stringify(rows, { escape_formulas: true, cast: { string: defused }, bom, quoted_match: /[;\t]/ }))
}

/** A part of a line. */
export function csvFields(row: Row): string {
  return csvText([row], { bom: false }).slice(0, -1)
}

/** The first row's note holds the caption, so that any credit stays with the numbers. */
export function csvOf(spec: FigureSpec): string {
  const notes = ['Note', `${spec.title}. ${spec.caption}`]
  return csvText(tableOf(spec).map((row, i) => [...row, notes[i]]))
}
