// Grouped bars with their intervals and values, upright or in rows.
import type { ReactNode } from 'react'
import { Bar as BarSlot, ReferenceLine, useXAxisScale, useYAxisScale, XAxis, YAxis, type BarShapeProps } from 'recharts'
import { withInterval } from '../../../shared/format'
import { colourOf, type Palette } from '../../ui/palette'
import { formatOn, tickFormat } from '../axes'
import type { Axis, BarsSpec } from '../spec'
import { Chart, NumberAxis } from './Chart'
import { DASHES, Marker } from './Frame'
import { extraLabelHeight, LABEL_LINE, type DrawProps } from './layout'
import { TEXT_SIZE, textWidth } from './text'

interface ShapeProps {
  spec: BarsSpec
  slot: number
  box: BarShapeProps
  palette: Palette
}

interface ValueProps {
  text: string
  x: number
  y: number
  /** Above the point, and otherwise to its right. */
  above: boolean
  palette: Palette
}

/** On a patch of paper, so that no mark runs through it. */
function Value({ text, x, y, above, palette }: ValueProps): ReactNode {
  const width = textWidth(text)
  const centre = above ? x : x + 4 + width / 2
  const baseline = above ? y - 4 : y + 4
  return (
    <>
      <rect x={centre - width / 2} y={baseline - 10} width={width} height={12} rx={3} fill={palette.paper} />
      <text x={centre} y={baseline} textAnchor="middle" fill={palette.ink}>
        {text}
      </text>
    </>
  )
}

function BarShape({ spec, slot, box, palette }: ShapeProps): ReactNode {
  const upright = spec.kind === 'columns'
  const scaleX = useXAxisScale()
  const scaleY = useYAxisScale()
  const group = spec.groups[(box.payload as { index: number }).index]
  const bar = group?.bars[slot]
  if (!bar) return null

  const { name, look, value, interval, overlay } = bar
  const format = formatOn(spec.axis)
  const colour = colourOf(look, palette)
  const along = (at: number): number => (upright ? scaleY : scaleX)?.(at) ?? 0
  const side = upright ? box.x : box.y
  const thickness = upright ? box.width : box.height
  const middle = side + thickness / 2
  const place = (length: number, across: number): { x: number; y: number } =>
    upright ? { x: across, y: length } : { x: length, y: across }
  const path = (...corners: [number, number][]): string =>
    `M${corners.map((corner) => Object.values(place(...corner)).join(' ')).join('L')}`
  const zero = along(0)
  const end = along(value)
  const far = along(Math.max(interval?.high ?? value, 0))
  const tip = `${name === group.name ? name : `${group.name}\n${name}`}: ${withInterval(value, interval, format)}`
  return (
    <g data-tip={tip}>
      <path
        d={`${path([zero, side], [end, side], [end, side + thickness], [zero, side + thickness])}z`}
        fill={colour}
        fillOpacity={overlay ? 0.2 : look === 'plain' && interval ? 0.5 : 1}
        stroke={overlay ? colour : 'none'}
        strokeDasharray={DASHES}
      />
      {interval && (
        <path
          d={[
            path([along(interval.low), middle], [along(interval.high), middle]),
            ...[interval.low, interval.high].map((at) => path([along(at), middle - 3], [along(at), middle + 3])),
          ].join('')}
          stroke={palette.ink}
          fill="none"
        />
      )}
      {(!upright || thickness + 2 >= textWidth(format(spec.axis.domain[1]))) && (
        <Value text={format(value)} {...place(far, middle)} above={upright} palette={palette} />
      )}
      {name !== group.name && (
        <Marker
          look={look}
          {...place(along(spec.axis.domain[0]) + (upright ? 9 : -9), middle)}
          palette={palette}
          hollow={overlay}
        />
      )}
    </g>
  )
}

/** What stands on either side of bars in rows, besides their names. */
const ROW_MARGINS = 83

/** Every other tick, counted from zero, if they would run together along `length`. */
function thinned(axis: Axis, length: number): Axis {
  const { ticks } = axis
  const widest = Math.max(...ticks.map((tick) => textWidth(tickFormat(axis)(tick))))
  if (length / (ticks.length - 1) >= widest) return axis
  const zero = Math.max(ticks.indexOf(0), 0)
  return { ...axis, ticks: ticks.filter((_, i) => (i - zero) % 2 === 0) }
}

export function Bars({ spec, layout, palette }: DrawProps<BarsSpec>): ReactNode {
  const upright = spec.kind === 'columns'
  const slots = Math.max(...spec.groups.map((group) => group.bars.length), 0)
  const data = spec.groups.map(({ bars }, index) => ({ index, values: bars.map((bar) => bar.value) }))
  const widestLabel = Math.max(...layout.labels.flat().map((line) => textWidth(line)), 0)
  const groupAxis = { type: 'category', dataKey: 'index', interval: 0, tickLine: false, stroke: palette.grey } as const
  const tick = ({ x, y, index }: { x: number | string; y: number | string; index: number }): ReactNode => (
    <g textAnchor={upright ? 'middle' : 'end'} fontSize={TEXT_SIZE} fill={palette.ink}>
      {layout.labels[index]?.map((line, i, { length }) => (
        <text key={i} x={x} y={Number(y) + (upright ? 9 + LABEL_LINE * i : 4 + LABEL_LINE * (i - (length - 1) / 2))}>
          {line}
        </text>
      ))}
    </g>
  )
  return (
    <Chart
      title={spec.title}
      layout={upright ? { ...layout, top: layout.top + 6 } : layout}
      palette={palette}
      values={upright ? 'y' : 'x'}
      data={data}
      marks={spec.marks}
    >
      {upright ? (
        <XAxis {...groupAxis} tick={tick} tickMargin={13} height={36 + extraLabelHeight(layout.labels)} />
      ) : (
        <YAxis {...groupAxis} tick={tick} tickMargin={11} width={widestLabel + 23} axisLine={false} />
      )}
      <NumberAxis
        along={upright ? 'y' : 'x'}
        axis={upright ? spec.axis : thinned(spec.axis, layout.width - widestLabel - ROW_MARGINS)}
        palette={palette}
      />
      {!upright && <ReferenceLine x={0} stroke={palette.grey} zIndex={250} />}
      {Array.from({ length: slots }, (_, slot) => (
        <BarSlot
          key={slot}
          dataKey={`values.${slot}`}
          maxBarSize={upright ? 110 : 20}
          isAnimationActive={false}
          shape={(box: BarShapeProps) => <BarShape spec={spec} slot={slot} box={box} palette={palette} />}
        />
      ))}
    </Chart>
  )
}
