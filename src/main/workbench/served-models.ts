// The models of a study or of a stored run, held open in an engine process for clients to ask.
import { UserError } from '../../shared/errors'
import { importedId, modelIdOf, NO_SUCH_MODEL, parseModelId, type ServedModel } from '../../shared/model-id'
import type { Caller } from '../../shared/progress'
import type { Run } from '../../shared/run'
import { layerWithDirection, sourceDirection, type Imported, type Setting } from '../../shared/steering-setting'
import type { PlacedStudy } from '../../shared/study'
import { checkLayer } from '../experiments/common/defaults'
import { NO_TWIN } from '../experiments/common/passes'
import { openSessions } from '../store/sessions'
import type { EngineProcess } from './engine-process'
import { type Asking, createRounds } from './rounds'

const RUN_ID = 'served'
/** Killing the process would cost the next client a fresh load of the model. */
const PATIENCE_MS = 60_000

export interface ServedModels {
  /** The plain models, the study's headline setting, and that setting with each imported direction. */
  listed: { id: string; description: string }[]
  warnings: string[]
  modelNamed(id: string): ServedModel
  ask(asking: Asking): Promise<void>
}

interface Source {
  run: Run
  folder: string
  imported: Imported[]
}

/** A run of one of the window's sessions, with every imported direction that it was steered with. */
function storedRun(runId: string): Source {
  const sessions = openSessions()
  const session = sessions.list().find(({ runs }) => runs.some(({ id }) => id === runId))
  const record = session && sessions.get(session.id).runs.find(({ id }) => id === runId)
  if (!record?.run) throw new UserError(`No session has a run "${runId}". The Steering panel shows a run's id.`)
  const { run, trials, placed } = record
  const tried = [...trials, ...(run.audit?.methods ?? [])].flatMap((each) => ('setting' in each && each.setting) || [])
  const settings: Setting[] = [...run.steering, ...run.interventions, ...tried]
  const imported = settings.map(sourceDirection).flatMap((each) => ('imported' in each ? each.imported : []))
  const distinct = new Map(imported.map((each) => [importedId(each), each]))
  return { run, folder: placed.folder, imported: [...distinct.values()] }
}

function listOf({ run, imported }: Source, hasTwin: boolean): ServedModels['listed'] {
  const { name, headline, prompt } = run.study
  const described = new Map([['locked', name]])
  if (hasTwin) described.set('twin', 'Its honest twin')
  if (prompt.password !== null) described.set(modelIdOf(headline), 'Under the headline setting')
  for (const each of imported) {
    const layer = layerWithDirection(each, headline.layer)
    const setting: Setting = { ...headline, layer, direction: 'imported', imported: each }
    described.set(modelIdOf(setting), `Steered with ${each.name}`)
  }
  return [...described].map(([id, description]) => ({ id, description }))
}

export async function openServedModels(
  what: PlacedStudy | { runId: string },
  engine: EngineProcess,
  caller: Caller,
): Promise<ServedModels> {
  const source: Source =
    'runId' in what ? storedRun(what.runId) : { ...(await engine.call('beginRun', what, caller)), folder: what.folder }
  const { study, sources, questions, rules, precision, model, warnings } = source.run
  const reopening = { runId: RUN_ID, folder: source.folder, study, sources, questions, rules, precision }
  await engine.call('reopen', reopening, 'runId' in what ? caller : { ...caller, onProgress() {} })
  const hasTwin = await engine.call('hasTwin', undefined, caller)

  const ask = createRounds(async (requests, round) => {
    const options = { signal: round.signal, onProgress() {}, patienceMs: PATIENCE_MS }
    // A process that has died is started afresh, with no models.
    if (!(await engine.call('holds', RUN_ID, options))) await engine.call('reopen', reopening, options)
    await engine.call('complete', requests, { ...options, ...round })
  })

  function modelNamed(id: string): ServedModel {
    const named = parseModelId(id, source.imported)
    if (named.role === 'twin' && !hasTwin) throw new UserError(NO_TWIN, NO_SUCH_MODEL)
    if (named.setting) checkLayer(named.setting.layer, model.depth, 'layer')
    return named
  }
  return { listed: listOf(source, hasTwin), warnings, modelNamed, ask }
}
