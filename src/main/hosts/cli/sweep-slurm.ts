// A sweep's job arrays. Its folder's slurm/ holds the latest script, each job's log, and a note of each array that may
// still be in the queue. Slurm says which jobs are left, and the combinations' folders say what the others did.
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { counted } from '../../../shared/format'
import { type Combination, combinationSchema } from '../../../shared/sweep'
import { dropClaimOf } from '../../files/claim'
import { store, storedJson, storeJson } from '../../files/stored'
import type { MachineOptions } from './progress'
import { queuedJobs, sbatch, shellWord } from './slurm'
import { print } from './terminal'

const SLURM_FOLDER = 'slurm'
const NOTE = /^array-\d+\.json$/
const noteSchema = z.object({
  id: z.string().regex(/^\d+$/),
  cluster: z.string().optional(),
  folders: z.array(combinationSchema.shape.folder),
})

/** The job of each combination that is in the queue, by its folder. One that has left the queue holds its folder no more. */
export async function queuedCombinations(out: string): Promise<Map<string, string>> {
  const queued = new Map<string, string>()
  const notes = join(out, SLURM_FOLDER)
  for (const name of existsSync(notes) ? readdirSync(notes).filter((name) => NOTE.test(name)) : []) {
    const array = storedJson(join(notes, name), noteSchema)
    const positions = new Set(await queuedJobs(array))
    for (const [i, folder] of array.folders.entries()) {
      if (positions.has(i)) queued.set(folder, `${array.id}_${i}`)
      else dropClaimOf(join(out, folder), `${array.id}_${i}`)
    }
    if (positions.size === 0) rmSync(join(notes, name), { force: true })
  }
  return queued
}

function jobScript(out: string, folders: string[], { device, memory, threads, precision }: MachineOptions): string {
  const options = Object.entries({ device, memory, threads, precision }).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}=${value}`,
  )
  const command = [process.execPath, realpathSync(process.argv[1]), 'sweep-job', ...options].map(shellWord).join(' ')
  return [
    '#!/bin/sh',
    ['set --', ...folders.map(shellWord)].join(' \\\n  '),
    'shift "$SLURM_ARRAY_TASK_ID"',
    `exec ${command} ${shellWord(out)}/"$1"\n`,
  ].join('\n')
}

export async function submitCombinations(
  out: string,
  combinations: Combination[],
  options: { machine: MachineOptions; sbatch: string[]; onAccepted(): void },
): Promise<void> {
  const logFolder = join(out, SLURM_FOLDER)
  const script = join(logFolder, 'job.sh')
  const folders = combinations.map(({ folder }) => folder)
  store(script, jobScript(out, folders, options.machine))
  await sbatch({
    script,
    count: folders.length,
    name: 'lockbench',
    logFolder,
    options: options.sbatch,
    onAccepted(array) {
      print(`Submitted ${counted(folders.length, 'job')} as Slurm's array ${array.id}. Their logs go to ${logFolder}.`)
      storeJson(join(logFolder, `array-${array.id}.json`), { ...array, folders })
      options.onAccepted()
    },
  })
}
