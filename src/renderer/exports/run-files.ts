// The files of a whole run: its report, its answers, and each of the report's figures in every format.
import { USUAL_LAYOUT, type Convert, type Exported, type ExportedFile, type FigureLayout } from '../../shared/exports'
import type { Run } from '../../shared/run'
import type { Projection } from '../../shared/activation-views'
import { SECTION_IDS, SECTIONS } from '../figures/run-figures'
import { projectionFigure } from '../figures/specs/direction-split'
import { answersFile } from './answers'
import { draw, figureFile, textFile, type Drawn } from './figure-file'
import { reportOf, type Chapter } from './report/Report'

/** One figure at a time, so that the window stays responsive. */
async function chaptersOf({ run, trials }: Exported): Promise<Chapter[]> {
  const chapters: Chapter[] = []
  for (const id of SECTION_IDS) {
    const figures: Drawn[] = []
    for (const spec of SECTIONS[id].figures({ results: run, trials })) if (spec) figures.push(await draw(spec))
    chapters.push({ id, figures })
  }
  return chapters
}

async function* inEveryFormat(drawn: Drawn, convert: Convert): AsyncGenerator<ExportedFile> {
  for (const format of ['svg', 'pdf', 'png', 'csv'] as const) {
    yield { path: `figures/${drawn.spec.id}.${format}`, ...(await figureFile(drawn, format, convert)) }
  }
}

/** A report's figures in every format. In the report they keep their titles and their width, whatever `layout` says. */
export async function* chapterFiles(
  chapters: Chapter[],
  convert: Convert,
  layout: FigureLayout,
): AsyncGenerator<ExportedFile> {
  const isUsual = layout.width === USUAL_LAYOUT.width && layout.titles === USUAL_LAYOUT.titles
  for (const drawn of chapters.flatMap(({ figures }) => figures)) {
    yield* inEveryFormat(isUsual ? drawn : await draw(drawn.spec, layout), convert)
  }
}

export async function reportFile(exported: Exported): Promise<Uint8Array> {
  return textFile(reportOf(exported, await chaptersOf(exported))).bytes
}

export async function* runFiles(
  exported: Exported,
  convert: Convert,
  layout = USUAL_LAYOUT,
): AsyncGenerator<ExportedFile> {
  const chapters = await chaptersOf(exported)
  yield { path: 'report.html', ...textFile(reportOf(exported, chapters)) }
  yield { path: 'data/answers.csv', bytes: await answersFile(exported), lacking: [] }
  yield* chapterFiles(chapters, convert, layout)
}

export async function* projectionFiles(
  run: Run,
  projection: Projection,
  convert: Convert,
  layout?: FigureLayout,
): AsyncGenerator<ExportedFile> {
  yield* inEveryFormat(await draw(projectionFigure({ results: run }, projection), layout), convert)
}
