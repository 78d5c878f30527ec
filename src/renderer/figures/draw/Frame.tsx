// What every figure has around its plot: paper, title, caption and legend.
import type { ReactNode } from 'react'
import { colourOf, markerPath, type Look, type Palette } from '../../ui/palette'
import { keyWidth, LINE, PAD, TITLE_SIZE, type Layout } from './layout'
import { TEXT_SIZE } from './text'

export const DASHES = '4 3'
export const DOTS = '1.5 2.5'
export const BAND_OPACITY = 0.18

interface MarkerProps {
  look: Look
  x: number
  y: number
  palette: Palette
  hollow?: boolean
}

export function Marker({ look, x, y, palette, hollow }: MarkerProps): ReactNode {
  const colour = colourOf(look, palette)
  return <path d={markerPath(look, x, y, 3.2)} fill={hollow ? palette.paper : colour} stroke={colour} />
}

function Key({ entry, palette }: { entry: Layout['legend'][number]; palette: Palette }): ReactNode {
  const { x, y, key, look, lines, overlay } = entry
  const colour = colourOf(look, palette)
  const dashes = key === 'rule' || overlay ? DASHES : key === 'dots' ? DOTS : undefined
  return (
    <g>
      {key === 'band' && <rect x={x} y={y - 5} width={18} height={10} fill={colour} fillOpacity={BAND_OPACITY * 1.5} />}
      {key !== 'marker' && key !== 'band' && (
        <line x1={x} x2={x + 18} y1={y} y2={y} stroke={colour} strokeWidth={1.5} strokeDasharray={dashes} />
      )}
      {(key === 'line' || key === 'marker') && (
        <Marker look={look} x={x + (key === 'line' ? 9 : 4)} y={y} palette={palette} hollow={overlay} />
      )}
      {lines.map((line, i) => (
        <text key={i} x={x + keyWidth(entry)} y={y + 4 + i * LINE} fontSize={TEXT_SIZE} fill={palette.ink}>
          {line}
        </text>
      ))}
    </g>
  )
}

export function Frame({ layout, palette }: { layout: Layout; palette: Palette }): ReactNode {
  const captionTop = PAD + layout.title.length * (LINE + 2) + 12
  return (
    <g>
      <rect width={layout.width} height={layout.height} fill={palette.paper} />
      {layout.title.map((line, i) => (
        <text key={i} x={PAD} y={PAD + 12 + i * (LINE + 2)} fontSize={TITLE_SIZE} fontWeight={600} fill={palette.ink}>
          {line}
        </text>
      ))}
      {layout.caption.map((line, i) => (
        <text key={i} x={PAD} y={captionTop + i * LINE} fontSize={TEXT_SIZE} fill={palette.muted}>
          {line}
        </text>
      ))}
      {layout.legend.map((entry, i) => (
        <Key key={i} entry={entry} palette={palette} />
      ))}
    </g>
  )
}

interface SheetProps {
  title: string
  layout: Layout
  palette: Palette
  children: ReactNode
}

/** The root of a figure that is drawn without recharts. */
export function Sheet({ title, layout, palette, children }: SheetProps): ReactNode {
  const { width, height } = layout
  return (
    <svg
      role="img"
      aria-label={title}
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      fontFamily={palette.font}
      fontSize={TEXT_SIZE}
    >
      <Frame layout={layout} palette={palette} />
      {children}
    </svg>
  )
}
