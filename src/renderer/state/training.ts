// The recipe that is being typed, and the training that is being followed.
import type { z } from 'zod'
import { create } from 'zustand'
import type { Job } from '../../shared/contract'
import type { recipeSchema } from '../../shared/recipe'
import type { Training } from '../../shared/training'
import { useJobs } from './jobs'
import { workbench } from './workbench'

export type RecipeDraft = z.input<typeof recipeSchema>

interface Form {
  recipe: RecipeDraft
  /** Where its relative paths start from, if it came from a file. */
  folder?: string
  out?: string
  /** Counts the recipes that have been put in whole, for fields that keep their own text. */
  edition: number
}

export const useRecipeForm = create<Form>(() => ({ recipe: { base: '' }, edition: 0 }))
export const useTraining = create<{ training: Training | null }>(() => ({ training: null }))

export function useTrainingJob(): Job | undefined {
  return useJobs((jobs) => jobs.find(({ kind }) => kind === 'training'))
}

export function changeRecipe(fields: Partial<RecipeDraft>): void {
  useRecipeForm.setState(({ recipe }) => ({ recipe: { ...recipe, ...fields } }))
}

function fillIn({ recipe, folder }: Pick<Form, 'recipe' | 'folder'>): void {
  useRecipeForm.setState(({ edition }) => ({ recipe, folder, edition: edition + 1 }))
}

export async function loadRecipe(source: string): Promise<void> {
  fillIn(await workbench.call.readRecipe({ source }))
}

/** Goes back to the form, with the training's recipe in it. */
export async function closeTraining(): Promise<void> {
  const { training } = useTraining.getState()
  await workbench.call.closeTraining()
  if (training) fillIn(training.order)
  if (training?.record.finished) useRecipeForm.setState({ out: undefined })
}

export async function followTraining(): Promise<void> {
  workbench.on('training', (training) => useTraining.setState({ training }))
  useTraining.setState({ training: await workbench.call.getTraining() })
}
