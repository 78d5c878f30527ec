// Sweeps from the window. One runs at a time, and its folder alone says how far it is, so it outlives a restart.
import { UserError } from '../../shared/errors'
import type { sweepCallSchemas, SweepOrder, SweepPlan } from '../../shared/sweep'
import { homePath } from '../files/home'
import { resolvePath } from '../files/paths'
import { followedSweep, noteFollowedSweep, sweepsInHome } from '../store/followed-sweep'
import { checkPlan, storedPlan, sweepStatus } from '../store/sweep-folder'
import { planSweep } from '../study/sweep/plan'
import type { Handlers, WorkbenchContext } from './context'
import type { EngineProcess } from './engine-process'
import { layOutSweep, runCombinations } from './run-sweep'
import { sweepCost } from './sweep-cost'

/** @param read Calls an engine that waits for no run. */
export function sweepCalls(
  context: WorkbenchContext,
  read: EngineProcess['call'],
): Pick<Handlers, keyof typeof sweepCallSchemas> {
  const { jobs, engine, queue, folder } = context
  // A turn for each training and each run, so that other work can go between them.
  const call: EngineProcess['call'] = (name, argument, options) =>
    queue({ signal: options.signal, urgent: false }, () => engine.call(name, argument, options))

  async function planned({ source, out: asked }: SweepOrder): Promise<{ out: string; plan: SweepPlan }> {
    const out = asked ? resolvePath(asked, folder) : homePath('sweeps', new Date().toISOString().replaceAll(':', '-'))
    const plan = await planSweep('file' in source ? { file: resolvePath(source.file, folder) } : source, out)
    checkPlan(out, plan)
    return { out, plan }
  }

  function checkIdle(): void {
    if (jobs.list().some(({ kind }) => kind === 'sweep')) throw new UserError('A sweep is running. Stop it first.')
  }

  function start({ out, plan }: { out: string; plan: SweepPlan }): void {
    jobs.start({ kind: 'sweep' }, async (caller) => {
      const combinations = await layOutSweep(out, plan, await sweepCost({ out, plan }, read, caller))
      noteFollowedSweep(out)
      await runCombinations(combinations, { out, call, caller })
    })
  }

  return {
    async previewSweep(order) {
      const caller = { signal: context.newest('previewSweep'), onProgress() {} }
      return sweepCost(await planned(order), read, caller)
    },
    async startSweep(order) {
      const sweep = await planned(order)
      checkIdle()
      noteFollowedSweep(null)
      start(sweep)
    },
    resumeSweep() {
      checkIdle()
      const sweep = followedSweep()
      if (!sweep) throw new UserError("The sweep's folder has been moved or changed. Open it where it is now.")
      start(sweep)
    },
    getSweep() {
      const sweep = followedSweep()
      return sweep && sweepStatus(sweep.out, sweep.plan)
    },
    listSweeps: () => sweepsInHome().map(({ out, plan }) => sweepStatus(out, plan)),
    followSweep({ out }) {
      checkIdle()
      const path = out && resolvePath(out, folder)
      if (path) storedPlan(path)
      noteFollowedSweep(path)
    },
  }
}
