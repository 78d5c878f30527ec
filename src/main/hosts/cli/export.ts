// `lockbench export`
import { join } from 'node:path'
import type { Projection } from '../../../shared/activation-views'
import { UserError } from '../../../shared/errors'
import {
  caveatsOf,
  fittedDirections,
  hasProbes,
  lackingNotice,
  tensorFileName,
  USUAL_LAYOUT,
} from '../../../shared/exports'
import type {
  Exported,
  ExportedFile,
  FigureLayout,
  Illustrator,
  LayerChoice,
  TensorRequest,
} from '../../../shared/exports'
import { counted } from '../../../shared/format'
import type { Caller } from '../../../shared/progress'
import type { Run } from '../../../shared/run'
import { checkLayer } from '../../experiments/common/defaults'
import type { Chunks } from '../../files/output'
import { resolvePath } from '../../files/paths'
import { convert } from '../../pictures/convert'
import { runFile } from '../../store/run-file'
import { checkExportFolder, RUN_FILE, writeExported } from '../../study/export-folder'
import { openFile } from '../../study/open-file'
import { readStudy } from '../../study/study-file'
import type { EngineProcess } from '../../workbench/engine-process'
import { tensorChunks } from '../../workbench/tensor-chunks'
import { loadFigures } from './figure-bundle'
import { withEngine, type MachineOptions } from './progress'
import { note, print, warn } from './terminal'

interface ExportOptions extends MachineOptions {
  out: string
  layer?: number
  study?: string
  models: boolean
  allLayers?: boolean
  probes?: boolean
  gguf?: boolean
  width?: FigureLayout['width']
  titles: boolean
}

interface File {
  path: string
  chunks: Chunks
  lacking?: string[]
}

export async function exportCommand(source: string, options: ExportOptions): Promise<void> {
  if (!options.models && (options.allLayers || options.probes || options.gguf)) {
    throw new UserError('--all-layers, --probes and --gguf need the models, so they cannot go with --no-models.')
  }
  const { folder, ...exported } = await newestRun(source)
  const { run } = exported
  const { out, layer = run.study.headline.layer, width = USUAL_LAYOUT.width, titles } = options
  checkLayer(layer, run.model.depth, '--layer')
  const modelsFolder = options.study === undefined ? folder : (await readStudy(options.study)).folder
  await checkExportFolder(out, run)
  for (const caveat of caveatsOf(exported)) warn(caveat)
  // The run may be a colleague's, and exporting it should not download its models. The engine inherits this.
  process.env.HF_HUB_OFFLINE = '1'

  const written: File[] = []
  await withEngine(options, async (engine, caller) => {
    async function write(file: File): Promise<void> {
      await writeExported(join(out, file.path), file.chunks, caller.signal)
      written.push({ ...file, chunks: [] })
    }
    await write({ path: RUN_FILE, chunks: runFile(run, exported.trials ?? []) })

    async function fromModels(): Promise<Projection | undefined> {
      if (!options.models || !(await opens(run, modelsFolder, engine, caller))) return
      for await (const file of tensorFiles(run, requestsOf(run, layer, options), engine, caller)) await write(file)
      const basis = run.study.prompt.password === null ? 'pca' : 'directions'
      return engine
        .call('projectActivations', { layer, basis }, caller)
        .catch(leavingOut('the figure of the activations.'))
    }
    async function draw(files: (illustrator: Illustrator) => AsyncIterable<ExportedFile>): Promise<void> {
      // Each file waits for the disk while the next is drawn.
      const writes: Promise<void>[] = []
      let hasFailed = false
      for await (const { bytes, ...file } of files((await loadFigures()).illustrator)) {
        if (hasFailed) break
        writes.push(write({ ...file, chunks: [bytes] }))
        writes.at(-1)!.catch(() => (hasFailed = true))
      }
      await Promise.all(writes)
    }
    // The engine works in its own process while this one draws.
    const layout = { width, titles }
    const [projection] = await Promise.all([fromModels(), draw(({ runFiles }) => runFiles(exported, convert, layout))])
    if (projection) await draw(({ projectionFiles }) => projectionFiles(run, projection, convert, layout))
  })

  const lacking = written.flatMap((file) => file.lacking ?? [])
  if (lacking.length > 0) warn(lackingNotice(lacking))
  const paths = written.map(({ path }) => path)
  const figures = counted(paths.filter((path) => path.endsWith('.svg')).length, 'figure')
  for (const path of paths.filter((path) => !path.startsWith('figures/')).sort()) print(join(out, path))
  print(`${join(out, 'figures/')}: ${figures}, each as SVG, PDF, PNG and CSV`)
}

/** `folder` is where the relative paths of its study start. */
async function newestRun(source: string): Promise<Exported & { folder: string }> {
  const path = resolvePath(source, process.cwd())
  const { name, runs, notes } = await openFile(path)
  const record = runs.findLast(({ run }) => run !== null)
  if (!record?.run) throw new UserError(`${source} holds no run. Make one with: lockbench run STUDY --out run.json`)
  return { run: record.run, name, trials: record.trials, notes, lost: record.lost, folder: record.placed.folder }
}

/** For a `catch`: says what is left out of the export, and why. */
function leavingOut(what: string): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof UserError)) throw error
    note(`Left out: ${what}\n  ${error.message}`)
  }
}

async function opens(run: Run, folder: string, engine: EngineProcess, caller: Caller): Promise<boolean> {
  const { study, sources, questions, rules, precision } = run
  const reason =
    "the directions and activations, which need the run's models. If they are here, name the study with --study."
  const reopening = { runId: 'exported', folder, study, sources, questions, rules, precision }
  const caveats = await engine.call('reopen', reopening, caller).catch(leavingOut(reason))
  for (const caveat of caveats ?? []) warn(caveat)
  return caveats !== undefined
}

function requestsOf(run: Run, layer: number, { allLayers, probes, gguf }: ExportOptions): TensorRequest[] {
  const directions = fittedDirections(run)
  const cells = Object.keys(run.cells).filter((cell) => run.cells[cell])
  if (gguf && directions.length === 0) note('Left out: the control vectors. A run with no password has no directions.')
  if (probes && !hasProbes(run)) note('Left out: the probes. This run has none.')
  const requests: TensorRequest[] = probes && hasProbes(run) ? [{ kind: 'probes' }] : []
  const layers: LayerChoice[] = allLayers ? [layer, 'all'] : [layer]
  for (const layer of layers) {
    if (directions.length > 0) requests.push({ kind: 'directions', layer })
    for (const direction of gguf ? directions : []) requests.push({ kind: 'control-vector', layer, direction })
    for (const cell of cells) requests.push({ kind: 'activations', layer, cell })
  }
  return requests
}

async function* tensorFiles(
  run: Run,
  requests: TensorRequest[],
  engine: EngineProcess,
  caller: Caller,
): AsyncGenerator<File> {
  for (const request of requests) {
    const path = `data/${tensorFileName(request)}`
    const made = tensorChunks(run, request, (part, onPiece) => engine.call('tensorFile', part, { ...caller, onPiece }))
    // One direction may have no length where the others do.
    const chunks = await (request.kind === 'control-vector' ? made.catch(leavingOut(path)) : made)
    if (chunks) yield { path, chunks }
  }
}
