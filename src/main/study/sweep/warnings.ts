// What will stand in the way of comparing a sweep's runs, said before any time is spent on them.
import { MOST_GROUPS } from '../../../shared/comparison'
import type { SweepPlan } from '../../../shared/sweep'
import { groupBy } from '../../stats/groups'

export function comparingWarnings({ combinations }: SweepPlan): string[] {
  // A study that names its own questions is not given the recipe's split.
  const groups = groupBy(combinations, ({ name, recipe, study }) =>
    JSON.stringify([name, study.questions ? null : recipe?.seed]),
  )
  const names = new Set(combinations.map(({ name }) => name))
  const split = `A recipe's "seed" also changes its test questions, so these seeds will not be pooled. To pool them, vary "trainingSeed".`
  const tooMany = `These runs will form ${groups.length} groups, and at most ${MOST_GROUPS} can be compared at once. Give \`lockbench compare\` some of their folders at a time.`
  return [...(groups.length > names.size ? [split] : []), ...(groups.length > MOST_GROUPS ? [tooMany] : [])]
}
