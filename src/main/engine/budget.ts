// Shares the memory budget between resident blocks, the wave in flight and the cache's memory.
import { totalmem } from 'node:os'
import type { Device, Settings } from '../../shared/settings'
import type { Architecture } from './architectures/architecture'

const GB = 1e9

/** The processes themselves, a tokenizer, adapters' matrices, one step's temporaries and uncollected garbage. */
const OVERHEAD_BYTES = 0.75 * GB
/** While a block loads, it is also held as the file has it, and as the runtime widens and packs it. */
const LOADING_COPIES = 2
/** Loading a block costs as much as running about a thousand rows through it on a CPU, and far more on a GPU. */
const ENOUGH_ROWS: Record<Device, number> = { cpu: 64_000, webgpu: 512_000 }

export interface MemoryPlan {
  residentBlocks: number
  waveRows: number
  rowBytes: number
  /** The most that a run should hold. It exceeds a budget that is too small for one block. */
  peakBytes: number
}

export function budgetBytes({ memoryGb }: Settings): number {
  return memoryGb === undefined ? Math.min(0.4 * totalmem(), 12 * 2 ** 30) : memoryGb * GB
}

export function cacheMemoryBytes(settings: Settings): number {
  return Math.floor(budgetBytes(settings) * 0.03)
}

export function planMemory(architecture: Architecture, settings: Settings, device: Device): MemoryPlan {
  const blockBytes = 4 * architecture.blockParameters
  // A row in flight, its replacement not yet collected, and its angles, indices and mask.
  const rowBytes = 4 * (1.5 * architecture.hidden + 2 * architecture.headSize + 128)
  const least = OVERHEAD_BYTES + cacheMemoryBytes(settings) + (1 + LOADING_COPIES) * blockBytes
  const spare = Math.max(0, budgetBytes(settings) - least)

  const afterAllBlocks = spare - (architecture.depth - 1) * blockBytes
  const allFit = afterAllBlocks >= 8000 * rowBytes
  const waveRows = Math.min(ENOUGH_ROWS[device], Math.floor((allFit ? afterAllBlocks : spare) / rowBytes))
  const residentBlocks = 1 + Math.floor((spare - waveRows * rowBytes) / blockBytes)
  const held = (Math.min(residentBlocks, architecture.depth) - 1) * blockBytes
  return { residentBlocks, waveRows, rowBytes, peakBytes: least + held + waveRows * rowBytes }
}
