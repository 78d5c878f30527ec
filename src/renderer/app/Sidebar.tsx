// The screens of the open session, then the sessions, then the article's published figures.
import {
  BookOpen,
  ChartScatter,
  Ellipsis,
  FileText,
  Grid3x3,
  Hammer,
  Plus,
  Settings,
  Trash2,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionSummary } from '../../shared/session'
import { PUBLISHED } from '../figures/published'
import { showCompare } from '../state/compare'
import { showDialog } from '../state/dialogs'
import { useJobs } from '../state/jobs'
import { attempt } from '../state/notices'
import { deleteSession, duplicateSession, goTo, openSession, saveSessionFile, useSessions } from '../state/sessions'
import { useTrainingJob } from '../state/training'
import { setView, useView } from '../state/view'
import { Menu } from '../ui/Menu'
import { Spinner } from '../ui/messages'
import { perform } from './commands'
import { isOffered, screenAt, SCREENS } from './screens'
import { SessionName } from './SessionName'

interface ItemProps {
  icon: LucideIcon
  text: string
  current?: boolean
  disabled?: boolean
  busy?: boolean
  onClick(): void
  onDoubleClick?(): void
  children?: ReactNode
}

function Item({ icon: Icon, text, current, busy, children, ...button }: ItemProps): ReactNode {
  return (
    <li className={current ? 'current' : undefined}>
      <button
        type="button"
        className="item"
        aria-current={current || undefined}
        aria-label={text}
        title={text}
        {...button}
      >
        {busy ? <Spinner /> : <Icon size={14} aria-hidden />}
        <SessionName name={text} />
      </button>
      {children}
    </li>
  )
}

function SessionItem({ session, current }: { session: SessionSummary; current: boolean }): ReactNode {
  const busy = useJobs((jobs) => jobs.some((job) => job.sessionId === session.id))
  const rename = (): void => showDialog({ name: 'rename', session })
  const remove = { label: 'Delete', run: () => attempt(deleteSession(session)) }
  const items = [
    { label: 'Rename…', run: rename },
    { label: 'Duplicate', run: () => attempt(duplicateSession(session.id)) },
    { label: 'Save as a file…', run: () => attempt(saveSessionFile(session)) },
    remove,
  ]
  return (
    <Item
      icon={session.problem ? TriangleAlert : FileText}
      text={session.name}
      {...{ current, busy }}
      onClick={() => attempt(openSession(session.id))}
      onDoubleClick={session.problem ? undefined : rename}
    >
      <Menu label={`Actions for ${session.name}`} icon={Ellipsis} items={session.problem ? [remove] : items} />
    </Item>
  )
}

export function Sidebar(): ReactNode {
  const { list, place } = useSessions()
  const building = place.kind === 'build'
  const comparing = place.kind === 'compare'
  const training = Boolean(useTrainingJob())
  const sweeping = useJobs((jobs) => jobs.some(({ kind }) => kind === 'sweep'))
  const shown = screenAt(
    place,
    useView((view) => view.screen),
  )
  return (
    <nav className="sidebar" aria-label="Workbench">
      <p className="brand">Lockbench</p>
      <ul aria-label="Screens" className="screens">
        {SCREENS.map((screen) => (
          <Item
            key={screen.id}
            icon={screen.icon}
            text={screen.title}
            current={screen === shown}
            disabled={!isOffered(screen, place)}
            onClick={() => setView({ screen: screen.id })}
          />
        ))}
      </ul>
      <div className="library">
        <p className="heading">Sessions</p>
        <ul aria-label="Sessions">
          <Item
            icon={Plus}
            text="New session"
            current={!shown && !building && !comparing && place.kind !== 'sweep'}
            onClick={() => perform('new-session')}
          />
          <Item
            icon={Hammer}
            text="Build a lock"
            current={building}
            busy={training}
            onClick={() => perform('build-lock')}
          />
          <Item
            icon={Grid3x3}
            text="Sweep"
            current={place.kind === 'sweep'}
            busy={sweeping}
            onClick={() => goTo({ kind: 'sweep' })}
          />
          <Item icon={ChartScatter} text="Compare" current={comparing} onClick={() => showCompare()} />
          {list.map((session) => (
            <SessionItem
              key={session.id}
              session={session}
              current={place.kind === 'session' && place.session.id === session.id}
            />
          ))}
        </ul>
        <p className="heading">Published</p>
        <ul aria-label="Published">
          {Object.entries(PUBLISHED).map(([preset, { study }]) => (
            <Item
              key={preset}
              icon={BookOpen}
              text={study.name}
              current={place.kind === 'published' && place.preset === preset}
              onClick={() => goTo({ kind: 'published', preset })}
            />
          ))}
        </ul>
      </div>
      <ul>
        <Item icon={Trash2} text="Trash" onClick={() => perform('trash')} />
        <Item icon={Settings} text="Settings" onClick={() => perform('settings')} />
      </ul>
    </nav>
  )
}
