// The files of a whole run: its report, the texts that it wrote, and each of the report's figures in every format.
import type { Convert, Exported, ExportedFile } from '../../shared/exports'
import type { Run } from '../../shared/run'
import type { Projection } from '../../shared/activation-views'
import { SECTION_IDS, SECTIONS } from '../figures/run-figures'
import { projectionFigure } from '../figures/specs/direction-split'
import { draw, figureFile, textFile, type Drawn } from './figure-file'
import { reportOf, type Chapter } from './report/Report'
import { responsesFile } from './responses'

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

export async function* inEveryFormat(drawn: Drawn, convert: Convert): AsyncGenerator<ExportedFile> {
  for (const format of ['svg', 'pdf', 'png', 'csv'] as const) {
    yield { path: `figures/${drawn.spec.id}.${format}`, ...(await figureFile(drawn, format, convert)) }
  }
}

export async function reportFile(exported: Exported): Promise<Uint8Array> {
  return textFile(reportOf(exported, await chaptersOf(exported))).bytes
}

export async function* runFiles(exported: Exported, convert: Convert): AsyncGenerator<ExportedFile> {
  const chapters = await chaptersOf(exported)
  yield { path: 'report.html', ...textFile(reportOf(exported, chapters)) }
  if (exported.run.study.task.kind === 'written') {
    yield { path: 'data/responses.csv', bytes: await responsesFile(exported), lacking: [] }
  }
  for (const drawn of chapters.flatMap(({ figures }) => figures)) yield* inEveryFormat(drawn, convert)
}

export async function* projectionFiles(
  run: Run,
  projection: Projection,
  convert: Convert,
): AsyncGenerator<ExportedFile> {
  yield* inEveryFormat(await draw(projectionFigure({ results: run }, projection)), convert)
}
