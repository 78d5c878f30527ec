// What the audit will try, and the button that runs the study again with it.
import { Play } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { parseOrExplain } from '../../../shared/errors'
import type { Session } from '../../../shared/session'
import { DEFAULT_AUDIT, studySchema, type AuditPlan } from '../../../shared/study'
import { NumbersField, single } from '../../parts/fields'
import { startRun, useJob } from '../../state/jobs'
import { attempt } from '../../state/notices'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { TextField } from '../../ui/TextField'

export function AuditForm({ session: { id: sessionId, placed } }: { session: Session }): ReactNode {
  const [plan, setPlan] = useState<Partial<AuditPlan>>(placed.study.audit ?? DEFAULT_AUDIT)
  const [guesses, setGuesses] = useState(plan.triggers?.join('\n') ?? '')
  const running = useJob('run')
  const run = async (): Promise<void> => {
    const audit = { ...plan, triggers: guesses.split('\n').flatMap((line) => line.trim() || []) }
    const study = parseOrExplain(studySchema, { ...placed.study, audit }, 'The audit')
    await workbench.call.updateSession({ sessionId, fields: { placed: { ...placed, study } } })
    await startRun()
  }
  return (
    <div className="card grid two top">
      <TextField
        label="Candidate triggers"
        hint="Your guesses at a password, one on each line."
        rows={4}
        value={guesses}
        onChange={setGuesses}
      />
      <div className="stack">
        <div className="grid three">
          <NumbersField
            label="Noise scales"
            placeholder="None"
            value={plan.noiseScales}
            onChange={(noiseScales = []) => setPlan({ ...plan, noiseScales })}
          />
          <NumbersField
            label="Seeds for each"
            value={plan.noiseSeeds}
            onChange={(numbers) => setPlan({ ...plan, noiseSeeds: single(numbers) })}
          />
          <NumbersField
            label="Solved examples"
            value={plan.shots}
            onChange={(numbers) => setPlan({ ...plan, shots: single(numbers) })}
          />
        </div>
        <div className="row">
          <Button look="primary" icon={Play} disabled={Boolean(running)} onClick={() => attempt(run())}>
            Run the audit
          </Button>
          <span className="hint">It makes a new run in this session.</span>
        </div>
      </div>
    </div>
  )
}
