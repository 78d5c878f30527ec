// The Compare screen: many runs at once, with those that differ only in seed taken together.
import { RefreshCw, Share } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Comparison } from '../../../shared/comparison'
import { counted } from '../../../shared/format'
import { TOY } from '../../figures/names'
import { Page } from '../../parts/Panel'
import { useAnswer } from '../../state/answer'
import { useCompared } from '../../state/compare'
import { exportComparison, type ComparisonExport } from '../../state/compare-exports'
import { once } from '../../state/once'
import { useSessions } from '../../state/sessions'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Menu } from '../../ui/Menu'
import { Banner, Empty } from '../../ui/messages'
import './compare.css'
import { Results } from './Results'
import { Sources } from './Sources'

/** Long enough to tick the next session. */
const READ_AFTER_MS = 200

const EXPORTS: [ComparisonExport, string][] = [
  ['report.html', 'Report as HTML'],
  ['comparison.zip', 'Report, tables and every figure as ZIP'],
  ['table.csv', 'Table as CSV'],
  ['table.tex', 'Tables as LaTeX'],
]

function Summary({ comparison, readAgain }: { comparison: Comparison; readAgain(): void }): ReactNode {
  const { groups } = comparison
  const runs = groups.flatMap(({ runs }) => runs)
  const items = EXPORTS.map(([name, label]) => ({
    label,
    run: () => once(name, () => exportComparison(comparison, name)),
  }))
  return (
    <div className="row tight">
      <b role="status">{`${counted(runs.length, 'run')} in ${counted(groups.length, 'group')}`}</b>
      {groups.some(({ parameters }) => parameters < TOY.parameters) && (
        <span className="chip" data-tip={TOY.caveat}>
          Toy model
        </span>
      )}
      <span className="grow" />
      <Button icon={RefreshCw} onClick={readAgain}>
        Read again
      </Button>
      <Menu label="Export comparison" text="Export" icon={Share} items={items} />
    </div>
  )
}

export function Compare(): ReactNode {
  const { sessionIds: ticked, paths } = useCompared()
  const sessions = useSessions(({ list }) => list).filter(({ id }) => ticked.includes(id))
  const compared = { sessionIds: sessions.map(({ id }) => id), paths }
  // A session's run may end while this screen is open.
  const key = sessions.length + paths.length > 0 ? [compared, sessions.map(({ name, runs }) => [name, runs])] : null
  const { value, error, retry } = useAnswer(key, () => workbench.call.compareRuns(compared), READ_AFTER_MS)
  return (
    <Page
      question="Do the findings hold from one seed to the next?"
      primer="Runs that differ only in seed form a group, which goes by its study’s name. Every finished run of a session counts."
    >
      <Sources {...compared} />
      {key === null ? (
        <Empty text="Tick some sessions, or add a sweep’s folder." />
      ) : error !== undefined ? (
        <Banner kind="error" text={error}>
          <Button icon={RefreshCw} onClick={retry}>
            Read again
          </Button>
        </Banner>
      ) : value ? (
        <>
          <Summary comparison={value} readAgain={retry} />
          <Results comparison={value} />
        </>
      ) : (
        <Empty busy text="Reading the runs…" />
      )}
    </Page>
  )
}
