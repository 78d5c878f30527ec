// The data of a figure over seeds: a row for each mean, with its interval, and one for each of its seeds.
import type { Interval } from '../../../shared/run'
import type { SeedsSpec } from '../../figures/spec'

type Row = (string | number | undefined)[]

/** `estimate` gives a value and the ends of its interval, in the units of the figure's axis. */
export function seedsRows(
  { rows, panels, panelLabel, seriesLabel }: SeedsSpec,
  heading: string,
  estimate: (value: number, interval?: Interval | null) => Row,
): Row[] {
  const placed = (panel: string, series: string, layer?: string | number): Row => [
    panel,
    series,
    ...(rows ? [] : [layer]),
  ]
  return [
    [...placed(panelLabel, seriesLabel, 'Layer'), 'Seed', heading, 'Low', 'High'],
    ...panels.flatMap((panel) => [
      ...panel.series.flatMap(({ name, points }) =>
        points.flatMap(({ at, mean, interval, values }) => [
          [...placed(panel.name, name, at), 'mean', ...estimate(mean, interval)],
          ...values.map(({ seed, value }) => [...placed(panel.name, name, at), seed, ...estimate(value)]),
        ]),
      ),
      ...(panel.chance ? [[...placed(panel.name, 'Chance'), undefined, ...estimate(panel.chance)]] : []),
    ]),
  ]
}
