// Saving what the Compare screen shows. The code that draws files is loaded when it is first needed.
import type { Comparison } from '../../shared/comparison'
import { lackingNotice } from '../../shared/exports'
import { figureLayout } from './figure-layout'
import { dismiss, notify, type Notice } from './notices'
import { workbench } from './workbench'

export type ComparisonExport = 'report.html' | 'table.csv' | 'table.tex' | 'comparison.zip'

async function bytesOf(comparison: Comparison, name: ComparisonExport): Promise<Uint8Array> {
  const { comparisonFiles, reportText, tableCsv, tableTex } = await import('../exports/comparison/files')
  if (name !== 'comparison.zip') {
    const write = { 'report.html': reportText, 'table.csv': tableCsv, 'table.tex': tableTex }[name]
    return new TextEncoder().encode(await write(comparison))
  }
  const { archiveOf } = await import('../exports/archive')
  const files = comparisonFiles(comparison, (drawing) => workbench.call.convertFigure(drawing), await figureLayout())
  const { bytes, lacking } = await archiveOf(files)
  if (lacking.length > 0) notify({ kind: 'error', text: lackingNotice(lacking) })
  return bytes
}

export async function exportComparison(comparison: Comparison, name: ComparisonExport): Promise<void> {
  const notice: Notice = { kind: 'info', text: `Making ${name}…` }
  notify(notice)
  const bytes = await bytesOf(comparison, name).finally(() => dismiss(notice))
  await workbench.save(name, { kind: 'bytes', bytes })
}
