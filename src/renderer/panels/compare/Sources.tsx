// Choosing what to compare: any of the sessions, and any sweeps' folders.
import { FolderOpen, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Compared } from '../../../shared/comparison'
import { OnceButton } from '../../parts/OnceButton'
import { showCompare } from '../../state/compare'
import { choosePath } from '../../state/dialogs'
import { useSessions } from '../../state/sessions'
import { Button, Checkbox } from '../../ui/controls'

export function Sources({ sessionIds, paths }: Compared): ReactNode {
  const sessions = useSessions(({ list }) => list).filter(({ runs }) => runs.length > 0)
  const hasAll = sessions.every(({ id }) => sessionIds.includes(id))
  const tick = (id: string, on: boolean): void =>
    showCompare({ sessionIds: on ? [...sessionIds, id] : sessionIds.filter((other) => other !== id) })

  async function addFolder(): Promise<void> {
    const path = await choosePath({ kind: 'folder', title: 'Choose a sweep’s folder' })
    if (path && !paths.includes(path)) showCompare({ paths: [...paths, path] })
  }
  return (
    <div className="grid two sources">
      <section className="card stack tight" aria-label="Sessions to compare">
        <div className="row">
          <h3 className="grow">Sessions</h3>
          <Button disabled={hasAll} onClick={() => showCompare({ sessionIds: sessions.map(({ id }) => id) })}>
            All
          </Button>
          <Button disabled={sessionIds.length === 0} onClick={() => showCompare({ sessionIds: [] })}>
            None
          </Button>
        </div>
        {sessions.length === 0 && <p className="hint">No session has been run yet.</p>}
        <div className="choices">
          {sessions.map(({ id, name }) => (
            <Checkbox key={id} label={name} value={sessionIds.includes(id)} onChange={(on) => tick(id, on)} />
          ))}
        </div>
      </section>
      <section className="card stack tight" aria-label="Sweeps to compare">
        <div className="row">
          <h3 className="grow">Sweeps</h3>
          <OnceButton name="add-folder" icon={FolderOpen} work={addFolder}>
            Add a folder…
          </OnceButton>
        </div>
        {paths.length === 0 && <p className="hint">A sweep’s folder has a folder for each run, with its run.json.</p>}
        {paths.map((path) => (
          <div key={path} className="row tight">
            <p className="grow">{path}</p>
            <Button
              look="quiet"
              icon={X}
              aria-label={`Remove ${path}`}
              // The second click of a double click falls on the next folder's button.
              onClick={({ detail: clicks }) =>
                clicks < 2 && showCompare({ paths: paths.filter((other) => other !== path) })
              }
            />
          </div>
        ))}
      </section>
    </div>
  )
}
