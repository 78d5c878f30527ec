// The toolbar's menu of what can be saved of the shown run.
import { Share } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { fittedDirections, hasProbes } from '../../shared/exports'
import { cellsOf } from '../figures/cells'
import { exportAnswers, exportFigures, exportReport, exportRun, exportTensors } from '../state/exports'
import { attempt } from '../state/notices'
import { useOwnRun } from '../state/shown'
import { Menu } from '../ui/Menu'
import { useFigureLayoutItem } from './FigureLayoutItem'
import { TensorsDialog, type LayeredKind } from './TensorsDialog'

export function RunExportMenu(): ReactNode {
  const own = useOwnRun()
  const [asked, ask] = useState<LayeredKind>()
  const layout = useFigureLayoutItem()
  const hasCells = own !== undefined && cellsOf(own.run).length > 0
  const hasDirections = hasCells && fittedDirections(own.run).length > 0
  const items = [
    { label: 'Report as HTML', run: () => attempt(exportReport()) },
    { label: 'Report and every figure as ZIP', run: () => attempt(exportFigures()) },
    { label: 'Run as JSON', run: () => attempt(exportRun()) },
    hasCells && { label: 'Answers as CSV', run: () => attempt(exportAnswers()) },
    hasDirections && { label: 'Directions as safetensors…', run: () => ask('directions') },
    hasDirections && { label: 'Control vector as GGUF…', run: () => ask('control-vector') },
    hasCells && { label: 'Activations as .npy…', run: () => ask('activations') },
    hasCells &&
      hasProbes(own.run) && { label: 'Probes as safetensors', run: () => exportTensors(own.ids, { kind: 'probes' }) },
    layout.item,
  ]
  return (
    <>
      <Menu label="Export run" text="Export" icon={Share} items={items.filter((item) => item !== false)} />
      {asked && hasCells && <TensorsDialog kind={asked} own={own} onClose={() => ask(undefined)} />}
      {layout.dialog}
    </>
  )
}
