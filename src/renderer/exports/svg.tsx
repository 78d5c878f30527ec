// A figure as an SVG file: drawn off screen by the window's own components, on light paper, at a paper's text width.
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { Figure } from '../figures/draw/Figure'
import type { FigureSpec } from '../figures/spec'
import { LIGHT } from '../ui/palette'
import { markupOf } from './markup'

/** 5.5 inches. */
const WIDTH = 528
const PALETTE = { ...LIGHT, font: 'Arial, Helvetica, Arimo, sans-serif' }
/** recharts lays itself out in effects, over several frames, and does not say when it has finished. */
const QUIET_FRAMES = 3

const nextFrame = (): Promise<void> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))

export async function svgOf(spec: FigureSpec): Promise<string> {
  const holder = document.createElement('div')
  const faults: unknown[] = []
  const root = createRoot(holder, { onUncaughtError: (error) => faults.push(error) })
  try {
    // The ring is the window's cursor, and means nothing to a reader.
    const still = 'ring' in spec ? { ...spec, ring: undefined } : spec
    flushSync(() => root.render(<Figure spec={still} width={WIDTH} palette={PALETTE} />))
    for (let quiet = 0; quiet < QUIET_FRAMES;) {
      const before = holder.innerHTML
      await nextFrame()
      quiet = holder.innerHTML === before ? quiet + 1 : 0
    }
    if (faults.length > 0) throw faults[0]
    return markupOf(holder.querySelector('svg')!, spec.title)
  } finally {
    root.unmount()
  }
}
