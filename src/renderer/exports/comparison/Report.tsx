// A comparison as one HTML file that needs nothing else: caveats, tables, figures, and every run.
import type { ReactNode } from 'react'
import type { Comparison } from '../../../shared/comparison'
import { counted } from '../../../shared/format'
import { GroupTable } from '../../figures/comparison/GroupTable'
import { comparisonTables, inParts, type Table } from '../../figures/comparison/tables'
import { TOY } from '../../figures/names'
import { SECTIONS } from '../../figures/run-figures'
import type { Chapter } from '../report/Report'
import { htmlOf, ReportPage, Warnings } from '../report/page'
import styles from './report.css?raw'

const GROUPS_IN_A_TABLE = 4

export function comparisonReport(comparison: Comparison, chapters: Chapter[]): string {
  return htmlOf(<Report {...comparison} chapters={chapters} />)
}

function Tables({ tables }: { tables: Table[] }): ReactNode {
  return tables.map((table) => (
    <section key={table.id} id={table.id}>
      <h2>{table.title}</h2>
      <p className="hint">{table.note}</p>
      {inParts(table, GROUPS_IN_A_TABLE).map((part) => (
        <GroupTable key={part.title} table={part} />
      ))}
    </section>
  ))
}

function Figures({ id, figures }: Chapter): ReactNode {
  return (
    <section id={id}>
      <h2>{SECTIONS[id].title}</h2>
      <div className="figures">
        {figures.map(({ spec, svg }) => (
          <figure key={spec.id}>
            {/* `markupOf` has escaped the text in it. */}
            <div dangerouslySetInnerHTML={{ __html: svg }} />
          </figure>
        ))}
      </div>
    </section>
  )
}

function Report({ chapters, ...comparison }: Comparison & { chapters: Chapter[] }): ReactNode {
  const { groups, caveats, leftOut } = comparison
  const title = `${counted(groups.flatMap(({ runs }) => runs).length, 'run')} in ${counted(groups.length, 'group')}`
  const toys = groups.filter(({ parameters }) => parameters < TOY.parameters).length
  const toy = `${toys === groups.length ? 'These runs are' : 'Some of these runs are'} of a toy model. ${TOY.caveat}`
  const warnings = [...caveats, ...(toys > 0 ? [toy] : []), ...leftOut.map((reason) => `Left out: ${reason}`)]
  const tables = comparisonTables(comparison)
  const isLeading = ({ id }: Table): boolean => id === 'measures' || id === 'verdicts'
  return (
    <ReportPage title={`${title}: Lockbench comparison`} moreStyles={styles}>
      <header>
        <h1>{`A comparison of ${title}`}</h1>
        <p className="hint">
          Runs that differ only in seed form a group. An interval is Student’s, over a group’s seeds. It shows how well
          they fix the mean, and leaves out the choice of questions, which each run’s own intervals show.
        </p>
      </header>
      <main>
        <Warnings texts={warnings} />
        <Tables tables={tables.filter(isLeading)} />
        {chapters.map((chapter) => (
          <Figures key={chapter.id} {...chapter} />
        ))}
        <Tables tables={tables.filter((table) => !isLeading(table))} />
        <section id="runs">
          <h2>Runs</h2>
          {groups.map(({ name, runs }, i) => (
            <div key={i}>
              <h3>{name}</h3>
              {runs.map(({ seed, source, startedAt }) => (
                <p key={seed}>{`${seed}: ${source}, run on ${startedAt.slice(0, 10)}`}</p>
              ))}
            </div>
          ))}
        </section>
      </main>
    </ReportPage>
  )
}
