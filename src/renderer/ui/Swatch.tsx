// The marker of a cell, direction or probe, for use beside text.
import type { ReactNode } from 'react'
import { colourOf, markerPath, type Look } from './palette'
import { usePalette } from './theme'

export function Swatch({ look }: { look: Look }): ReactNode {
  return (
    <svg className="swatch" width={10} height={10} aria-hidden>
      <path d={markerPath(look, 5, 5, 4)} fill={colourOf(look, usePalette())} />
    </svg>
  )
}
