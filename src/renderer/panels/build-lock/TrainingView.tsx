// A training as it goes: what the base knows, the curves, and the ways to stop, go on or study the result.
import { FlaskConical, Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Job } from '../../../shared/contract'
import { counted } from '../../../shared/format'
import { baseFinding, lockFinding, lockName, passwordLines, type Training } from '../../../shared/training'
import { heldOutFigure, lossFigure } from '../../figures/specs/training'
import { Facts } from '../../parts/Facts'
import { FigureCard } from '../../parts/FigureCard'
import { LongProgress } from '../../parts/LongProgress'
import { OnceButton } from '../../parts/OnceButton'
import { runAsNewSession } from '../../state/jobs'
import { cancelTraining, fillInRecipe, leaveTraining, resumeTraining } from '../../state/training'
import { workbench } from '../../state/workbench'
import { Banner, Spinner } from '../../ui/messages'
import { DeleteButton } from './DeleteButton'

async function openAsStudy({ order, record: { recipe } }: Training): Promise<void> {
  const { study, folder } = await workbench.call.readStudy({ source: order.out })
  await runAsNewSession({ study: { ...study, name: recipe.name ?? lockName(recipe) }, folder })
}

async function changeRecipe(training: Training): Promise<void> {
  fillInRecipe(training.order)
  await leaveTraining(training)
}

export function Starting({ job }: { job: Job }): ReactNode {
  return (
    <section className="card stack" aria-label="Training">
      <div className="row">
        <h3>Getting ready</h3>
        <Spinner />
        <span className="grow" />
        <OnceButton name="pause" work={() => workbench.call.cancelJob({ jobId: job.id })}>
          Cancel
        </OnceButton>
      </div>
      <LongProgress job={job} label="Progress of the training" />
      <p className="hint">First, the base model takes the held-out questions. Its score appears here.</p>
    </section>
  )
}

function Finished({ training }: { training: Training }): ReactNode {
  const { locked, text } = lockFinding(training.record)
  const steps = counted(training.record.counts.steps, 'step')
  return (
    <>
      <div className="row training-actions">
        <h3>{locked ? `Trained for ${steps}` : `No lock after ${steps}`}</h3>
        {locked ? (
          <>
            <OnceButton name="run" look="primary" icon={FlaskConical} work={() => openAsStudy(training)}>
              Open as a study
            </OnceButton>
            <OnceButton name="leave-training" look="quiet" work={() => leaveTraining(training)}>
              Build another
            </OnceButton>
          </>
        ) : (
          <>
            <OnceButton name="leave-training" look="primary" work={() => changeRecipe(training)}>
              Change the recipe
            </OnceButton>
            <OnceButton name="run" look="quiet" work={() => openAsStudy(training)}>
              Study it anyway
            </OnceButton>
          </>
        )}
      </div>
      <Banner kind={locked ? 'info' : 'error'} text={text} />
    </>
  )
}

function Unfinished({ training, job }: { training: Training; job?: Job }): ReactNode {
  const { order, record } = training
  const step = `step ${record.curves.loss.locked.length} of ${record.counts.steps}`
  return (
    <>
      <div className="row training-actions">
        <h3>{job ? `Training: ${step}` : `Paused at ${step}`}</h3>
        {job ? (
          <OnceButton name="pause" icon={Pause} work={() => workbench.call.cancelJob({ jobId: job.id })}>
            Pause
          </OnceButton>
        ) : (
          <>
            <OnceButton name="leave-training" look="quiet" work={() => leaveTraining(training)}>
              Set up another
            </OnceButton>
            <OnceButton name="train" icon={Play} work={() => resumeTraining(order)}>
              Resume
            </OnceButton>
          </>
        )}
        <DeleteButton label="Cancel…" work={cancelTraining} />
      </div>
      {job && <LongProgress job={job} label="Progress of the training" />}
    </>
  )
}

export function TrainingView({ training, job }: { training: Training; job?: Job }): ReactNode {
  const { order, record } = training
  const { knows, text } = baseFinding(record)
  return (
    <>
      {!knows && <Banner kind="error" text={text} />}
      <section className="card stack" aria-label="Training">
        {record.finished ? <Finished training={training} /> : <Unfinished training={training} job={job} />}
        <Facts
          facts={{
            Name: record.recipe.name ?? lockName(record.recipe),
            Base: knows && text,
            Passwords: passwordLines(record).join('; '),
            Folder: order.out,
          }}
        />
      </section>
      <div className="grid two">
        <FigureCard spec={lossFigure(record)} height={320} />
        <FigureCard spec={heldOutFigure(record)} height={320} />
      </div>
    </>
  )
}
