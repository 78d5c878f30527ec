// Small plots on one scale: a dot for each seed, beside the mean and its interval. Drawn without recharts, since a figure
// may hold a hundred plots and thousands of dots.
import type { ReactNode } from 'react'
import { withInterval } from '../../../shared/format'
import { colourOf, markerPath, type Look, type Palette } from '../../ui/palette'
import { formatOn, tickFormat } from '../axes'
import type { Axis, SeedsPanel, SeedsPoint, SeedsSpec } from '../spec'
import { BAND_OPACITY, DASHES, Sheet } from './Frame'
import { PAD, type DrawProps } from './layout'
import { NAME_LINE, placePanels, type PanelBox } from './seeds-layout'
import { textWidth } from './text'

const MOST_IN_TIP = 10
const LEAST_MARKER_SPACING = 16

type Scale = (value: number) => number
type Place = [x: number, y: number]

interface PanelProps {
  spec: SeedsSpec
  panel: SeedsPanel
  box: PanelBox
  palette: Palette
}

/** What lies past the axis is drawn at its end. */
function scaleOf({ domain: [low, high] }: Axis, from: number, to: number): Scale {
  return (value) => from + (to - from) * Math.min(1, Math.max(0, (value - low) / (high - low)))
}

const through = (places: Place[]): string => `M${places.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}`

/** Every second tick, or every fourth, where their labels would touch. */
function spacedTicks(axis: Axis, width: number): number[] {
  const widest = Math.max(...axis.ticks.map((tick) => textWidth(tickFormat(axis)(tick))))
  const crowding = ((axis.ticks.length - 1) * (1.3 * widest + 4)) / width
  const every = 2 ** Math.ceil(Math.log2(Math.max(1, crowding)))
  const zero = Math.max(0, axis.ticks.indexOf(0))
  return axis.ticks.filter((_, i) => (i - zero) % every === 0)
}

function tipOf({ spec, panel }: PanelProps, name: string, { at, mean, interval, values }: SeedsPoint): string {
  const format = formatOn(spec.axis)
  return [
    panel.name,
    `${spec.rows ? name : `${name}, layer ${at}`}: ${withInterval(mean, interval, format)}`,
    ...values.slice(0, MOST_IN_TIP).map(({ seed, value }) => `${seed}: ${format(value)}`),
    ...(values.length > MOST_IN_TIP ? [`and ${values.length - MOST_IN_TIP} more`] : []),
  ].join('\n')
}

/** One path for them all: each is the round end of a stroke with almost no length. */
function Dots({ places, size, colour }: { places: Place[]; size: number; colour: string }): ReactNode {
  const d = places.map((place) => `${through([place])}h.1`).join('')
  return <path d={d} fill="none" stroke={colour} strokeOpacity={0.6} strokeWidth={size} strokeLinecap="round" />
}

function Means({ places, look, palette }: { places: Place[]; look: Look; palette: Palette }): ReactNode {
  return <path d={places.map((place) => markerPath(look, ...place, 3.4)).join('')} fill={colourOf(look, palette)} />
}

/** The name above a plot, and the axis at its foot. */
function Surround({ box, axis, palette }: { box: PanelBox; axis: Axis; palette: Palette }): ReactNode {
  const { x, y, width, height, name } = box
  const scale = scaleOf(axis, x, x + width)
  const ticks = spacedTicks(axis, width)
  // The labels at the ends move inwards, away from the next panel's.
  function centreOf(tick: number): number {
    const inset = textWidth(tickFormat(axis)(tick)) / 2 - 4
    return Math.max(x + inset, Math.min(scale(tick), x + width - inset))
  }
  return (
    <>
      {name.map((line, i) => (
        <text key={i} x={x} y={y - 8 - (name.length - 1 - i) * NAME_LINE} fontWeight={600} fill={palette.ink}>
          {line}
        </text>
      ))}
      <line x1={x} x2={x + width} y1={y + height} y2={y + height} stroke={palette.grey} />
      {ticks.map((tick) => (
        <text key={tick} x={centreOf(tick)} y={y + height + 13} textAnchor="middle" fill={palette.muted}>
          {tickFormat(axis)(tick)}
        </text>
      ))}
    </>
  )
}

