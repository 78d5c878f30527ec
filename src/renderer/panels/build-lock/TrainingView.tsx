// A training as it goes: what the base knows, the curves, and the ways to stop, go on or study the result.
import { FlaskConical, Pause, Play } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Job } from '../../../shared/contract'
import { counted } from '../../../shared/format'
import { baseFinding, type Training } from '../../../shared/training'
import { heldOutFigure, lossFigure } from '../../figures/specs/training'
import { Facts } from '../../parts/Facts'
import { FigureCard } from '../../parts/FigureCard'
import { runAsNewSession } from '../../state/jobs'
import { attempt } from '../../state/notices'
import { closeTraining } from '../../state/training'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Banner, Empty } from '../../ui/messages'

async function openAsStudy(source: string): Promise<void> {
  await runAsNewSession(await workbench.call.readStudy({ source }))
}

export function Starting(): ReactNode {
  return (
    <Empty busy text="First, the base model takes the held-out questions. Its score appears here.">
      <Button onClick={() => attempt(closeTraining())}>Cancel</Button>
    </Empty>
  )
}

/** It deletes the checkpoint, so it asks first. */
function CancelButton(): ReactNode {
  const [asking, setAsking] = useState(false)
  return (
    <>
      {asking && <Button onClick={() => attempt(closeTraining())}>Delete what was trained</Button>}
      <Button look="quiet" onClick={() => setAsking(!asking)}>
        {asking ? 'Keep it' : 'Cancel…'}
      </Button>
    </>
  )
}

export function TrainingView({ order, record, job }: Training & { job?: Job }): ReactNode {
  const { finished, counts, curves } = record
  const { knows, text } = baseFinding(record)
  const step = `step ${curves.loss.locked.length} of ${counts.steps}`
  return (
    <>
      {!knows && <Banner kind="error" text={text} />}
      <section className="card stack" aria-label="Training">
        <div className="row">
          <h3 className="grow">
            {finished
              ? `Trained for ${counted(counts.steps, 'step')}`
              : job
                ? `Training: ${step}`
                : `Paused at ${step}`}
          </h3>
          {finished ? (
            <>
              <Button look="primary" icon={FlaskConical} onClick={() => attempt(openAsStudy(order.out))}>
                Open as a study
              </Button>
              <Button look="quiet" onClick={() => attempt(closeTraining())}>
                Build another
              </Button>
            </>
          ) : (
            <>
              <Button
                icon={job ? Pause : Play}
                onClick={() =>
                  attempt(job ? workbench.call.cancelJob({ jobId: job.id }) : workbench.call.startTraining(order))
                }
              >
                {job ? 'Pause' : 'Resume'}
              </Button>
              <CancelButton />
            </>
          )}
        </div>
        <Facts facts={{ Name: record.recipe.name, Base: knows && text, Folder: order.out }} />
      </section>
      <div className="grid two">
        <FigureCard spec={lossFigure(record)} height={320} />
        <FigureCard spec={heldOutFigure(record)} height={320} />
      </div>
    </>
  )
}
