// Saving what the Compare screen shows. The code that draws files is loaded when it is first needed.
import type { Comparison } from '../../shared/comparison'
import { announced, bytesOf, convert } from './exports'
import { figureLayout } from './figure-layout'
import { workbench } from './workbench'

export type ComparisonExport = 'report.html' | 'table.csv' | 'table.tex' | 'comparison.zip'

async function fileOf(comparison: Comparison, name: ComparisonExport): Promise<Uint8Array> {
  const { comparisonFiles, reportText, tableCsv, tableTex } = await import('../exports/comparison/files')
  if (name !== 'comparison.zip') {
    const write = { 'report.html': reportText, 'table.csv': tableCsv, 'table.tex': tableTex }[name]
    return new TextEncoder().encode(await write(comparison))
  }
  const { archiveOf } = await import('../exports/archive')
  return bytesOf(await archiveOf(comparisonFiles(comparison, convert, await figureLayout())))
}

export async function exportComparison(comparison: Comparison, name: ComparisonExport): Promise<void> {
  const bytes = await announced(`Making ${name}…`, () => fileOf(comparison, name))
  await workbench.save(name, { kind: 'bytes', bytes })
}
