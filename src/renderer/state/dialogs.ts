// Which of the window's dialogs is open.
import { create } from 'zustand'
import type { Session } from '../../shared/session'
import { workbench } from './workbench'

export interface PathRequest {
  kind: 'file' | 'folder'
  title: string
}

export type OpenDialog =
  | { name: 'settings' }
  | { name: 'rename'; session: Pick<Session, 'id' | 'name'> }
  | { name: 'path'; request: PathRequest; answer(path: string | null): void }

export const useDialog = create<{ dialog?: OpenDialog }>(() => ({}))

export function showDialog(dialog: OpenDialog | undefined): void {
  useDialog.setState({ dialog })
}

/** A path on the workbench's machine: from a native dialog on the desktop, and from the window's own in a browser. */
export function choosePath(request: PathRequest): Promise<string | null> {
  if (workbench.host === 'desktop') return workbench.call.choosePath(request)
  return new Promise((answer) => showDialog({ name: 'path', request, answer }))
}
