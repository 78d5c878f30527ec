// A figure in the window: as wide as its place, in the window's theme, with its export menu.
import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { Figure, type FigureProps } from '../figures/draw/Figure'
import { layOut } from '../figures/draw/layout'
import type { FigureSpec } from '../figures/spec'
import { usePalette } from '../ui/theme'
import { ExportMenu } from './ExportMenu'

const OUT_OF_SIGHT_DELAY_MS = 150

type Handlers = Pick<FigureProps, 'onPick' | 'onBrush'>

interface CardProps extends Handlers {
  spec: FigureSpec | null
  /** The least; a figure grows to be as tall as its neighbours. */
  height?: number
  /** Controls that stand under the figure. */
  children?: ReactNode
}

function Card({ spec, height: least, onPick, onBrush, children }: CardProps & { spec: FigureSpec }): ReactNode {
  const palette = usePalette()
  const box = useRef<HTMLDivElement>(null)
  const [[width, height], setSize] = useState([0, 0])
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => setSize([Math.floor(width), Math.floor(height)]),
    )
    observer.observe(box.current!)
    return () => observer.disconnect()
  }, [])

  // Each figure is drawn in a task of its own, and only when it has changed, so that a panel never blocks the window.
  const [drawing, setDrawing] = useState<ReactNode>(null)
  const latest = useRef({ onPick, onBrush, drawn: '', waiting: false, draw: () => {} })
  useEffect(() => {
    const now = latest.current
    const handlers: Handlers = {
      onPick: onPick && ((pick) => now.onPick?.(pick)),
      onBrush: onBrush && ((questions) => now.onBrush?.(questions)),
    }
    const draw = (): void => {
      const content = JSON.stringify([spec, width, height, palette.paper])
      if (width === 0 || content === now.drawn) return
      now.drawn = content
      flushSync(() => setDrawing(<Figure spec={spec} width={width} height={height} palette={palette} {...handlers} />))
    }
    Object.assign(now, { onPick, onBrush, draw })
    if (now.waiting) return
    now.waiting = true
    setTimeout(
      () => {
        now.waiting = false
        now.draw()
      },
      box.current!.getBoundingClientRect().top < innerHeight ? 0 : OUT_OF_SIGHT_DELAY_MS,
    )
  }, [spec, width, height, palette, onPick, onBrush])

  return (
    <figure className="card figure" aria-label={spec.title}>
      <div ref={box} className="drawing" style={{ minHeight: layOut(spec, width || 480, least).height }}>
        {drawing}
      </div>
      <div className="corner">
        <ExportMenu spec={spec} />
      </div>
      {children && <div className="row under">{children}</div>}
    </figure>
  )
}

/** Nothing, for a figure that the run has no data for. */
export function FigureCard({ spec, ...rest }: CardProps): ReactNode {
  return spec && <Card spec={spec} {...rest} />
}
