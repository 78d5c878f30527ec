// A whole comparison as one CSV: a row for each group and measure, then for each verdict that was given.
import type { Comparison, Measure, RunGroup } from '../../../shared/comparison'
import { describe, judgedName } from '../../figures/comparison/quantities'
import { VERDICTS } from '../../figures/names'
import { csvText } from '../csv'

const COLUMNS = [
  ...['Study', 'Kind', 'Measure', 'Layer', 'Strength', 'Unit', 'Seeds', 'Mean', 'Low', 'High', 'Verdict', 'Count'],
  ...['Questions', 'Task', 'Precision', 'Protocol', 'Rules', 'Note'],
]
const UNITS = { percent: '%', points: 'points', number: 'AUROC' }

type Fields = Record<string, string | number | undefined>

function measureFields(measure: Measure, { study }: RunGroup): Fields {
  const { name, unit } = describe(measure, study)
  const { kind, values, mean, interval } = measure
  // Fifteen digits leave out the noise that multiplying adds.
  const scaled = (value: number): number => Number((unit === 'number' ? value : value * 100).toPrecision(15))
  const isHeadline = kind === 'headline' || kind === 'headline-gain' || kind === 'recovered'
  const setting: { layer?: number; strength?: number } = isHeadline ? study.headline : 'layer' in measure ? measure : {}
  return {
    Kind: kind,
    Measure: name,
    Layer: setting.layer,
    Strength: setting.strength,
    Unit: UNITS[unit],
    Seeds: values.length,
    Mean: scaled(mean),
    ...(interval && { Low: scaled(interval.low), High: scaled(interval.high) }),
  }
}

function groupFields(group: RunGroup): Fields[] {
  const { questions, task, precision, protocol, rules } = group.setup
  const shared = {
    Study: group.name,
    Questions: questions,
    Task: task,
    Precision: precision,
    Protocol: protocol,
    Rules: rules,
  }
  const verdicts = group.tallies.flatMap((tally) =>
    tally.counts.map(({ verdict, count }) => ({
      Kind: 'verdict',
      Measure: judgedName(tally, group.study),
      Seeds: group.runs.length,
      Verdict: VERDICTS[verdict],
      Count: count,
    })),
  )
  return [...group.measures.map((measure) => measureFields(measure, group)), ...verdicts].map((own) => ({
    ...shared,
    ...own,
  }))
}

/** The first row's note holds the caveats, so that they stay with the numbers. */
export function tableCsv({ groups, caveats, leftOut }: Comparison): string {
  const [first, ...rest] = groups.flatMap(groupFields)
  const note = [...caveats, ...leftOut.map((reason) => `Left out: ${reason}`)].join(' ')
  const rows: Fields[] = [{ ...first, Note: note }, ...rest]
  return csvText([COLUMNS, ...rows.map((fields) => COLUMNS.map((column) => fields[column]))])
}
