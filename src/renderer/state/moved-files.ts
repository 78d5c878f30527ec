// Pointing the workbench to files that have moved.
import { create } from 'zustand'
import type { StudyFile } from '../../shared/contract'
import { listed } from '../../shared/format'
import { choosePath } from './dialogs'
import { dismissErrors, notify } from './notices'
import { currentSession } from './sessions'
import { currentRecord } from './shown'
import { workbench } from './workbench'

const FIELD_NAMES: Record<string, string> = {
  base: 'the base model',
  locked: 'the locked model',
  twin: 'the twin',
  questions: 'the questions',
  transferFrom: 'the directions',
}

interface MovedFiles {
  /** Counts the times that files were found, after each of which whatever had failed is worth trying again. */
  finds: number
  /** The last run whose models could not be opened. They may be in place, and yet have changed. */
  unopenedRunId?: string
}

export const useMovedFiles = create<MovedFiles>(() => ({ finds: 0 }))

/** `the base model (./base) and the twin (./twin)` */
export function filesText(files: StudyFile[]): string {
  const named = files.map(({ field, path }) => `${FIELD_NAMES[field.split('.')[0]]} (${path})`)
  return listed(named)
}

/** Asks for a folder, and looks in it for the files of the shown run and of the session's study. */
export async function locateFiles(): Promise<void> {
  const session = currentSession()
  const record = currentRecord()
  if (!session) return
  const runId = record?.run ? record.id : undefined
  const title = runId ? 'Choose the folder with the models' : 'Choose the folder of the study file'
  const path = await choosePath({ kind: 'folder', title })
  if (!path) return
  dismissErrors()
  const found = await workbench.call.locateFiles({ sessionId: session.id, runId, path })
  useMovedFiles.setState(({ finds }) => ({ finds: finds + 1, unopenedRunId: undefined }))
  notify({ kind: 'info', text: `Found ${filesText(found)}.` })
}

export function followFailedOpenings(): void {
  workbench.on('jobEnded', ({ job, error }) => {
    if (job.kind !== 'opening') return
    const isOfModel = ['base', 'locked', 'twin'].includes(error?.field ?? '')
    useMovedFiles.setState({ unopenedRunId: isOfModel ? job.runId : undefined })
  })
}
