// What the user can set about the machine's resources.
import { z } from 'zod'

export const deviceSchema = z.enum(['cpu', 'webgpu'])
export type Device = z.infer<typeof deviceSchema>

export const settingsSchema = z.strictObject({
  device: z.enum(['auto', ...deviceSchema.options]).default('auto'),
  memoryGb: z.number().min(0.25).max(12).optional().describe('By default 40% of the machine, and at most 12'),
  cacheGb: z.number().min(0).default(20),
})
export type Settings = z.infer<typeof settingsSchema>
