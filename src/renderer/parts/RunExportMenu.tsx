// The toolbar's menu of what can be saved of the shown run.
import { Share } from 'lucide-react'
import type { ReactNode } from 'react'
import { attempt } from '../state/notices'
import { currentSession } from '../state/sessions'
import { currentRecord } from '../state/shown'
import { workbench } from '../state/workbench'
import { Menu } from '../ui/Menu'

export async function exportRun(): Promise<void> {
  const [session, record] = [currentSession(), currentRecord()]
  if (!session || !record?.run) return
  await workbench.save(`${session.name}.json`, { kind: 'run', sessionId: session.id, runId: record.id })
}

export function RunExportMenu(): ReactNode {
  const items = [{ label: 'Run as JSON', run: () => attempt(exportRun()) }]
  return <Menu label="Export run" text="Export" icon={Share} items={items} />
}
