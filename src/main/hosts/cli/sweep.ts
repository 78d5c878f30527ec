// `lockbench sweep`
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Cancelled, UserError } from '../../../shared/errors'
import { counted, printableLine } from '../../../shared/format'
import {
  type Combination,
  type CombinationStatus,
  costFacts,
  finishedText,
  type SweepCost,
} from '../../../shared/sweep'
import type { SweepPlan } from '../../../shared/sweep'
import { claim } from '../../files/claim'
import { unwritable } from '../../files/output'
import { resolvePath } from '../../files/paths'
import { checkPlan, sweepStatus, writePlan } from '../../store/sweep-folder'
import { fetchModels } from '../../study/sweep/fetch-models'
import { planSweep } from '../../study/sweep/plan'
import { plannedStudy } from '../../study/sweep/studies'
import { layOutSweep, runCombinations } from '../../workbench/run-sweep'
import { sweepCost } from '../../workbench/sweep-cost'
import { compareCommand } from './compare'
import { type MachineOptions, withEngine, withProgress } from './progress'
import { checkSbatch } from './slurm'
import { queuedCombinations, submitCombinations } from './sweep-slurm'
import { note, print, warn } from './terminal'

interface SweepOptions extends MachineOptions {
  out: string
  slurm?: boolean
  check?: boolean
}

interface Sweep {
  out: string
  plan: SweepPlan
  options: SweepOptions
}

export async function sweepCommand(file: string, sbatchOptions: string[], options: SweepOptions): Promise<void> {
  if (options.out === '') throw new UserError('The name of the folder to write is empty.')
  if (sbatchOptions.length > 0 && !options.slurm) {
    throw new UserError(`"${sbatchOptions[0]}" would be passed to sbatch, and --slurm is not given.`)
  }
  if (options.slurm) await checkSbatch(sbatchOptions)
  const out = resolvePath(options.out, process.cwd())
  const sweep = { out, options, plan: await planSweep({ file }, out) }
  checkPlan(out, sweep.plan)

  if (options.check) return check(sweep)
  if (!options.slurm) await runHere(sweep)
  else await submit(sweep, sbatchOptions)
  await collect(sweep, options.slurm ? await queuedCombinations(out) : new Map())
}

async function shownCost({ out, plan, options }: Sweep, wanted?: Combination[]): Promise<SweepCost> {
  const cost = await withEngine(options, ({ call }, caller) => sweepCost({ out, plan, wanted }, call, caller))
  for (const warning of cost.warnings) warn(warning)
  for (const { title, message } of cost.problems) warn(`${title} cannot run. ${message}`)
  for (const [name, text] of Object.entries(costFacts(cost))) print(name.padEnd(11) + text)
  print('')
  return cost
}

async function check(sweep: Sweep): Promise<void> {
  const { problems } = await shownCost(sweep)
  const { combinations } = sweep.plan
  printTable(combinations.map(({ folder, title }) => [folder, title]))
  if (problems.length > 0) throw new UserError(`${counted(problems.length, 'combination')} cannot run.`)
}

async function runHere(sweep: Sweep): Promise<void> {
  const { out, plan, options } = sweep
  const combinations = await layOutSweep(out, plan, await shownCost(sweep))
  await withEngine(options, ({ call }, caller) =>
    runCombinations(combinations, { out, call, caller, onWarning: warn }),
  ).catch((error: unknown) => {
    if (error instanceof Cancelled) note('The same command carries on from here.')
    throw error
  })
}

/** Whatever has not finished, and is neither in the queue nor running elsewhere. */
async function submit(sweep: Sweep, sbatch: string[]): Promise<void> {
  const { out, plan, options } = sweep
  try {
    mkdirSync(out, { recursive: true })
  } catch (error) {
    throw unwritable(out, error)
  }
  const release = await claim(out)
  if (!release) throw new UserError(`Another command is submitting the sweep in ${out}. Try again when it has.`)
  try {
    const queued = await queuedCombinations(out)
    const { combinations: statuses } = sweepStatus(out, plan)
    const isWanted = ({ folder, state }: CombinationStatus): boolean =>
      !queued.has(folder) && (state === 'waiting' || state === 'failed')
    const wanted = plan.combinations.filter((_, i) => isWanted(statuses[i]))
    if (wanted.length === 0) return writePlan(out, plan, plannedStudy)
    const cost = await shownCost(sweep, wanted)
    const combinations = (await layOutSweep(out, plan, cost)).filter((combination) => wanted.includes(combination))
    if (combinations.length === 0) return
    await withProgress((caller) => fetchModels(combinations, out, caller))
    await submitCombinations(out, combinations, { machine: options, sbatch, onAccepted: release })
  } finally {
    release()
  }
}

function printTable(rows: string[][]): void {
  const width = Math.max(...rows.map(([first]) => first.length))
  for (const [first, second] of rows) print(printableLine(`${first.padEnd(width)}  ${second}`))
}

/** Says where each combination stands, and compares those that have finished once no other is still on its first try. */
async function collect({ out, plan }: Sweep, queued: Map<string, string>): Promise<void> {
  const status = sweepStatus(out, plan)
  const { combinations } = status
  function stateText({ folder, state, failure }: CombinationStatus): string {
    const job = queued.get(folder)
    if (state === 'failed') return `failed${job ? `, and is queued again as job ${job}` : ''}: ${failure}`
    if (state === 'running') return job ? `running as job ${job}` : 'running in another process'
    return state === 'waiting' ? (job ? `queued as job ${job}` : 'stopped') : state
  }
  printTable(combinations.map((each) => [each.folder, stateText(each)]))

  const count = (state: CombinationStatus['state']): number =>
    combinations.filter((each) => each.state === state).length
  const open = count('waiting') + count('running')
  print(`\n${finishedText(status)}.`)
  const isUnderWay = ({ folder, state }: CombinationStatus): boolean =>
    state === 'running' || (state !== 'finished' && queued.has(folder))
  if (open === 0 && count('finished') > 0) await compareCommand([out], { out: join(out, 'comparison') })
  if (combinations.some(isUnderWay)) print('The same command collects the rest, and starts again any that has stopped.')
  const isLost = (each: CombinationStatus): boolean => each.state !== 'finished' && !isUnderWay(each)
  const lost = combinations.filter(isLost).length
  if (lost > 0) throw new UserError(`${counted(lost, 'combination')} did not finish. The same command tries again.`)
}
