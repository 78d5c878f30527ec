// The menu on every figure.
import { Share } from 'lucide-react'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { Figure } from '../figures/draw/Figure'
import type { FigureSpec } from '../figures/spec'
import { attempt } from '../state/notices'
import { workbench } from '../state/workbench'
import { Menu } from '../ui/Menu'
import { LIGHT } from '../ui/palette'

async function saveSvg(spec: FigureSpec): Promise<void> {
  const holder = document.createElement('div')
  const root = createRoot(holder)
  flushSync(() => root.render(<Figure spec={spec} width={560} palette={LIGHT} />))
  // recharts finishes its layout in effects that run over the next frames.
  await new Promise((resolve) => setTimeout(resolve, 100))
  const svg = new XMLSerializer().serializeToString(holder.querySelector('svg')!)
  root.unmount()
  await workbench.save(`${spec.id}.svg`, { kind: 'bytes', bytes: new TextEncoder().encode(svg) })
}

export function ExportMenu({ spec }: { spec: FigureSpec }): ReactNode {
  return <Menu label="Export figure" icon={Share} items={[{ label: 'SVG', run: () => attempt(saveSvg(spec)) }]} />
}
