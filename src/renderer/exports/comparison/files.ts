// The files of a comparison: its report, its tables, and each figure in every format.
import type { Comparison } from '../../../shared/comparison'
import type { Convert, ExportedFile, FigureLayout } from '../../../shared/exports'
import { comparisonFigures } from '../../figures/comparison/figures'
import { draw, textFile, type Drawn } from '../figure-file'
import type { Chapter } from '../report/Report'
import { chapterFiles } from '../run-files'
import { comparisonReport } from './Report'
import { tableCsv } from './table-csv'
import { tableTex } from './table-tex'

export { tableCsv, tableTex }

/** One figure at a time, so that the window stays responsive. */
async function chaptersOf(comparison: Comparison): Promise<Chapter[]> {
  const chapters: Chapter[] = []
  for (const { section, figures: specs } of comparisonFigures(comparison)) {
    const figures: Drawn[] = []
    for (const spec of specs) figures.push(await draw({ ...spec, withoutTips: true }))
    chapters.push({ id: section, figures })
  }
  return chapters
}

export async function reportText(comparison: Comparison): Promise<string> {
  return comparisonReport(comparison, await chaptersOf(comparison))
}

export async function* comparisonFiles(
  comparison: Comparison,
  convert: Convert,
  layout: FigureLayout,
): AsyncGenerator<ExportedFile> {
  const chapters = await chaptersOf(comparison)
  yield { path: 'report.html', ...textFile(comparisonReport(comparison, chapters)) }
  yield { path: 'table.csv', ...textFile(tableCsv(comparison)) }
  yield { path: 'table.tex', ...textFile(tableTex(comparison)) }
  yield* chapterFiles(chapters, convert, layout)
}
