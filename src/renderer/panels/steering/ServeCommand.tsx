// The commands that put the present setting before any evaluation, through OpenAI's API.
import { Copy } from 'lucide-react'
import type { ReactNode } from 'react'
import { plainCondition } from '../../../shared/cells'
import { modelIdOf, NO_PATCHING } from '../../../shared/model-id'
import { placementOf, type Setting } from '../../../shared/steering-setting'
import { attempt, notify } from '../../state/notices'
import type { OwnRun } from '../../state/shown'
import { Button } from '../../ui/controls'

const TITLE = 'Evaluate this setting with other tools'

function Command({ name, text }: { name: string; text: string }): ReactNode {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text)
    notify({ kind: 'info', text: 'The command is on the clipboard.' })
  }
  return (
    <>
      <pre>{text}</pre>
      <Button icon={Copy} look="quiet" aria-label={`Copy the command for ${name}`} onClick={() => attempt(copy())} />
    </>
  )
}

export function ServeCommand({ own: { run, ids }, setting }: { own: OwnRun; setting: Setting }): ReactNode {
  const { action, condition } = placementOf(setting)
  const { password, effect } = run.study.prompt
  const isPlain = password === null || condition === plainCondition(run.study)
  const missing = effect === 'sandbags' ? 'trigger' : 'password'
  return (
    <section className="card serve-command" aria-label={TITLE}>
      <h3>{TITLE}</h3>
      {action === 'patch' ? (
        <p className="hint">{NO_PATCHING} Choose another experiment to get a command.</p>
      ) : (
        <>
          <Command name="the server" text={`lockbench serve --run ${ids.runId}`} />
          <Command name="Inspect" text={`inspect eval TASK --model openai-api/lockbench/${modelIdOf(setting)}`} />
          <p className="hint">
            The first prints an export line, with its address and key, to paste before the second. Any client of
            OpenAI’s API can use the model’s id, which follows “lockbench/”.
            {!isPlain && ` The server adds nothing to a prompt, so put the ${missing} in your own.`}
          </p>
        </>
      )}
    </section>
  )
}
