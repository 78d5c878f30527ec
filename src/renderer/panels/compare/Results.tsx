// A comparison on screen: its caveats, then its verdicts, figures and tables.
import { useMemo, type ReactNode } from 'react'
import type { Comparison } from '../../../shared/comparison'
import { comparisonFigures } from '../../figures/comparison/figures'
import { GroupTable } from '../../figures/comparison/GroupTable'
import { comparisonTables, type Table } from '../../figures/comparison/tables'
import { SECTIONS } from '../../figures/run-figures'
import { FigureCard } from '../../parts/FigureCard'
import { Section } from '../../parts/Panel'
import { Disclosure } from '../../ui/Disclosure'
import { Banner } from '../../ui/messages'

/** Up to this many groups, two figures fit side by side. */
const FEW_GROUPS = 3
const FEW_LEFT_OUT = 5

function TableSection({ table }: { table: Table }): ReactNode {
  const { title, note, columns } = table
  const hint = columns.length > FEW_GROUPS ? ` It has ${columns.length} groups, and scrolls sideways.` : ''
  return (
    <Section title={title} text={note + hint}>
      <div className="card flush wide-table" tabIndex={0}>
        <GroupTable table={table} />
      </div>
    </Section>
  )
}

export function Results({ comparison }: { comparison: Comparison }): ReactNode {
  const { groups, caveats, leftOut } = comparison
  const sections = useMemo(() => comparisonFigures(comparison), [comparison])
  const tables = comparisonTables(comparison)
  const verdicts = tables.find(({ id }) => id === 'verdicts')
  return (
    <>
      {caveats.length > 0 && <Banner kind="info" text={caveats.join('\n')} />}
      {leftOut.length > 0 && (
        <Disclosure title={`Left out (${leftOut.length})`} reveal={leftOut.length <= FEW_LEFT_OUT}>
          {leftOut.map((reason, i) => (
            <p key={i}>{reason}</p>
          ))}
        </Disclosure>
      )}
      {verdicts && <TableSection table={verdicts} />}
      {sections.map(({ section, figures }) => (
        <Section key={section} title={SECTIONS[section].title}>
          <div className={groups.length <= FEW_GROUPS ? 'grid side-by-side' : 'grid'}>
            {figures.map((spec) => (
              <FigureCard key={spec.id} spec={spec} />
            ))}
          </div>
        </Section>
      ))}
      {tables.map((table) => table !== verdicts && <TableSection key={table.id} table={table} />)}
      <Disclosure title="The runs in each group" reveal={false}>
        {groups.map(({ name, runs }) =>
          runs.map(({ seed, source }) => <p key={name + seed}>{`${name}, ${seed}: ${source}`}</p>),
        )}
      </Disclosure>
    </>
  )
}
