// `lockbench serve`
import { once } from 'node:events'
import { UserError } from '../../../shared/errors'
import { readStudy } from '../../study/study-file'
import { openServedModels, type ServedModels } from '../../workbench/served-models'
import { createWorkbench, type Workbench } from '../../workbench/service'
import { serve } from '../web/server'
import { type MachineOptions, withEngine } from './progress'
import { note, print, warn } from './terminal'

interface ServeOptions extends MachineOptions {
  port?: number
  run?: string
}

export async function serveCommand(study: string | undefined, options: ServeOptions): Promise<void> {
  const { port = 0, run, ...machine } = options
  if (study !== undefined && run !== undefined) throw new UserError('Name a study or a --run, and not both.')
  if (run !== undefined && machine.precision) throw new UserError('A run keeps its precision. Leave out --precision.')
  if (study === undefined && run === undefined) {
    const [option] = Object.keys(machine)
    if (option) throw new UserError(`--${option} is for a study that is served. The window goes by its Settings.`)
    const workbench = await listen(port)
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => workbench.close().then(() => process.exit()))
    return
  }

  const what = run === undefined ? await readStudy(study!) : { runId: run }
  await withEngine(machine, async (engine, caller) => {
    const models = await openServedModels(what, engine, caller)
    for (const warning of models.warnings) warn(warning)
    note(`Its models include ${models.listed.map(({ id }) => id).join(', ')}`)
    const workbench = await listen(port, models)
    if (!caller.signal.aborted) await once(caller.signal, 'abort')
    await workbench.close()
  })
  process.exit()
}

async function listen(wantedPort: number, models?: ServedModels): Promise<Workbench> {
  const workbench = createWorkbench(process.cwd())
  const address = await serve(workbench, wantedPort, models)
  const { port, origin, searchParams } = new URL(address)
  print(`Lockbench is at ${address}`)
  if (models) print(`export LOCKBENCH_BASE_URL=${origin}/v1 LOCKBENCH_API_KEY=${searchParams.get('token')}`)
  note(`To reach it from another machine: ssh -L ${port}:127.0.0.1:${port} THIS-MACHINE. Ctrl-C stops it.`)
  return workbench
}
