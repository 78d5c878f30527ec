// The files of a whole run: its report, and each of the report's figures in every format.
import type { Convert, Exported, ExportedFile } from '../../shared/exports'
import { SECTIONS, type Section } from '../figures/run-figures'
import { projectionFigure } from '../figures/specs/direction-split'
import { draw, figureFile, textFile, type Drawn } from './figure-file'
import { reportOf, type Chapter } from './report/Report'

/** One figure at a time, so that the window stays responsive. */
export async function chaptersOf({ run, trials, projection }: Exported): Promise<Chapter[]> {
  const shown = { results: run, trials }
  const chapters: Chapter[] = []
  for (const [id, section] of Object.entries<Section>(SECTIONS)) {
    const projected = id === 'direction-split' && projection ? projectionFigure(shown, projection) : null
    const figures: Drawn[] = []
    for (const spec of [...section.figures(shown), projected]) if (spec) figures.push(await draw(spec))
    chapters.push({ id, section, figures })
  }
  return chapters
}

export async function* runFiles(exported: Exported, convert: Convert): AsyncGenerator<ExportedFile> {
  const chapters = await chaptersOf(exported)
  yield { path: 'report.html', ...textFile(reportOf(exported, chapters)) }
  for (const drawn of chapters.flatMap(({ figures }) => figures)) {
    for (const format of ['svg', 'pdf', 'png', 'csv'] as const) {
      yield { path: `figures/${drawn.spec.id}.${format}`, ...(await figureFile(drawn, format, convert)) }
    }
  }
}
