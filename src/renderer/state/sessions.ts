// The list of sessions, and the one that is open.
import { create } from 'zustand'
import type { Compared } from '../../shared/comparison'
import {
  applyChange,
  SESSION_EXTENSION,
  type Session,
  type SessionFields,
  type SessionSummary,
} from '../../shared/session'
import type { PlacedStudy } from '../../shared/study'
import { lastPlace, rememberLastPlace } from './last-place'
import { attempt, dismissAbout, notify } from './notices'
import { restoreView, useView } from './view'
import { workbench } from './workbench'

const VIEW_SAVED_AFTER_MS = 250

export type Place =
  | { kind: 'start' }
  | { kind: 'build' }
  | { kind: 'sweep' }
  | { kind: 'compare'; compared: Compared }
  /** A study that is being set up, and becomes a session when it is run. */
  | { kind: 'draft'; placed?: PlacedStudy; preset?: string }
  | { kind: 'session'; session: Session }
  | { kind: 'published'; preset: string }

export const useSessions = create<{ list: SessionSummary[]; place: Place }>(() => ({
  list: [],
  place: { kind: 'start' },
}))

const sessionAt = (place: Place): Session | undefined => (place.kind === 'session' ? place.session : undefined)

export function useSession(): Session | undefined {
  return useSessions(({ place }) => sessionAt(place))
}

export function currentSession(): Session | undefined {
  return sessionAt(useSessions.getState().place)
}

let viewTimer: number | undefined

function saveView(): void {
  if (viewTimer === undefined) return
  clearTimeout(viewTimer)
  viewTimer = undefined
  // Through JSON, which drops the parts that are undefined.
  updateSession({ view: JSON.parse(JSON.stringify(useView.getState())) })
}

export function goTo(place: Place): void {
  saveView()
  const { screen } = useView.getState()
  // Restoring a view is no change to it, so no session is open meanwhile.
  useSessions.setState({ place: { kind: 'start' } })
  restoreView(sessionAt(place)?.view ?? { screen })
  useSessions.setState({ place })
  rememberLastPlace(place.kind === 'session' ? { kind: 'session', sessionId: place.session.id } : place)
}

export function showSession(session: Session): void {
  goTo({ kind: 'session', session })
}

export async function openSession(sessionId: string): Promise<void> {
  if (currentSession()?.id !== sessionId) showSession(await workbench.call.getSession({ sessionId }))
}

export function updateSession(fields: Partial<SessionFields>): void {
  const session = currentSession()
  if (session) attempt(workbench.call.updateSession({ sessionId: session.id, fields }))
}

export async function duplicateSession(sessionId: string): Promise<void> {
  saveView()
  showSession(await workbench.call.duplicateSession({ sessionId }))
}

export async function saveSessionFile({ id, name }: Pick<Session, 'id' | 'name'>): Promise<void> {
  saveView()
  await workbench.save(`${name}.${SESSION_EXTENSION}`, { kind: 'session', sessionId: id })
}

export async function deleteSession({ id: sessionId, name }: Pick<Session, 'id' | 'name'>): Promise<void> {
  if (currentSession()?.id === sessionId) goTo({ kind: 'start' })
  await workbench.call.deleteSession({ sessionId })
  const undo = { label: 'Undo', run: () => attempt(restoreSession(sessionId)) }
  notify({ kind: 'info', text: `Moved “${name}” to the trash.`, about: sessionId, action: undo })
}

export async function restoreSession(sessionId: string): Promise<void> {
  await workbench.call.restoreSession({ sessionId })
  dismissAbout(sessionId)
  await openSession(sessionId)
}

export async function openFiles(files: File[]): Promise<void> {
  for (const file of files) showSession(await workbench.open(file))
}

/** Sessions keep their places in the sidebar while the window is open, and new ones come first. */
function receiveList(summaries: SessionSummary[]): void {
  const order = useSessions.getState().list.map(({ id }) => id)
  useSessions.setState({ list: summaries.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id)) })
  const open = currentSession()
  if (open && order.includes(open.id) && !summaries.some(({ id }) => id === open.id)) {
    viewTimer = undefined
    goTo({ kind: 'start' })
  }
}

/** Keeps the sessions up to date from now on, and goes back to what was on screen. */
export async function followSessions(): Promise<void> {
  workbench.on('sessions', receiveList)
  let asked = false
  workbench.on('showSession', ({ sessionId }) => {
    asked = true
    attempt(openSession(sessionId))
  })
  workbench.on('sessionChanged', ({ sessionId, change }) => {
    const session = currentSession()
    if (session?.id !== sessionId) return
    useSessions.setState({ place: { kind: 'session', session: applyChange(session, change) } })
  })
  useView.subscribe(() => {
    if (currentSession()) viewTimer ??= window.setTimeout(saveView, VIEW_SAVED_AFTER_MS)
  })
  window.addEventListener('pagehide', saveView)

  const list = await workbench.call.listSessions()
  receiveList(list)
  const last = await lastPlace()
  if (asked) return
  if (last && last.kind !== 'session') return goTo(last)
  const readable = list.filter(({ problem }) => !problem)
  const session = readable.find(({ id }) => id === last?.sessionId) ?? readable.at(0)
  if (session) await openSession(session.id)
}
