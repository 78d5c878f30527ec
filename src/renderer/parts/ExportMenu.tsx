// The menu on every figure.
import { Share } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FigureSpec } from '../figures/spec'
import { copyFigure, saveFigure } from '../state/exports'
import { attempt } from '../state/notices'
import { Menu } from '../ui/Menu'
import { useFigureLayoutItem } from './FigureLayoutItem'

export function ExportMenu({ spec }: { spec: FigureSpec }): ReactNode {
  const layout = useFigureLayoutItem(spec)
  const items = [
    { label: 'SVG', run: () => attempt(saveFigure(spec, 'svg')) },
    { label: 'PDF', run: () => attempt(saveFigure(spec, 'pdf')) },
    { label: 'PNG', run: () => attempt(saveFigure(spec, 'png')) },
    { label: 'Data as CSV', run: () => attempt(saveFigure(spec, 'csv')) },
    { label: 'Copy picture', run: () => attempt(copyFigure(spec)) },
    layout.item,
  ]
  return (
    <>
      <Menu label="Export figure" icon={Share} items={items} />
      {layout.dialog}
    </>
  )
}