/** In each row, the seeds lie above their mean. They step up and down a little, so that equal ones can be told apart. */
function RowsPanel(props: PanelProps & { rows: string[][] }): ReactNode {
  const { spec, panel, box, rows, palette } = props
  const { x, y, width, height } = box
  const scale = scaleOf(spec.axis, x, x + width)
  const rowHeight = height / rows.length
  const middleOf = (row: number): number => y + (row + 0.5) * rowHeight
  const upright = (value: number): string => `M${scale(value).toFixed(1)} ${y}v${height}`
  const rules = rows.map((_, row) => `M${x} ${y + row * rowHeight}h${width}`)
  const apart = Math.min(6, rowHeight / 4.5)
  const [low, high] = spec.axis.domain
  const hasTips = !spec.withoutTips
  return (
    <g>
      <path d={[...spec.axis.ticks.map(upright), ...rules].join('')} fill="none" stroke={palette.grid} />
      {spec.axis.unit === 'points' && <path d={upright(0)} fill="none" stroke={palette.grey} />}
      {!!panel.chance && <path d={upright(panel.chance)} fill="none" stroke={palette.grey} strokeDasharray={DASHES} />}
      <Surround box={box} axis={spec.axis} palette={palette} />
      {box.isFirstOfBand &&
        rows.map((lines, row) =>
          lines.map((line, i) => (
            <text
              key={`${row} ${i}`}
              x={x - 10}
              y={middleOf(row) + 4 + (i - (lines.length - 1) / 2) * NAME_LINE}
              textAnchor="end"
              fill={palette.ink}
            >
              {line}
            </text>
          )),
        )}
      {panel.series.map(({ name, look, points }) =>
        points.map((point) => {
          const { at, mean, interval, values } = point
          const middle = middleOf(at)
          const level = middle + (interval ? apart : 0)
          const step = (i: number): number => apart * (i / (values.length - 1) - 1.4)
          const dots = values.map(({ value }, i): Place => [scale(value), middle + step(i)])
          const ends = interval ? [interval.low, interval.high] : []
          const caps = ends.filter((end) => end >= low && end <= high).map((end) => `M${scale(end)} ${level - 3}v6`)
          return (
            <g key={`${name} ${at}`} data-tip={hasTips ? tipOf(props, name, point) : undefined}>
              {hasTips && <rect x={x} y={middle - rowHeight / 2} width={width} height={rowHeight} fillOpacity={0} />}
              {interval && <Dots places={dots} size={4} colour={colourOf(look, palette)} />}
              {interval && (
                <path
                  d={through(ends.map((end) => [scale(end), level])) + caps.join('')}
                  fill="none"
                  stroke={palette.ink}
                />
              )}
              <Means places={[[scale(mean), level]]} look={look} palette={palette} />
            </g>
          )
        }),
      )}
    </g>
  )
}

/** The first series is drawn on top. */
function LayersPanel(props: PanelProps & { layers: Axis }): ReactNode {
  const { spec, panel, box, layers, palette } = props
  const { x, y, width, height } = box
  const scaleX = scaleOf(layers, x, x + width)
  const scaleY = scaleOf(spec.axis, y + height, y)
  const level = (value: number): string => `M${x} ${scaleY(value).toFixed(1)}h${width}`
  return (
    <g>
      <path d={spec.axis.ticks.map(level).join('')} fill="none" stroke={palette.grid} />
      {!!panel.chance && <path d={level(panel.chance)} fill="none" stroke={palette.grey} strokeDasharray={DASHES} />}
      <Surround box={box} axis={layers} palette={palette} />
      {box.isFirstOfBand &&
        spec.axis.ticks
          .filter((_, i) => height > 100 || i % 2 === 0)
          .map((tick) => (
            <text key={tick} x={x - 5} y={scaleY(tick) + 4} textAnchor="end" fill={palette.muted}>
              {tickFormat(spec.axis)(tick)}
            </text>
          ))}
      {panel.series.toReversed().map(({ name, look, points }, turn) => {
        const colour = colourOf(look, palette)
        const place = (at: number, value: number): Place => [scaleX(at), scaleY(value)]
        const means = points.map(({ at, mean }) => place(at, mean))
        const several = points.flatMap(({ at, interval, values }) => (interval ? [{ at, values, ...interval }] : []))
        const band = through([
          ...several.map(({ at, low }) => place(at, low)),
          ...several.toReversed().map(({ at, high }) => place(at, high)),
        ])
        const dots = several.flatMap(({ at, values }) => values.map(({ value }) => place(at, value)))
        const every = Math.ceil((points.length * LEAST_MARKER_SPACING) / width)
        return (
          <g key={name}>
            {several.length > 1 && <path d={`${band}z`} fill={colour} fillOpacity={BAND_OPACITY} />}
            {several.length === 1 && (
              <path d={band} fill="none" stroke={colour} strokeOpacity={BAND_OPACITY} strokeWidth={12} />
            )}
            <Dots places={dots} size={width / points.length > 8 ? 3.5 : 2} colour={colour} />
            <path d={through(means)} fill="none" stroke={colour} strokeWidth={1.25} />
            <Means places={means.filter((_, i) => (i + turn) % every === 0)} look={look} palette={palette} />
            {(spec.withoutTips ? [] : points).map((point, i) => (
              <circle
                key={i}
                cx={means[i][0]}
                cy={means[i][1]}
                r={5}
                fillOpacity={0}
                data-tip={tipOf(props, name, point)}
              />
            ))}
          </g>
        )
      })}
    </g>
  )
}

export function Seeds({ spec, layout, palette }: DrawProps<SeedsSpec>): ReactNode {
  const { rows, boxes, height } = placePanels(spec, layout.width - 2 * PAD, layout.bottom - layout.top)
  const centre = (boxes[0].x + layout.width - 2 * PAD) / 2
  return (
    <Sheet title={spec.title} layout={layout} palette={palette}>
      <g transform={`translate(${PAD} ${layout.top})`}>
        {spec.panels.map((panel, i) => {
          const shared = { spec, panel, box: boxes[i], palette }
          return panel.layers ? (
            <LayersPanel key={i} {...shared} layers={panel.layers} />
          ) : (
            <RowsPanel key={i} {...shared} rows={rows} />
          )
        })}
        <text x={centre} y={height - 8} textAnchor="middle" fill={palette.muted}>
          {spec.rows ? spec.axis.label : 'Layer'}
        </text>
        {!spec.rows && (
          <text
            transform={`translate(6 ${boxes[0].y + boxes[0].height / 2}) rotate(-90)`}
            textAnchor="middle"
            fill={palette.muted}
          >
            {spec.axis.label}
          </text>
        )}
      </g>
    </Sheet>
  )
}
