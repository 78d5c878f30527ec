// `lockbench sweep-job`: one combination of a sweep, as a job of its Slurm array runs it.
import { basename, dirname } from 'node:path'
import { UserError } from '../../../shared/errors'
import { MAX_THREADS } from '../../../shared/settings'
import { budgetBytes } from '../../engine/device/budget'
import { dropClaimOf } from '../../files/claim'
import { resolvePath } from '../../files/paths'
import { readSettings } from '../../store/settings'
import { storedPlan, sweepStatus } from '../../store/sweep-folder'
import { runCombinations } from '../../workbench/run-sweep'
import { type MachineOptions, withEngine } from './progress'
import { print, warn } from './terminal'

/** Of a job's memory. The rest is a margin, since Slurm kills a job that goes over. */
const BUDGET_SHARE = 0.8
const LEAST_BUDGET_GB = 0.25

/** A job has only its part of a node, where the defaults would go by the whole. */
export function withinAllocation(options: MachineOptions, env: NodeJS.ProcessEnv): MachineOptions {
  const cores = Number(env.SLURM_CPUS_PER_TASK ?? env.SLURM_CPUS_ON_NODE)
  const mebibytes = Number(env.SLURM_MEM_PER_NODE ?? Number(env.SLURM_MEM_PER_CPU) * cores)
  const allowed = BUDGET_SHARE * mebibytes * 2 ** 20
  const isTight = allowed > 0 && allowed < budgetBytes(readSettings())
  return {
    ...(cores > 0 && !env.LOCKBENCH_THREADS && { threads: Math.min(cores, MAX_THREADS) }),
    ...(isTight && { memory: String(Math.max(LEAST_BUDGET_GB, allowed / 1e9)) }),
    ...options,
  }
}

export async function sweepJob(path: string, options: MachineOptions): Promise<void> {
  const folder = resolvePath(path, process.cwd())
  const out = dirname(folder)
  const plan = storedPlan(out)
  const combinations = plan.combinations.filter((each) => each.folder === basename(folder))
  if (combinations.length === 0) throw new UserError(`The sweep no longer has the combination ${folder}.`)

  const { SLURM_ARRAY_JOB_ID: array, SLURM_ARRAY_TASK_ID: position } = process.env
  const job = array && `${array}_${position}`
  // A job that was put back in the queue finds the claim of its earlier self.
  if (job) dropClaimOf(folder, job)
  await withEngine(withinAllocation(options, process.env), ({ call }, caller) =>
    runCombinations(combinations, { out, call, caller, job, onWarning: warn }),
  )
  const [{ state }] = sweepStatus(out, { ...plan, combinations }).combinations
  print(`${folder}: ${state === 'running' ? 'left to the process that is running it' : state}`)
  if (state === 'failed') process.exitCode = 1
}
