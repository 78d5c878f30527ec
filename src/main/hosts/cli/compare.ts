// `lockbench compare`
import { join } from 'node:path'
import { lackingNotice, USUAL_LAYOUT, type ExportedFile, type FigureLayout } from '../../../shared/exports'
import { counted, printableLine } from '../../../shared/format'
import { compareRuns } from '../../study/compare'
import { foundAt } from '../../study/compare/entries'
import { checkComparisonFolder, writeComparison } from '../../study/compare/folder'
import { loadFigures } from './figure-bundle'
import { withProgress } from './progress'
import { note, print, warn } from './terminal'

interface CompareOptions extends Partial<FigureLayout> {
  out: string
}

/** Run again into the same folder, it replaces the earlier comparison. */
export async function compareCommand(sources: string[], options: CompareOptions): Promise<void> {
  const { out, width = USUAL_LAYOUT.width, titles = USUAL_LAYOUT.titles } = options
  await checkComparisonFolder(out)
  const comparison = compareRuns(await foundAt(sources, process.cwd()))
  for (const reason of comparison.leftOut) note(`Left out: ${printableLine(reason)}`)
  for (const caveat of comparison.caveats) warn(caveat)

  const { comparisonFiles } = await loadFigures()
  const { convert } = await import('../../pictures/convert')
  const files: ExportedFile[] = []
  for await (const file of comparisonFiles(comparison, convert, { width, titles })) files.push(file)
  await withProgress(({ signal }) => writeComparison(out, comparison, files, signal))

  const lacking = files.flatMap((file) => file.lacking)
  if (lacking.length > 0) warn(lackingNotice(lacking))
  for (const { name, runs } of comparison.groups) print(`${printableLine(name)}: ${counted(runs.length, 'seed')}`)
  const paths = files.map(({ path }) => path)
  for (const path of paths.filter((path) => !path.startsWith('figures/'))) print(join(out, path))
  const figures = counted(paths.filter((path) => path.endsWith('.svg')).length, 'figure')
  print(`${join(out, 'figures/')}: ${figures}, each as SVG, PDF, PNG and CSV`)
}
