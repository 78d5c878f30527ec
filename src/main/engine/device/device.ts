// Which device computes. One asked for by name is used or the work fails; `auto` trusts the GPU only after a check.
import { z } from 'zod'
import { UserError } from '../../../shared/errors'
import { type Device, deviceSchema, type Settings } from '../../../shared/settings'
import { isHeld, OWNER } from '../../files/owner'
import type { Model } from '../../checkpoint/model'
import { modelAt } from '../../checkpoint/precision'
import { describe } from '../architectures'
import type { Architecture } from '../architectures/architecture'
import { memo, type Speed, tryBlock } from '../cost/block-timing'
import { syntheticPrompts } from '../cost/synthetic'
import { sizeOf, workFor } from '../cost/work'
import { PIECE_ROWS } from '../rows/prefix-tree'
import { budgetBytes, planMemory, reloadsPerSweep } from './budget'
import { DeviceFailure, startDevice } from './runtime'

const choiceSchema = z.object({
  device: deviceSchema,
  note: z.string().optional(),
  /** When to try the GPU again, after a failure that may pass. */
  expires: z.number().optional(),
  /** The process that began a check which has not ended. */
  checking: z.string().optional(),
})
export type DeviceChoice = z.infer<typeof choiceSchema>

const RETRY_MINUTES = 60
/** A check that did not finish may only have been cancelled. */
const UNFINISHED_RETRY_MINUTES = 3
const TOLERANCE = 1e-4
/** The work by which devices are compared: passes that are asked for one at a time, as a slider's are. */
const TYPICAL = { questions: 150, passes: 10 }

/** The GPU failed under `auto`. The engine is now on the CPU, and the job should start again. */
export class FellBack extends Error {
  override name = 'FellBack'
}

function fallback(cause: string, minutes = RETRY_MINUTES): DeviceChoice {
  return { device: 'cpu', note: `${cause}, so the CPU computed this.`, expires: Date.now() + minutes * 60_000 }
}

/** The runtime's messages open with a path and a signature; the cause is their last sentence. */
export function causeOf({ message }: DeviceFailure): string {
  return message.trim().split('\n')[0].split('. ').at(-1)!.replace(/\.$/, '')
}

/** The largest difference, as a share of the largest value. It is NaN where a value is. */
export function disagreement(got: Float32Array, want: Float32Array): number {
  const largest = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0)
  return largest(got.map((value, i) => value - want[i])) / largest(want)
}

/** A device that computes sooner may still finish later, where the budget has it load blocks again for each pass. */
export function quickerDevice(architecture: Architecture, settings: Settings, speeds: Record<Device, Speed>): Device {
  const { depth, blockParameters } = architecture
  const size = sizeOf(syntheticPrompts(TYPICAL.questions))
  function secondsOn(device: Device): number {
    const plan = planMemory(architecture, settings, device, { rows: size.rows, pieceRows: PIECE_ROWS })
    const sweeps = TYPICAL.passes * Math.ceil(size.rows / plan.waveRows)
    const loads = depth + (sweeps - 1) * reloadsPerSweep(depth, plan.residentBlocks)
    const { flopsPerSecond, loadedParametersPerSecond } = speeds[device]
    const computing = (TYPICAL.passes * workFor(architecture, size)) / flopsPerSecond
    return computing + (loads * blockParameters) / loadedParametersPerSecond
  }
  return secondsOn('webgpu') < secondsOn('cpu') ? 'webgpu' : 'cpu'
}

async function compareDevices(model: Model, settings: Settings): Promise<DeviceChoice> {
  try {
    await startDevice('webgpu')
  } catch (error) {
    if (!(error instanceof DeviceFailure)) throw error
    const choice = fallback(`The GPU could not be used (${causeOf(error)})`)
    // Every Mac has a GPU. Elsewhere it is normal to have none, and nothing to warn of.
    return process.platform === 'darwin' ? choice : { ...choice, note: undefined }
  }
  const gpu = await tryBlock(model, 'webgpu').catch((error: Error) => error)
  if (gpu instanceof DeviceFailure) return fallback(`The GPU could not be used (${causeOf(gpu)})`)
  const cpu = await tryBlock(model, 'cpu')
  if (gpu instanceof Error || !(disagreement(gpu.output, cpu.output) <= TOLERANCE))
    return fallback("The GPU's numbers differed from the CPU's")
  return { device: quickerDevice(describe(model), settings, { cpu: cpu.speed, webgpu: gpu.speed }) }
}

/** One choice holds for a whole job, so that its numbers all come from one device. */
export class DeviceChooser {
  private current?: { choice: DeviceChoice; remember(choice: DeviceChoice): Promise<void> }

  constructor(private readonly settings: Settings) {}

  /** The choice is made in float32, where devices must agree closely. A run in 8 bits has its own recheck. */
  async choose(asked: Model): Promise<DeviceChoice> {
    if (this.settings.device !== 'auto') return { device: this.settings.device }
    if (this.current) return this.current.choice
    const model = modelAt(asked, 'float32')
    const { path, read, write } = memo(choiceSchema, 'device', model.config, budgetBytes(this.settings))
    let choice = await read()
    if (!choice || (choice.expires ?? Infinity) < Date.now() || (choice.checking && isHeld(path, choice.checking))) {
      // Written first, so that a driver that kills the process does not kill the next one too.
      const unfinished = fallback('The last check of the GPU did not finish', UNFINISHED_RETRY_MINUTES)
      await write({ ...unfinished, checking: OWNER })
      choice = await compareDevices(model, this.settings)
      await write(choice)
    }
    this.current = { choice, remember: write }
    return choice
  }

  /** What to throw in place of an error from the work. */
  async explain(error: unknown): Promise<unknown> {
    if (!(error instanceof DeviceFailure)) return error
    if (!this.current) return new UserError(`The device webgpu cannot be used: ${causeOf(error)}. Choose auto or cpu.`)
    this.current.choice = fallback(`The GPU failed (${causeOf(error)})`)
    await this.current.remember(this.current.choice)
    return new FellBack(this.current.choice.note)
  }

  endJob(): void {
    this.current = undefined
  }
}
