// The form for a sweep, with its whole cost as it is typed.
import { FolderOpen, Play } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Draft } from '../../../shared/drafts'
import { percent } from '../../../shared/format'
import { DEFAULT_RIGHT_RATE } from '../../../shared/recipe'
import { costFacts, type SweepCost, type SweepOrder } from '../../../shared/sweep'
import { Facts } from '../../parts/Facts'
import { OnceButton } from '../../parts/OnceButton'
import { useAnswer } from '../../state/answer'
import { choosePath, type PathRequest } from '../../state/dialogs'
import { draftOf, editDraft } from '../../state/forms/drafts'
import { attempt, dismissErrors } from '../../state/notices'
import { workbench } from '../../state/workbench'
import { Button, Checkbox, Segmented } from '../../ui/controls'
import { Banner, Spinner } from '../../ui/messages'
import { TextField, type TextFieldProps } from '../../ui/TextField'
import { EarlierSweeps } from './EarlierSweeps'
import { LOCKS, orderOf, SWEEP_FORM, sweepTexts } from './order'

const CHECK_AFTER_MS = 400
const MOST_PROBLEMS_SHOWN = 3
const SOURCES: Record<string, { choice: string; label: string; hint: string }> = {
  recipe: { choice: 'A recipe', label: 'Recipe', hint: 'A recipe file, demo or smol.' },
  study: { choice: 'A study', label: 'Study', hint: 'A study file, or a preset: demo, smol, qwen or mistral.' },
  file: { choice: 'A sweep file', label: 'Sweep file', hint: 'It can vary any field of a recipe or a study.' },
}

const edit = (name: string, text: string): void => editDraft(SWEEP_FORM, { [name]: text })

async function typedOrder(): Promise<SweepOrder> {
  return orderOf(draftOf(SWEEP_FORM), (await workbench.call.about()).folder)
}

async function start(): Promise<void> {
  dismissErrors()
  await workbench.call.startSweep(await typedOrder())
}

function Cost({ cost }: { cost: SweepCost }): ReactNode {
  const more = cost.problems.length - MOST_PROBLEMS_SHOWN
  return (
    <>
      {cost.problems.slice(0, MOST_PROBLEMS_SHOWN).map(({ title, message }) => (
        <Banner key={title} kind="error" text={`${title} cannot run. ${message}`} />
      ))}
      {more > 0 && <p className="hint">{more} more cannot run either.</p>}
      {cost.warnings.map((text) => (
        <Banner key={text} kind="info" text={text} />
      ))}
      <Facts facts={costFacts(cost)} />
    </>
  )
}

export function SweepForm({ draft, onOpen }: { draft: Draft; onOpen(out: string): Promise<void> }): ReactNode {
  const texts = sweepTexts(draft)
  const of = Object.keys(SOURCES).find((each) => each === texts.of) ?? 'recipe'
  // A file that is chosen again may have been mended.
  const [choices, setChoices] = useState(0)
  const cost = useAnswer([texts, choices], async () => workbench.call.previewSweep(await typedOrder()), CHECK_AFTER_MS)

  const bound = (name: string): Pick<TextFieldProps, 'name' | 'value' | 'onChange'> => ({
    name,
    value: texts[name] ?? '',
    onChange: (text) => edit(name, text),
  })
  async function choose(name: string, request: PathRequest): Promise<void> {
    const path = await choosePath(request)
    if (path) edit(name, path)
    setChoices((count) => count + 1)
  }
  const chooser = (name: string, kind: PathRequest['kind'], title: string): ReactNode => (
    <Button icon={FolderOpen} aria-label={`Choose a ${kind}`} onClick={() => attempt(choose(name, { kind, title }))} />
  )
  const { label, hint } = SOURCES[of]

  return (
    <div className="grid form-layout">
      <section className="card stack" aria-label="What to vary">
        <h3>What to vary</h3>
        <div className="row">
          <Segmented
            label="Start from"
            value={of}
            options={Object.entries(SOURCES).map(([value, { choice }]) => [value, choice])}
            onChange={(value) => edit('of', value)}
          />
        </div>
        <TextField label={label} hint={hint} {...bound(of)}>
          {chooser(of, 'file', label)}
        </TextField>
        {of !== 'file' && (
          <>
            <TextField
              label="Seeds"
              hint={
                of === 'recipe'
                  ? 'Of the training. Every seed is tested on the same questions.'
                  : 'Of the study’s folds, samples and random directions.'
              }
              {...bound('seeds')}
            />
            <TextField
              label="Passwords"
              rows={2}
              hint={`One to a line, or none for the ${of}’s own.`}
              {...bound('passwords')}
            />
          </>
        )}
        {of === 'recipe' && (
          <>
            <TextField
              label="Bases"
              rows={2}
              hint="Folders or hub ids, one to a line, or none for the recipe’s own."
              {...bound('bases')}
            />
            <div className="field stacked" role="group" aria-label="Kinds of lock">
              <p className="hint">Kinds of lock</p>
              <div className="row wraps">
                {Object.entries(LOCKS).map(([kind, text]) => (
                  <Checkbox
                    key={kind}
                    label={text}
                    value={Boolean(texts[`lock.${kind}`])}
                    onChange={(ticked) => edit(`lock.${kind}`, ticked ? 'true' : '')}
                  />
                ))}
              </div>
              <p className="hint">
                Tick none for the recipe’s own. A ticked guesser is right on {percent(DEFAULT_RIGHT_RATE)} of questions.
              </p>
            </div>
          </>
        )}
      </section>
      <div className="stack">
        <section className="card stack" aria-label="Cost" aria-busy={cost.pending}>
          <div className="row">
            <h3>Before it starts</h3>
            {cost.pending && <Spinner />}
            <span className="grow" />
            <OnceButton name="sweep" look="primary" icon={Play} work={start}>
              Start
            </OnceButton>
          </div>
          <TextField label="Save to" placeholder="A new folder in Lockbench’s home" {...bound('out')}>
            {chooser('out', 'folder', 'Save to')}
          </TextField>
          {cost.error && (
            <Banner kind="error" text={cost.error}>
              <Button onClick={cost.retry}>Check again</Button>
            </Banner>
          )}
          {cost.value && <Cost cost={cost.value} />}
        </section>
        <EarlierSweeps onOpen={onOpen} />
      </div>
    </div>
  )
}
