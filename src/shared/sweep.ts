// A sweep: a recipe or a study, the fields to vary in it, and how far each combination of their values has come.
import { z } from 'zod'
import { bytes, counted, duration } from './format'
import { recipeSchema } from './recipe'
import { studySchema } from './study'

/** Slurm's largest job array, unless a cluster has raised it. */
export const MAX_COMBINATIONS = 1000

const fieldsSchema = z.record(z.string(), z.unknown())
export type Fields = z.infer<typeof fieldsSchema>
const sourceSchema = z.union(
  [z.string().min(1), fieldsSchema],
  'must be a file, a bundled name, or the fields themselves',
)

export const sweepSchema = z.strictObject({
  name: z.string().regex(/\S/, 'is empty').max(200).optional().describe("By default the recipe's or the study's"),
  recipe: sourceSchema.optional(),
  study: sourceSchema.optional().describe("With a recipe, the fields to give each lock's study"),
  vary: z
    .record(z.string(), z.array(z.unknown(), 'must be a list of values').min(1, 'lists no values'))
    .describe('A dot leads into a field, and commas join fields that vary together'),
})

/** Its relative paths start from its own folder. */
export const combinationSchema = z.object({
  /** Within the sweep's. */
  folder: z.string().regex(/^[^./\\][^/\\]*$/),
  /** Its study's, which it shares with those that differ from it only in a seed. */
  name: z.string(),
  /** Its name and its seeds. */
  title: z.string(),
  recipe: recipeSchema.optional(),
  /** With a recipe, only the fields that replace those of the lock's own study. */
  study: fieldsSchema,
})
export type Combination = z.infer<typeof combinationSchema>

export const sweepPlanSchema = z.object({ name: z.string(), combinations: z.array(combinationSchema) })
export type SweepPlan = z.infer<typeof sweepPlanSchema>

/** The fields that a sweep of a recipe may give its studies. The rest come from the training. */
export const lockStudyFieldsSchema = studySchema
  .omit({ name: true, base: true, locked: true, twin: true, trainingSeed: true })
  .partial()

export interface CombinationStatus extends Pick<Combination, 'folder' | 'title'> {
  /** `running` in any process, on any machine. */
  state: 'waiting' | 'running' | 'finished' | 'failed'
  /** Why it last failed. */
  failure?: string
}

export interface SweepStatus {
  name: string
  out: string
  combinations: CombinationStatus[]
}

export function finishedText({ combinations }: SweepStatus): string {
  const finished = combinations.filter(({ state }) => state === 'finished').length
  return `${finished} of ${counted(combinations.length, 'combination')} finished`
}

/** Of the combinations that are still to do, each from its start, one after another on this machine. */
export interface SweepCost {
  combinations: number
  finished: number
  trainings: number
  runs: number
  seconds: number
  longestSeconds: number
  memoryBytes: number
  adapterBytes: number
  cacheBytes: number
  downloadBytes: number
  warnings: string[]
  /** Those that cannot run, and are left out of the cost. */
  problems: (Pick<Combination, 'folder' | 'title'> & { message: string })[]
}

export function costFacts(cost: SweepCost): Record<string, string> {
  const work = [cost.trainings > 0 && counted(cost.trainings, 'training'), counted(cost.runs, 'run')]
  const locks = cost.adapterBytes > 0 ? `${bytes(cost.adapterBytes)} of adapters, and ` : ''
  return {
    Sweep: counted(cost.combinations, 'combination') + (cost.finished > 0 ? `, ${cost.finished} finished` : ''),
    ...(cost.runs > 0 && {
      'To do': work.filter(Boolean).join(' and '),
      Time: `about ${duration(cost.seconds)} in all on this machine, and ${duration(cost.longestSeconds)} for the longest`,
      Memory: `${bytes(cost.memoryBytes)} for each`,
      Disk: `${locks}up to ${bytes(cost.cacheBytes)} of cache`,
      Download: cost.downloadBytes > 0 ? bytes(cost.downloadBytes) : 'nothing',
    }),
  }
}

/** A sweep file, or a sweep's own fields with the folder that their relative paths start from. */
const sweepSourceSchema = z.union([
  z.object({ file: z.string().min(1) }),
  z.object({ sweep: z.unknown(), folder: z.string() }),
])
export type SweepSource = z.infer<typeof sweepSourceSchema>

const out = z.string().min(1)
const sweepOrderSchema = z.object({ source: sweepSourceSchema, out: out.optional() })
export type SweepOrder = z.infer<typeof sweepOrderSchema>

/** The window's calls. It follows one sweep at a time, which is remembered across restarts. `cancelJob` stops it. */
export const sweepCallSchemas = {
  previewSweep: sweepOrderSchema,
  startSweep: sweepOrderSchema, // with no `out`, in a new folder of the home
  resumeSweep: z.undefined(),
  getSweep: z.undefined(),
  listSweeps: z.undefined(), // those in the home, the latest first
  followSweep: z.object({ out: out.nullable() }), // a sweep's folder, or none; nothing is deleted
}

export interface SweepResults {
  previewSweep: SweepCost
  getSweep: SweepStatus | null
  listSweeps: SweepStatus[]
}
