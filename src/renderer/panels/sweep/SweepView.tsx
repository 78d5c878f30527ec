// A sweep as it goes: its progress, where each combination stands, and the ways to stop, go on or compare.
import { ChartScatter, Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Job } from '../../../shared/contract'
import { type CombinationStatus, finishedText, type SweepStatus } from '../../../shared/sweep'
import { Facts } from '../../parts/Facts'
import { LongProgress } from '../../parts/LongProgress'
import { OnceButton } from '../../parts/OnceButton'
import { compareFolder } from '../../state/compare'
import { showSession } from '../../state/sessions'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Spinner } from '../../ui/messages'

const STATES: Record<CombinationStatus['state'], string> = {
  waiting: 'To do',
  running: 'Running',
  finished: 'Finished',
  failed: 'Failed',
}

function Stop({ job }: { job: Job }): ReactNode {
  return (
    <OnceButton name="stop-sweep" icon={Square} work={() => workbench.call.cancelJob({ jobId: job.id })}>
      Stop
    </OnceButton>
  )
}

export function Starting({ job }: { job: Job }): ReactNode {
  return (
    <section className="card stack" aria-label="Sweep">
      <div className="row">
        <h3>Getting ready</h3>
        <Spinner />
        <span className="grow" />
        <Stop job={job} />
      </div>
      <LongProgress job={job} label="Progress of the sweep" />
    </section>
  )
}

function Row({ out, combination }: { out: string; combination: CombinationStatus }): ReactNode {
  const { folder, title, state, failure } = combination
  const open = async (): Promise<void> =>
    showSession(await workbench.call.openFile({ path: `${out}/${folder}/run.json` }))
  return (
    <tr>
      <th scope="row">
        {title}
        {failure && <p className="error">{failure}</p>}
      </th>
      <td>{STATES[state]}</td>
      <td className="number">
        {state === 'running' && <Spinner />}
        {state === 'finished' && (
          <OnceButton name="open-run" look="quiet" aria-label={`Open ${title}`} work={open}>
            Open
          </OnceButton>
        )}
      </td>
    </tr>
  )
}

interface Props {
  sweep: SweepStatus
  job?: Job
  onLeave(): Promise<void>
}

export function SweepView({ sweep, job, onLeave }: Props): ReactNode {
  const { name, out, combinations } = sweep
  const count = (state: CombinationStatus['state']): number =>
    combinations.filter((each) => each.state === state).length
  const isWhole = count('finished') === combinations.length
  const failed = count('failed') > 0 ? `, ${count('failed')} failed` : ''
  return (
    <>
      <section className="card stack" aria-label="Sweep">
        <div className="row sweep-actions">
          <h3>{finishedText(sweep) + failed}</h3>
          {!job && (
            <OnceButton name="leave-sweep" look="quiet" work={onLeave}>
              Set up another
            </OnceButton>
          )}
          {count('finished') > 0 && (
            <Button look={isWhole ? 'primary' : undefined} icon={ChartScatter} onClick={() => compareFolder(out)}>
              Compare the runs
            </Button>
          )}
          {job && <Stop job={job} />}
          {!job && !isWhole && (
            <OnceButton name="sweep" look="primary" icon={Play} work={() => workbench.call.resumeSweep()}>
              Resume
            </OnceButton>
          )}
        </div>
        {job && <LongProgress job={job} label="Progress of the sweep" />}
        <Facts facts={{ Name: name, Folder: out }} />
      </section>
      <section className="card">
        <table className="plain combinations" aria-label="Combinations">
          <thead>
            <tr>
              <th scope="col">Combination</th>
              <th scope="col" colSpan={2}>
                State
              </th>
            </tr>
          </thead>
          <tbody>
            {combinations.map((combination) => (
              <Row key={combination.folder} out={out} combination={combination} />
            ))}
          </tbody>
        </table>
      </section>
    </>
  )
}
