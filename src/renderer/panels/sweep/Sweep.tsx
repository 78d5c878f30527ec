// A sweep: the form for one, and then its combinations as they are trained and run.
import { useEffect, useEffectEvent, type ReactNode } from 'react'
import { Page } from '../../parts/Panel'
import { useAnswer } from '../../state/answer'
import { useDraft } from '../../state/forms/drafts'
import { useJobs } from '../../state/jobs'
import { workbench } from '../../state/workbench'
import { Banner } from '../../ui/messages'
import { SWEEP_FORM } from './order'
import './sweep.css'
import { SweepForm } from './SweepForm'
import { Starting, SweepView } from './SweepView'

/** Other processes may be at work on the same folder, such as a cluster's jobs, and they send no word. */
const LOOK_EVERY_MS = 1000

export function Sweep(): ReactNode {
  const job = useJobs((jobs) => jobs.find(({ kind }) => kind === 'sweep'))
  const draft = useDraft(SWEEP_FORM)
  const {
    latest: sweep,
    error,
    pending,
    retry,
  } = useAnswer([job?.id, job?.progress?.stage], () => workbench.call.getSweep())
  const lookAgain = useEffectEvent(retry)
  useEffect(() => {
    if (pending) return
    const timer = setTimeout(lookAgain, LOOK_EVERY_MS)
    return () => clearTimeout(timer)
  }, [pending])

  async function follow(out: string | null): Promise<void> {
    await workbench.call.followSweep({ out })
    retry()
  }

  return (
    <Page
      question="Does the result hold across seeds and locks?"
      primer="A sweep trains and runs every combination of the values that you list, so that seeds can be compared."
    >
      {error && <Banner kind="error" text={error} />}
      {sweep ? (
        <SweepView sweep={sweep} job={job} onLeave={() => follow(null)} />
      ) : job ? (
        <Starting job={job} />
      ) : (
        sweep === null && draft && <SweepForm draft={draft} onOpen={follow} />
      )}
    </Page>
  )
}
