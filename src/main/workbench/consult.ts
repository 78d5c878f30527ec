// Short work on a run's models, which the engine keeps open from one call to the next.
import type { Task } from '../../shared/progress'
import type { ArgumentOf, PieceOf, ResultOf, WorkName } from './engine-work'
import { recordAt, type Parts, type RunAddress } from './parts'

/** Waiting for a superseded pass to stop is quicker than opening the models again. */
const SUPERSEDED_PATIENCE_MS = 30_000

export interface Turn<Piece = never> {
  signal?: AbortSignal
  /** True unless set: someone is waiting for the answer. */
  urgent?: boolean
  onPiece?(piece: Piece): void
}

export function consult<Name extends WorkName>(
  parts: Parts,
  at: RunAddress,
  name: Name,
  argument: ArgumentOf<Name>,
  { signal = new AbortController().signal, urgent = true, onPiece }: Turn<PieceOf<Name>> = {},
): Promise<ResultOf<Name>> {
  return parts.queue({ signal, urgent }, async (): Promise<ResultOf<Name>> => {
    const order = { signal, onProgress() {}, patienceMs: urgent ? SUPERSEDED_PATIENCE_MS : undefined }
    if (!(await parts.engine.call('holds', at.runId, order))) await reopen(parts, at)
    return parts.engine.call(name, argument, { ...order, onPiece })
  })
}

/** A job of its own: it may have to download, so it is shown and can be stopped, and a newer setting does not undo it. */
function reopen(parts: Parts, at: RunAddress): Promise<void> {
  const { placed, run } = recordAt(parts, at)
  const { study, sources, questions } = run
  const open = (task: Task): Promise<void> => {
    task.onProgress({ stage: 'Opening the models', fraction: 0, secondsLeft: null })
    return parts.engine.call('reopen', { runId: at.runId, folder: placed.folder, study, sources, questions }, task)
  }
  return new Promise((resolve, reject) =>
    parts.jobs.start({ kind: 'opening', ...at }, (task) => open(task).then(resolve, reject)),
  )
}
