// A figure as an SVG file: drawn off screen by the window's own components, on light paper, at a paper's width.
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { USUAL_LAYOUT, type FigureLayout } from '../../shared/exports'
import { Figure } from '../figures/draw/Figure'
import type { FigureSpec } from '../figures/spec'
import { LIGHT } from '../ui/palette'
import { markupOf } from './markup'

const PIXELS_PER_INCH = 96
/** A column's figure is drawn a little wider and then shrunk, which takes its text from 8¼ points to 7. */
const WIDTHS = { text: { inches: 5.5, drawn: 528 }, column: { inches: 3.25, drawn: 368 } }
const UNTITLED_HEIGHT = 250
const PALETTE = { ...LIGHT, font: 'Arial, Helvetica, Arimo, sans-serif' }
/** recharts lays itself out in effects, over several frames, and does not say when it has finished. */
const QUIET_FRAMES = 3

const nextFrame = (): Promise<void> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))

export async function svgOf(spec: FigureSpec, { width, titles }: FigureLayout = USUAL_LAYOUT): Promise<string> {
  const { inches, drawn } = WIDTHS[width]
  const holder = document.createElement('div')
  const faults: unknown[] = []
  const root = createRoot(holder, { onUncaughtError: (error) => faults.push(error) })
  try {
    // The ring is the window's cursor, and means nothing to a reader.
    const still = 'ring' in spec ? { ...spec, ring: undefined } : spec
    const size = { width: drawn, height: titles ? undefined : UNTITLED_HEIGHT }
    flushSync(() => root.render(<Figure spec={still} {...size} titles={titles} palette={PALETTE} />))
    for (let quiet = 0; quiet < QUIET_FRAMES;) {
      const before = holder.innerHTML
      await nextFrame()
      quiet = holder.innerHTML === before ? quiet + 1 : 0
    }
    if (faults.length > 0) throw faults[0]
    const svg = holder.querySelector('svg')!
    for (const side of ['width', 'height']) {
      svg.setAttribute(side, String((Number(svg.getAttribute(side)) * inches * PIXELS_PER_INCH) / drawn))
    }
    return markupOf(svg, spec.title)
  } finally {
    root.unmount()
  }
}
