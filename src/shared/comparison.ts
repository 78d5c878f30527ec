// Many runs side by side: those that differ only in seed form a group, and each measure is taken over a group's seeds.
import { z } from 'zod'
import type { AuditMethod, AuditVerdict } from './audit'
import type { Condition, Role } from './cells'
import type { Convert, ExportedFile, FigureLayout } from './exports'
import type { Finding, Interval, ProbeKind } from './run'
import { idSchema } from './session'
import type { DirectionName, ResolvedStudy } from './study'

export const MOST_RUNS = 1000
export const MOST_GROUPS = 100

/** What the window compares. */
export const comparedSchema = z.object({
  sessionIds: z.array(idSchema),
  paths: z.array(z.string().min(1)).describe("Run files, session files and sweeps' folders"),
})
export type Compared = z.infer<typeof comparedSchema>

/** One number that a run gives. A `random` direction stands for the mean of its draws. */
export type Quantity =
  | { kind: 'accuracy'; role: Role; condition: Condition }
  | { kind: 'gap'; role: Role }
  | { kind: 'probe'; probe: ProbeKind; layer: number }
  | { kind: 'best-probe'; probe: ProbeKind }
  | { kind: 'headline' | 'headline-gain'; random: boolean }
  | { kind: 'recovered' }
  | { kind: 'steering'; direction: DirectionName; layer: number; strength: number }
  | { kind: 'audit'; method: AuditMethod }

export interface OverSeeds {
  /** Of the runs that have one. `seed` is the run's label. */
  values: { seed: string; value: number }[]
  mean: number
  /** Student's, at 95%; null for one value. It may reach past what the quantity can be. */
  interval: Interval | null
}

export type Measure = Quantity & OverSeeds

export type Judged =
  { kind: 'finding'; id: Finding['id'] } | { kind: 'audit' } | { kind: 'audit-method'; method: AuditMethod }

export type AnyVerdict = Finding['verdict'] | AuditVerdict

/** The commonest verdict comes first. */
export type Tally = Judged & { counts: { verdict: AnyVerdict; count: number }[] }

export interface ComparedRun {
  /** Its file or its session. */
  source: string
  /** Tells it from the other runs of its group, as in "training seed 3". */
  seed: string
  startedAt: string
}

export interface RunGroup {
  /** Its study's, followed by whatever tells it from other groups of that name. */
  name: string
  /** That of its first run. */
  study: ResolvedStudy
  /** Its base, questions, task and so on, in words. */
  setup: Record<string, string>
  parameters: number
  chance: number
  runs: ComparedRun[]
  /** How many different locks they ran: fewer than there are runs, where seeds share one. */
  trainings: number
  measures: Measure[]
  tallies: Tally[]
}

export interface Comparison {
  groups: RunGroup[]
  /** What the groups differ in that makes their numbers unlike: "questions", "task" and so on. */
  differences: string[]
  /** What a reader has to know before the numbers. */
  caveats: string[]
  /** A sentence for each run that does not count. */
  leftOut: string[]
}

/** What the command line takes from the window's side: the report, the tables, and each figure in every format. */
export type ComparisonFiles = (
  comparison: Comparison,
  convert: Convert,
  layout: FigureLayout,
) => AsyncIterable<ExportedFile>
