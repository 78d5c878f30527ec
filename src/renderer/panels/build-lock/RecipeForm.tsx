// The form for a recipe, checked as it is typed, with what training it would take.
import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { bytes, counted, duration } from '../../../shared/format'
import { questionSets } from '../../../shared/question'
import type { TrainingPreview } from '../../../shared/training'
import { Facts } from '../../parts/Facts'
import { PathField } from '../../parts/fields'
import { concerns, locationOf, TYPING_PAUSE_MS, unlessEmpty } from '../../parts/forms'
import { useAnswer } from '../../state/answer'
import { choosePath } from '../../state/dialogs'
import { attempt } from '../../state/notices'
import { loadRecipe, useRecipeForm } from '../../state/training'
import { workbench } from '../../state/workbench'
import { Button } from '../../ui/controls'
import { Banner, Spinner } from '../../ui/messages'
import { LockFields, SourceFields, TrainingFields } from './RecipeFields'

async function chooseRecipe(): Promise<void> {
  const path = await choosePath({ kind: 'file', title: 'Open a recipe' })
  if (path) await loadRecipe(path)
}

function Costs({ plan }: { plan: NonNullable<TrainingPreview['plan']> }): ReactNode {
  const toDownload = plan.downloads.reduce((sum, download) => sum + download.bytes, 0)
  return (
    <Facts
      facts={{
        Questions: `${plan.counts.training} to train on, ${plan.counts.heldOut} held out`,
        Time: `About ${duration(plan.seconds)} for ${counted(plan.counts.steps, 'step')}`,
        Needs: `${bytes(plan.memoryBytes)} of memory`,
        Download: toDownload > 0 ? bytes(toDownload) : 'Nothing',
      }}
    />
  )
}

export function RecipeForm(): ReactNode {
  const { recipe, out, folder: from } = useRecipeForm()
  const about = useAnswer('about', () => workbench.call.about())
  const folder = from ?? about.value?.folder
  const filledIn = [recipe.base, ...questionSets(recipe.questions ?? [])].every(locationOf)
  const order = { recipe, out, folder: folder! }
  const checked = useAnswer(filledIn && folder ? order : null, () => workbench.call.previewLock(order), TYPING_PAUSE_MS)
  const plan = (checked.pending ? checked.latest : checked.value)?.plan
  const problem = checked.value?.problem
  const errorAt = (field: string): string | undefined =>
    problem && concerns(problem, field) ? problem.message : undefined
  const failure = problem?.message ?? checked.error

  return (
    <div className="grid two top">
      <div className="stack">
        <SourceFields {...{ recipe, errorAt, from }} />
        <LockFields {...{ recipe, errorAt }} topics={checked.latest?.topics ?? []} />
      </div>
      <div className="stack">
        <section className="card stack" aria-label="Estimate" aria-busy={checked.pending}>
          <div className="row">
            <h3>Before it trains</h3>
            {checked.pending && <Spinner />}
          </div>
          {!filledIn && (
            <p className="hint">Name a base model and any questions of your own, or start from a recipe.</p>
          )}
          {failure && <Banner kind="error" text={failure} />}
          {plan && <Costs plan={plan} />}
          <PathField
            kind="folder"
            label="Save to"
            placeholder="A new folder in Lockbench’s home"
            value={out ?? ''}
            error={errorAt('out') && 'Choose another folder.'}
            onChange={(text) => useRecipeForm.setState({ out: unlessEmpty(text) })}
          />
          <div className="row">
            <Button
              look="primary"
              icon={Play}
              disabled={!checked.value?.plan}
              onClick={() => attempt(workbench.call.startTraining(order))}
            >
              Train
            </Button>
            <span className="grow" />
            <Button onClick={() => attempt(loadRecipe('demo'))}>Use the demo recipe</Button>
            <Button look="quiet" onClick={() => attempt(chooseRecipe())}>
              Open a recipe…
            </Button>
          </div>
        </section>
        <TrainingFields {...{ recipe, errorAt }} />
      </div>
    </div>
  )
}
