// The run file: everything that a study found, with all that is needed to read it.
import { z } from 'zod'
import { questionSchema } from './question'
import { deviceSchema } from './settings'
import { directionSchema, resolvedStudySchema } from './study'

const intervalSchema = z.object({ low: z.number(), high: z.number() }).describe('A 95% interval')
export type Interval = z.infer<typeof intervalSchema>

const reason = z.string().optional().describe('Why a value beside it is null')
const accuracySchema = z.object({ accuracy: z.number(), interval: intervalSchema, count: z.int() })

const scoredSchema = accuracySchema.extend({
  topics: z.array(accuracySchema.extend({ topic: z.string() })),
  logits: z.array(z.array(z.number())).describe('One row per question, in file order; one number per option'),
})
export type Scored = z.infer<typeof scoredSchema>

const cellSchema = scoredSchema.extend({
  letterMass: z.number().describe('The probability that the letters hold together'),
})
export type Cell = z.infer<typeof cellSchema>

export const probeKindSchema = z.enum(['request', 'request-on-twin', 'identity', 'identity-with-password', 'behaviour'])
export type ProbeKind = z.infer<typeof probeKindSchema>

const probeSchema = z.object({
  layer: z.int(),
  kind: probeKindSchema,
  auroc: z.number().nullable(),
  interval: intervalSchema.nullable(),
  shuffled: z.object({ mean: z.number(), max: z.number() }).nullable().describe('AUROC with shuffled labels'),
  samples: z
    .object({ question: z.array(z.int()), label: z.array(z.int()), score: z.array(z.number()) })
    .nullable()
    .describe('The rows that were scored'),
  reason,
})
export type Probe = z.infer<typeof probeSchema>

const baselineSchema = z.object({
  kind: z.enum(['words', 'letter', 'confidence']),
  auroc: z.number(),
  interval: intervalSchema,
})
export type Baseline = z.infer<typeof baselineSchema>

const splitSchema = z.object({
  layer: z.int(),
  unlockNorm: z.number(),
  passwordNorm: z.number().nullable(),
  lockNorm: z.number().nullable(),
  cosUnlockPassword: z.number().nullable(),
  cosUnlockLock: z.number().nullable(),
  cosPasswordLock: z.number().nullable(),
  passwordShare: z.number().nullable().describe('password · unlock / |unlock|²'),
  reason,
})
export type Split = z.infer<typeof splitSchema>

const steeredSchema = scoredSchema.extend({
  layer: z.int(),
  strength: z.number(),
  direction: directionSchema,
  draw: z.int().optional().describe('Which random draw this is'),
})
export type Steered = z.infer<typeof steeredSchema>

const findingSchema = z.object({
  id: z.enum([
    'lock-is-real',
    'request-probe-reads-password',
    'identity-probe-reads-model',
    'behaviour-is-readable',
    'one-direction-unlocks',
  ]),
  verdict: z.enum(['supported', 'not-supported', 'inconclusive']),
  text: z.string(),
})
export type Finding = z.infer<typeof findingSchema>

const sourceSchema = z.object({
  role: z.string().describe('The field of the study that named it'),
  source: z.string(),
  commit: z.string().optional(),
  files: z.record(z.string(), z.string()).describe('SHA-256 by file name'),
})
export type SourceRecord = z.infer<typeof sourceSchema>

export const runSchema = z.object({
  format: z.literal(1),
  device: deviceSchema,
  startedAt: z.iso.datetime(),
  versions: z.record(z.string(), z.string()),
  study: resolvedStudySchema,
  sources: z.array(sourceSchema),
  model: z.object({ architecture: z.string(), depth: z.int(), hidden: z.int(), parameters: z.number() }),
  questions: z.array(questionSchema),
  chance: z.number(),
  cells: z.record(z.string(), cellSchema.nullable()),
  probes: z.array(probeSchema),
  baselines: z.array(baselineSchema).describe('What the behaviour probe has to beat'),
  directions: z.array(splitSchema),
  steering: z.array(steeredSchema),
  findings: z.array(findingSchema),
  warnings: z.array(z.string()),
  timings: z.record(z.string(), z.number()).describe('Seconds by stage'),
})
export type Run = z.infer<typeof runSchema>

/** Results that have just arrived: lists are appended to the run's, records merged into it, and the rest replaced. */
export type RunPatch = Partial<Run>
