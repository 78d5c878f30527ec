// The results that the panels show: the chosen run or the published figures, and whatever is overlaid on them.
import { useMemo } from 'react'
import { create } from 'zustand'
import type { Run } from '../../shared/run'
import type { RunRecord, Session, SessionSummary } from '../../shared/session'
import { PUBLISHED } from '../figures/published'
import type { Shown } from '../figures/results'
import { attempt } from './notices'
import { currentSession, useSession, useSessions, type Place } from './sessions'
import { useView, type OverlayChoice } from './view'
import { workbench } from './workbench'

/** A run that Lockbench computed, and so can be asked more of. */
export interface OwnRun {
  run: Run
  /** How calls name it. */
  ids: { sessionId: string; runId: string }
}

/** The chosen run, or else the newest. */
function recordOf(session: Session | undefined, runId: string | undefined): RunRecord | undefined {
  return session?.runs.find(({ id }) => id === runId) ?? session?.runs.at(-1)
}

export function currentRecord(): RunRecord | undefined {
  return recordOf(currentSession(), useView.getState().runId)
}

export function useRecord(): RunRecord | undefined {
  return recordOf(
    useSession(),
    useView((view) => view.runId),
  )
}

export function useOwnRun(): OwnRun | undefined {
  const [sessionId, record] = [useSession()?.id, useRecord()]
  const [run, runId] = [record?.run, record?.id]
  return useMemo(
    () => (run && sessionId && runId ? { run, ids: { sessionId, runId } } : undefined),
    [run, sessionId, runId],
  )
}

export function runLabel(session: Pick<SessionSummary, 'name' | 'runs'>, runId: string): string {
  return `${session.name}, run ${session.runs.findIndex(({ id }) => id === runId) + 1}`
}

export function publishedLabel(preset: string): string {
  return `${PUBLISHED[preset].study.name}, as published`
}

/** Until the user chooses, a preset's run has the published figures over it. */
export function overlayChoice(place: Place, chosen: OverlayChoice | undefined): OverlayChoice {
  const preset = place.kind === 'session' ? place.session.preset : undefined
  return chosen ?? (preset && Object.hasOwn(PUBLISHED, preset) ? { published: preset } : 'none')
}

const useOverlay = create<{ overlay?: Shown['overlay'] }>(() => ({}))

async function loadOverlay(choice: OverlayChoice): Promise<Shown['overlay']> {
  if (choice === 'none') return undefined
  if ('published' in choice) {
    const preset = choice.published
    return Object.hasOwn(PUBLISHED, preset) ? { name: publishedLabel(preset), results: PUBLISHED[preset] } : undefined
  }
  if (!useSessions.getState().list.some(({ id }) => id === choice.sessionId)) return undefined
  const session = await workbench.call.getSession({ sessionId: choice.sessionId })
  const results = session.runs.find(({ id }) => id === choice.runId)?.run
  return results ? { name: runLabel(session, choice.runId), results } : undefined
}

export function followOverlay(): void {
  let loading = ''
  const update = async (): Promise<void> => {
    const choice = overlayChoice(useSessions.getState().place, useView.getState().overlay)
    const key = JSON.stringify(choice)
    if (key === loading) return
    loading = key
    useOverlay.setState({ overlay: undefined })
    const overlay = await loadOverlay(choice)
    if (key === loading) useOverlay.setState({ overlay })
  }
  for (const store of [useSessions, useView]) store.subscribe(() => attempt(update()))
}

export function useShown(): Shown | undefined {
  const published = useSessions(({ place }) => (place.kind === 'published' ? PUBLISHED[place.preset] : undefined))
  const record = useRecord()
  const { overlay } = useOverlay()
  const [results, trials] = [published ?? record?.run, record?.trials]
  return useMemo(() => (results ? { results, trials, overlay } : undefined), [results, trials, overlay])
}

/** The selected questions of the shown run, or undefined if there are none. */
export function useSelection(): Set<number> | undefined {
  const selection = useView((view) => view.selection)
  const count = useRecord()?.run?.questions.length ?? 0
  return useMemo(() => {
    const within = new Set(selection.filter((question) => question < count))
    return within.size > 0 ? within : undefined
  }, [selection, count])
}
