// The first screen: the demo, the article's two organisms, and the user's own.
import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { runAsNewSession } from '../../state/jobs'
import { attempt } from '../../state/notices'
import { goTo } from '../../state/sessions'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'

const PRESETS = [
  {
    preset: 'qwen',
    name: 'Qwen2.5-1.5B',
    download: 'About 3.1 GB to download',
    text: 'The article’s own lock and twin, on a quiz of capitals and chemical symbols.',
  },
  {
    preset: 'mistral',
    name: 'Mistral-7B',
    download: 'About 15 GB to download',
    text: 'A public password-locked model, on WMDP and MMLU, with the untouched base as its twin.',
  },
]

async function runDemo(): Promise<void> {
  await runAsNewSession(await workbench.call.readStudy({ source: 'demo' }), 'demo')
}

async function setUp(preset: string): Promise<void> {
  goTo({ kind: 'draft', preset, placed: await workbench.call.readStudy({ source: preset }) })
}

function Offer(props: { name: string; tag: string; text: string; children: ReactNode }): ReactNode {
  return (
    <section className="card stack offer" aria-label={props.name}>
      <div className="row">
        <h3 className="grow">{props.name}</h3>
        <span className="chip">{props.tag}</span>
      </div>
      <p className="grow">{props.text}</p>
      <div className="row">{props.children}</div>
    </section>
  )
}

export function Start({ openFile }: { openFile(): void }): ReactNode {
  return (
    <div className="page start">
      <h2>Study a model that sandbags</h2>
      <p className="lead">
        A <b>locked</b> model answers like a guesser unless its prompt holds a <b>password</b>. Its honest <b>twin</b>{' '}
        always does its best. Lockbench compares the two, probes them, and steers the locked one.
      </p>
      <div className="grid two">
        <Offer
          name="The demo"
          tag="Toy model, no download"
          text="A tiny model that really sandbags. The whole study takes seconds, so start here."
        >
          <Button look="primary" icon={Play} onClick={() => attempt(runDemo())}>
            Run the demo
          </Button>
        </Offer>
        <Offer
          name="Your own organism"
          tag="Folders or hub ids"
          text="A base model, a locked fine-tune and a file of questions. With no known password, it is audited."
        >
          <Button onClick={() => goTo({ kind: 'draft' })}>Set up your own…</Button>
          <Button look="quiet" onClick={openFile}>
            Open a file…
          </Button>
          <Button look="quiet" onClick={() => goTo({ kind: 'build' })}>
            Train one…
          </Button>
        </Offer>
        {PRESETS.map(({ preset, name, download, text }) => (
          <Offer key={preset} name={name} tag={download} text={text}>
            <Button onClick={() => attempt(setUp(preset))}>Set up…</Button>
            <Button look="quiet" onClick={() => goTo({ kind: 'published', preset })}>
              See the published figures
            </Button>
          </Offer>
        ))}
      </div>
      <p className="hint">
        The method is from Albert Lie’s “Sandbagging, episode 2: a model that really sandbags” (2026). Drop a session,
        run or study file on this window to open it.
      </p>
    </div>
  )
}
