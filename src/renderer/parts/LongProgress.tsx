// The progress of a job that has a screen to itself.
import type { ReactNode } from 'react'
import type { Job } from '../../shared/contract'
import { duration, percent } from '../../shared/format'
import './long-progress.css'

export function LongProgress({ job: { progress }, label }: { job: Job; label: string }): ReactNode {
  const left = progress?.secondsLeft
  const done = progress && progress.fraction > 0 && percent(progress.fraction)
  return (
    <div className="long-progress">
      <p>{progress?.stage ?? 'Waiting for other work to end'}</p>
      <p className="hint">{[done, left != null && `${duration(left)} left`].filter(Boolean).join(', ')}</p>
      <progress aria-label={label} value={progress?.fraction ?? 0} />
    </div>
  )
}
