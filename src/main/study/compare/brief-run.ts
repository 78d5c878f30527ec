// The part of a run that a comparison reads. Logits, texts and probes' samples are most of a file, and are passed over.
import { z } from 'zod'
import { runSchema } from '../../../shared/run'

const { shape } = runSchema
const steered = shape.steering.element.shape

export const briefRunSchema = runSchema
  .pick({
    rules: true,
    finished: true,
    precision: true,
    startedAt: true,
    study: true,
    sources: true,
    model: true,
    questions: true,
    chance: true,
    gaps: true,
    bestProbes: true,
    audit: true,
    findings: true,
  })
  .extend({
    cells: z.record(z.string(), z.object({ accuracy: z.number() }).nullable()),
    probes: z.array(shape.probes.element.pick({ layer: true, kind: true, auroc: true })),
    steering: z.array(
      z.object(steered).pick({
        layer: true,
        strength: true,
        direction: true,
        like: true,
        accuracy: true,
        change: true,
        recovered: true,
      }),
    ),
  })
export type BriefRun = z.infer<typeof briefRunSchema>
