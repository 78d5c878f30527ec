// What was on screen: in this tab for a reload, and in the home for a new tab or a restart.
import { z } from 'zod'
import { comparedSchema } from '../../shared/comparison'
import { placedStudySchema } from '../../shared/study'
import { PUBLISHED } from '../figures/published'
import { workbench } from './workbench'

const KEY = 'place'

const lastPlaceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('start') }),
  z.object({ kind: z.literal('build') }),
  z.object({ kind: z.literal('sweep') }),
  z.object({ kind: z.literal('compare'), compared: comparedSchema }),
  z.object({ kind: z.literal('draft'), placed: placedStudySchema.optional(), preset: z.string().optional() }),
  z.object({ kind: z.literal('session'), sessionId: z.string() }),
  z.object({ kind: z.literal('published'), preset: z.string().refine((preset) => Object.hasOwn(PUBLISHED, preset)) }),
])
type LastPlace = z.infer<typeof lastPlaceSchema>

export function rememberLastPlace(place: LastPlace): void {
  const text = JSON.stringify(place)
  sessionStorage.setItem(KEY, text)
  // Only a convenience is lost if this fails, which is not worth a message at every click.
  workbench.call.setWindowState({ key: KEY, value: JSON.parse(text) }).catch(console.error)
}

export async function lastPlace(): Promise<LastPlace | undefined> {
  const ofTab = sessionStorage.getItem(KEY)
  const kept = ofTab ? JSON.parse(ofTab) : await workbench.call.getWindowState({ key: KEY }).catch(console.error)
  return lastPlaceSchema.safeParse(kept).data
}
