// The window: a sidebar, a toolbar, and the screen that is chosen.
import { Component, type DragEvent, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors'
import { BuildLock } from '../panels/build-lock/BuildLock'
import { Compare } from '../panels/compare/Compare'
import { Start } from '../panels/start/Start'
import { StudyForm } from '../panels/study/StudyForm'
import { Sweep } from '../panels/sweep/Sweep'
import { useMovedFiles } from '../state/moved-files'
import { attempt } from '../state/notices'
import { openFiles, useSessions, type Place } from '../state/sessions'
import { useView } from '../state/view'
import { Empty } from '../ui/messages'
import { Tooltip } from '../ui/Tooltip'
import { perform } from './commands'
import { Dialogs } from './Dialogs'
import { Notices } from './Notices'
import { RunStatus } from './RunStatus'
import { screenAt } from './screens'
import { SelectionBar } from './SelectionBar'
import { Sidebar } from './Sidebar'
import { Toolbar } from './Toolbar'

/** Keeps a fault in one screen from taking the rest of the window with it. */
class Boundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {}

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return this.props.children
    return (
      <Empty
        text={`This screen could not be drawn (${messageOf(error)}). The session is safe; choose another screen.`}
      />
    )
  }
}

function nameOf(place: Place): string | undefined {
  return place.kind === 'session' ? place.session.id : 'preset' in place ? place.preset : undefined
}

function openDropped(event: DragEvent): void {
  // A field that took the file has already said so.
  if (event.isDefaultPrevented() || event.dataTransfer.files.length === 0) return
  event.preventDefault()
  attempt(openFiles([...event.dataTransfer.files]))
}

export function App(): ReactNode {
  const place = useSessions(({ place }) => place)
  const finds = useMovedFiles(({ finds }) => finds)
  const screen = screenAt(
    place,
    useView((view) => view.screen),
  )
  return (
    <div className="app" onDragOver={(event) => event.preventDefault()} onDrop={openDropped}>
      <Sidebar />
      <Toolbar />
      <main key={[place.kind, nameOf(place), screen?.id].join()} aria-label={screen?.title} tabIndex={0}>
        <RunStatus />
        <Boundary key={finds}>
          {screen ? (
            <screen.panel />
          ) : place.kind === 'draft' ? (
            <StudyForm />
          ) : place.kind === 'build' ? (
            <BuildLock />
          ) : place.kind === 'sweep' ? (
            <Sweep />
          ) : place.kind === 'compare' ? (
            <Compare />
          ) : (
            <Start openFile={() => perform('open')} />
          )}
        </Boundary>
      </main>
      <SelectionBar />
      <Notices />
      <Dialogs />
      <Tooltip />
    </div>
  )
}
