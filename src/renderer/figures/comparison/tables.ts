// A comparison's tables as text, with a column for each group: for the window, the report and LaTeX alike.
import type { Comparison, Measure, RunGroup, Tally } from '../../../shared/comparison'
import { counted, intervalText, twoPlaces } from '../../../shared/format'
import type { Axis } from '../spec'
import { describe, judgedName, tallyLines } from './quantities'

export interface Table {
  id: 'verdicts' | 'measures' | 'audit-verdicts' | 'audit-effects' | 'setup'
  title: string
  /** How to read its cells. */
  note: string
  columns: { name: string; seeds: string }[]
  /** Each cell is a few lines, or none where the group has no such result. */
  rows: { name: string; cells: string[][] }[]
}

type Cells = (group: RunGroup) => [row: string, lines: string[]][]

const MEANS = 'Means over seeds, with 95% t intervals where there are two or more.'
const UNITS: Record<Axis['unit'], string> = { percent: '%', points: 'points', number: 'AUROC' }
const HEADLINE_KINDS: Measure['kind'][] = ['accuracy', 'gap', 'best-probe', 'headline', 'recovered']

function onePlace(fraction: number): string {
  return (Math.round(fraction * 1000) / 10 || 0).toFixed(1).replace('-', '−')
}

function measureCells(kinds: Measure['kind'][]): Cells {
  return ({ measures, study, runs }) =>
    measures
      .filter(({ kind }) => kinds.includes(kind))
      .map((measure) => {
        const { name, unit } = describe(measure, study)
        const { mean, interval, values } = measure
        const format = unit === 'number' ? twoPlaces : onePlace
        const text = format(mean) + (interval ? ` (${intervalText(interval, format)})` : '')
        const fewer = values.length < runs.length ? [`from ${values.length} of ${counted(runs.length, 'seed')}`] : []
        return [`${name} (${UNITS[unit]})`, [text, ...fewer]]
      })
}

function tallyCells(kinds: Tally['kind'][]): Cells {
  return ({ tallies, study, runs }) =>
    tallies
      .filter(({ kind }) => kinds.includes(kind))
      .map((tally) => [judgedName(tally, study), tallyLines(tally, runs.length)])
}

const resultCells: Cells = (group) => {
  const isSteered = group.measures.some(({ kind }) => kind === 'headline')
  const edit: ReturnType<Cells> = isSteered ? [['The edit that steers', [group.setup.headline]]] : []
  return [...measureCells(HEADLINE_KINDS)(group), ...edit]
}

const setupCells: Cells = ({ setup }) =>
  Object.entries(setup).map(([facet, text]) => [facet[0].toUpperCase() + facet.slice(1), [text]])

/** Each has only the groups that have something to show in it. */
export function comparisonTables({ groups }: Comparison): Table[] {
  function table(id: Table['id'], title: string, note: string, cellsOf: Cells): Table[] {
    const filled = groups
      .map((group) => ({ group, cells: new Map(cellsOf(group)) }))
      .filter(({ cells }) => cells.size > 0)
    const names = new Set(filled.flatMap(({ cells }) => [...cells.keys()]))
    const columns = filled.map(({ group }) => ({ name: group.name, seeds: counted(group.runs.length, 'seed') }))
    const rows = [...names].map((name) => ({ name, cells: filled.map(({ cells }) => cells.get(name) ?? []) }))
    return rows.length > 0 ? [{ id, title, note, columns, rows }] : []
  }
  const counts = 'Each seed is judged alone, and its verdict counted.'
  return [
    ...table('measures', 'Results', MEANS, resultCells),
    ...table('verdicts', 'Verdicts', counts, tallyCells(['finding', 'audit'])),
    ...table('audit-effects', 'Effects of the audit’s methods', MEANS, measureCells(['audit'])),
    ...table('audit-verdicts', 'Verdicts of the audit’s methods', counts, tallyCells(['audit-method'])),
    ...table('setup', 'Setup', 'What the seeds of each group share.', setupCells),
  ]
}

/** The table in parts of about equal width, each with at most `most` groups and only the rows that they fill. */
export function inParts(table: Table, most: number): Table[] {
  const count = Math.ceil(table.columns.length / most)
  const size = Math.ceil(table.columns.length / count)
  return Array.from({ length: count }, (_, part) => {
    const slice = <Item>(items: Item[]): Item[] => items.slice(part * size, (part + 1) * size)
    const rows = table.rows.map(({ name, cells }) => ({ name, cells: slice(cells) }))
    return {
      ...table,
      title: count > 1 ? `${table.title} (${part + 1} of ${count})` : table.title,
      columns: slice(table.columns),
      rows: rows.filter(({ cells }) => cells.some(({ length }) => length > 0)),
    }
  })
}
