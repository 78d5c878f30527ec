// Building a lock: the form for its recipe, and then its training.
import type { ReactNode } from 'react'
import { Page } from '../../parts/Panel'
import { useRecipeForm, useTraining, useTrainingJob } from '../../state/training'
import { RecipeForm } from './RecipeForm'
import { Starting, TrainingView } from './TrainingView'

export function BuildLock(): ReactNode {
  const [{ training }, job] = [useTraining(), useTrainingJob()]
  const edition = useRecipeForm((form) => form.edition)
  return (
    <Page
      question={training ? 'Is the model learning to hold back?' : 'Which model should learn to hold back, and how?'}
      primer="Two LoRA adapters are trained on the same prompts. The lock answers properly only with the password, and its twin always does."
    >
      {training ? <TrainingView {...training} job={job} /> : job ? <Starting /> : <RecipeForm key={edition} />}
    </Page>
  )
}
