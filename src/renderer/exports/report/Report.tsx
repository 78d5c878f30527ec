// A run as one HTML file that needs nothing else: findings, figures with their data, and method.
import type { ReactNode } from 'react'
import { caveatsOf, type Exported } from '../../../shared/exports'
import { counted } from '../../../shared/format'
import type { Run } from '../../../shared/run'
import { TOY } from '../../figures/names'
import { headingOf, SECTIONS, type SectionId } from '../../figures/run-figures'
import { csvOf } from '../csv'
import type { Drawn } from '../figure-file'
import { ChapterFindings, Summary } from './findings'
import { MethodSection } from './MethodSection'
import { htmlOf, ReportPage, Warnings } from './page'
import { TextsSection } from './TextsSection'

export interface Chapter {
  id: SectionId
  figures: Drawn[]
}

export function reportOf(exported: Exported, chapters: Chapter[]): string {
  const filled = chapters.filter(({ figures }) => figures.length > 0)
  return htmlOf(<Report {...exported} chapters={filled} />)
}

function Report({ chapters, ...exported }: Exported & { chapters: Chapter[] }): ReactNode {
  const { run, notes } = exported
  const { study, questions, startedAt, model } = run
  const name = exported.name?.trim() || study.name
  const warnings = [...(model.parameters < TOY.parameters ? [`A toy model. ${TOY.caveat}`] : []), ...run.warnings]
  const numbered = chapters.flatMap(({ figures }) => figures)
  return (
    <ReportPage title={`${name}: Lockbench report`}>
      <header>
        <h1>{name}</h1>
        <p className="hint">
          {`A Lockbench study of ${counted(questions.length, 'question')}, under the ${study.protocol} protocol, run on ${startedAt.slice(0, 10)}. Brackets hold 95% intervals.`}
        </p>
      </header>
      <main>
        <h2>Findings</h2>
        <Warnings texts={caveatsOf(exported)} />
        <Summary run={run} />
        <Warnings texts={warnings} />
        {notes && <h2>Notes</h2>}
        {notes && <p className="notes">{notes}</p>}
        {chapters.map((chapter) => (
          <Evidence key={chapter.id} run={run} chapter={chapter} numbered={numbered} />
        ))}
        <TextsSection {...exported} />
        <MethodSection run={run} tried={exported.trials?.length ?? 0} />
      </main>
    </ReportPage>
  )
}

function Evidence({ run, chapter, numbered }: { run: Run; chapter: Chapter; numbered: Drawn[] }): ReactNode {
  const { id, figures } = chapter
  const section = SECTIONS[id]
  const { question, primer } = headingOf(section, run.study)
  // With no password there is no lock to check, and these figures show only how the models answer.
  const asks = id === 'audit' || run.study.prompt.password !== null
  return (
    <section id={id}>
      <h2>{asks ? `${section.title}: ${question}` : 'Answers'}</h2>
      {asks && <p className="hint">{primer}</p>}
      <ChapterFindings run={run} id={id} />
      <div className="figures">
        {figures.map((drawn) => (
          <figure key={drawn.spec.id}>
            {/* `markupOf` has escaped the text in it. */}
            <div dangerouslySetInnerHTML={{ __html: drawn.svg }} />
            <figcaption>
              {`Figure ${numbered.indexOf(drawn) + 1}`}
              <a download={`${drawn.spec.id}.csv`} href={`data:text/csv,${encodeURIComponent(csvOf(drawn.spec))}`}>
                Data as CSV
              </a>
            </figcaption>
          </figure>
        ))}
      </div>
    </section>
  )
}
