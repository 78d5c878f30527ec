// What an engine process can be asked to do. New work is a function here, and `EngineProcess.call` then knows its types.
import type { CompletionEvent, CompletionRequest } from '../../shared/completions'
import type { Drawing } from '../../shared/exports'
import type { AdapterRange, Head } from '../../shared/locate'
import type { Caller } from '../../shared/progress'
import type { ChoiceQuestion, QuestionSource } from '../../shared/question'
import type { RunPatch } from '../../shared/run'
import type { RunChange } from '../../shared/session'
import type { Settings } from '../../shared/settings'
import type { Basis } from '../../shared/activation-views'
import type { Setting } from '../../shared/steering-setting'
import type { PlacedStudy } from '../../shared/study'
import type { Texts, WritingRequest } from '../../shared/texts'
import type { LensRequest } from '../../shared/token-readings'
import { measureMachine } from '../engine/cost/self-test'
import type { Engine } from '../engine/pass'
import { directionsAt, projectActivations } from '../experiments/activations'
import { askQuestion } from '../experiments/ask-question'
import { runStages } from '../experiments/common/stage'
import { directionTokens } from '../experiments/direction-tokens'
import { layerByLayer } from '../experiments/layer-by-layer'
import { locate } from '../experiments/locate'
import { switchOffAdapter } from '../experiments/locate/adapter'
import { readAttention } from '../experiments/locate/attention'
import { inFloat32 } from '../experiments/precision'
import { complete } from '../experiments/serving/complete'
import { trySetting } from '../experiments/try-setting'
import { writeTexts } from '../experiments/write-texts'
import { readQuestions } from '../questions/read'
import { beginRun } from '../study/begin-run'
import { buildLock } from '../study/build-lock'
import { activationSlices, tensorFile, type ActivationRows, type TensorPart } from '../study/export-tensors'
import { preflight } from '../study/preflight'
import { previewLock } from '../study/preview-lock'
import { readPrompts } from '../study/read-prompts'
import type { Reopening } from '../study/reopen-study'
import type { RunModels, RunRequest } from '../study/run-models'
import { previewCombination } from '../study/sweep/preview'

/** What each piece of work is given. */
export interface WorkContext<Piece = never> {
  settings: Settings
  caller: Caller
  models: RunModels
  /** The places of the call's `parts` that have been aborted. It grows as the work goes on. */
  withdrawn: ReadonlySet<number>
  /** Loads ONNX Runtime on first use. */
  engine(): Promise<Engine>
  /** Sends a partial result to the parent. */
  send(piece: Piece): void
}

export const work = {
  runStudy: async (request: RunRequest, { models, engine, caller, send, settings }: WorkContext<RunChange>) =>
    models.run({ ...request, precision: settings.precision }, await engine(), caller, send),
  reopen: async ({ runId, ...run }: Reopening & { runId: string }, { models, engine, caller }: WorkContext) =>
    models.reopen(runId, run, await engine(), caller),
  holds: async (runId: string, { models }: WorkContext) => models.holds(runId),

  /** A run with no results, which is enough to open the study's models again. */
  async beginRun(placed: PlacedStudy, { engine, caller, settings }: WorkContext) {
    const { run, subject } = await beginRun(placed, undefined, await engine(), caller, settings.precision)
    return { run, imported: subject.imported ?? [] }
  },
  hasTwin: async (_: undefined, { models }: WorkContext) => models.current().subject.twin !== null,
  complete: (requests: CompletionRequest[], { models, caller, withdrawn, send }: WorkContext<CompletionEvent>) =>
    complete(models.current().subject, requests, { signal: caller.signal, withdrawn, send }),

  trySetting: ({ setting, sample }: { setting: Setting; sample: boolean }, { models, caller }: WorkContext) =>
    trySetting(models.current().subject, setting, { sample }, caller),
  askQuestion: (
    { question, setting }: { question: Pick<ChoiceQuestion, 'question' | 'options'>; setting?: Setting },
    { models, caller }: WorkContext,
  ) => askQuestion(models.current().subject, question, setting ?? null, caller),
  writeTexts: (request: WritingRequest, { models, caller, send }: WorkContext<Texts>) =>
    writeTexts(models.current().subject, request, caller, send),
  projectActivations: ({ layer, basis }: { layer: number; basis: Basis }, { models, caller }: WorkContext) =>
    projectActivations(models.current().subject, layer, basis, caller),
  directions: (layer: number, { models, caller }: WorkContext) => directionsAt(models.current().subject, layer, caller),

  locate: (_: undefined, { models, caller, send }: WorkContext<RunPatch>) =>
    runStages([locate], inFloat32(models.current().subject), caller, send),
  readAttention: ({ question, ...head }: Head & { question: number }, { models, caller }: WorkContext) =>
    readAttention(inFloat32(models.current().subject), head, question, caller),
  switchOffAdapter: (range: AdapterRange, { models, caller }: WorkContext) =>
    switchOffAdapter(inFloat32(models.current().subject), range, caller),
  directionTokens: (layer: number, { models, caller }: WorkContext) =>
    directionTokens(models.current().subject, layer, caller),
  layerByLayer: (asked: LensRequest, { models, caller }: WorkContext) =>
    layerByLayer(models.current().subject, asked, caller),

  async activations(request: { layer: number; cell: string }, { models, caller, send }: WorkContext<ActivationRows>) {
    for (const slice of await activationSlices(models.current(), request, caller)) send(slice)
  },
  async tensorFile(part: TensorPart, { models, caller, send }: WorkContext<Uint8Array>) {
    for (const chunk of await tensorFile(models.current(), part, caller)) send(chunk)
  },

  readPrompts: ({ run, question }: { run: Reopening; question: number }) => readPrompts(run, question),

  measureMachine: (_: undefined, { caller }: WorkContext) => measureMachine(caller),

  convertFigure: async (drawing: Drawing) => (await import('../pictures/convert')).convert(drawing),

  readQuestions: ({ source, folder }: { source: QuestionSource; folder: string }, { caller }: WorkContext) =>
    readQuestions(source, folder, caller),

  preflight: (draft: { study: unknown; folder: string }, { settings, caller }: WorkContext) =>
    preflight(draft, settings, caller),

  buildLock,
  previewLock,
  previewCombination,
}

export type WorkName = keyof typeof work
export type ArgumentOf<Name extends WorkName> = Parameters<(typeof work)[Name]>[0]
export type ResultOf<Name extends WorkName> = Awaited<ReturnType<(typeof work)[Name]>>
export type PieceOf<Name extends WorkName> =
  Parameters<(typeof work)[Name]> extends [unknown, WorkContext<infer Piece>] ? Piece : never
