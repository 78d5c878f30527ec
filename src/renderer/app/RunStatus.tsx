// What has to be known of the shown results before reading them: whose they are, and whether they are whole.
import type { ReactNode } from 'react'
import { counted } from '../../shared/format'
import type { RunRecord } from '../../shared/session'
import { PUBLISHED } from '../figures/published'
import { useSessions } from '../state/sessions'
import { useRecord } from '../state/shown'
import { setView } from '../state/view'
import { Button } from '../ui/controls'
import { Banner } from '../ui/messages'

const UNFINISHED: Partial<Record<RunRecord['status'], string>> = {
  cancelled: 'This run was stopped.',
  interrupted: 'Lockbench closed during this run.',
}

export function RunStatus(): ReactNode {
  const [place, record] = [useSessions(({ place }) => place), useRecord()]
  if (place.kind === 'published') {
    return <Banner kind="info" text={`Quoted from ${PUBLISHED[place.preset].source}.`} />
  }
  if (record?.status === 'failed') {
    return (
      <Banner kind="error" text={`This run failed. ${record.error?.message ?? ''}`}>
        {record.error?.field && <Button onClick={() => setView({ screen: 'study' })}>Edit the study</Button>}
      </Banner>
    )
  }
  const unfinished = record && UNFINISHED[record.status]
  if (unfinished)
    return (
      <Banner kind="info" text={`${unfinished} What had arrived is shown. Run again to carry on from the cache.`} />
    )
  if (!record?.sample) return null
  return (
    <Banner kind="info" text={`A quick study of ${counted(record.sample, 'question')}. Run again for all of them.`} />
  )
}
