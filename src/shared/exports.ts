// What the window's side of the exports and the workbench's side agree on. The first draws a figure as SVG, and the
// second turns that into PDF and PNG.
import { z } from 'zod'
import { EARLIER_RULES, hasEarlierRules, type Run } from './run'
import type { Projection } from './activation-views'
import { fittedSchema, type FittedName } from './steering-setting'
import type { Trial } from './trial'

export const drawingSchema = z.object({
  svg: z.string(),
  title: z.string(),
  format: z.enum(['pdf', 'png']),
})
export type Drawing = z.infer<typeof drawingSchema>

/** How a figure's SVG, PDF and PNG are laid out. */
export const figureLayoutSchema = z.object({
  /** A page's whole text, or one of its two columns. */
  width: z.enum(['text', 'column']),
  /** Whether the title and the caption are in the picture. */
  titles: z.boolean(),
})
export type FigureLayout = z.infer<typeof figureLayoutSchema>

export const USUAL_LAYOUT: FigureLayout = { width: 'text', titles: true }

const layerChoiceSchema = z.union([z.int().min(0), z.literal('all')])
export type LayerChoice = z.infer<typeof layerChoiceSchema>

/** The files that need a run's models. */
export const tensorRequestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('directions'), layer: layerChoiceSchema }),
  z.object({ kind: z.literal('control-vector'), layer: layerChoiceSchema, direction: fittedSchema }),
  z.object({ kind: z.literal('activations'), layer: layerChoiceSchema, cell: z.string() }),
  z.object({ kind: z.literal('probes') }),
])
export type TensorRequest = z.infer<typeof tensorRequestSchema>

export const NO_LAYER_0 = 'llama.cpp cannot add a control vector to layer 0. Choose a later layer.'

export interface Picture {
  bytes: Uint8Array
  /** The characters that the bundled fonts could not draw. */
  lacking: string[]
}

export type Convert = (drawing: Drawing) => Promise<Picture>

/** A run, with what a session adds to it. */
export interface Exported {
  run: Run
  /** The session's, which heads the report. */
  name?: string
  trials?: Trial[]
  notes?: string
  /** What of the run could not be read back from disk. */
  lost?: string[]
}

/** What a reader has to know before the run's findings. */
export function caveatsOf({ run, lost = [] }: Exported): string[] {
  const unfinished = lost.length > 0 ? 'This run is not whole.' : 'This run did not finish.'
  return [
    ...(run.finished ? [] : [`${unfinished} Only the steps that it has results for are shown.`]),
    ...lost,
    ...(hasEarlierRules(run) ? [EARLIER_RULES] : []),
  ]
}

export interface ExportedFile extends Picture {
  /** Relative to the export's folder. */
  path: string
}

/** What the command line takes from the window's side. */
export interface Illustrator {
  /** The report and the answers, then each of the report's figures in every format. */
  runFiles(exported: Exported, convert: Convert, layout: FigureLayout): AsyncIterable<ExportedFile>
  /** The one figure that needs the run's models. */
  projectionFiles(run: Run, projection: Projection, convert: Convert, layout: FigureLayout): AsyncIterable<ExportedFile>
}

export function lackingNotice(lacking: string[]): string {
  const some = [...new Set(lacking)].slice(0, 8).join(' ')
  return `The fonts of PDF and PNG figures cannot draw some characters (${some}). The SVG and the CSV have them.`
}

export function tensorFileName(request: TensorRequest): string {
  if (request.kind === 'probes') return 'probes.safetensors'
  const layers = request.layer === 'all' ? 'all-layers' : `layer-${request.layer}`
  if (request.kind === 'directions') return `directions-${layers}.safetensors`
  if (request.kind === 'control-vector') return `control-vector-${request.direction}-${layers}.gguf`
  return `activations-${request.cell.replace(/\W/g, '-')}-${layers}.npy`
}

/** The directions that a run's study can fit. */
export function fittedDirections({ study, cells }: Run): FittedName[] {
  if (study.prompt.password === null) return []
  return Object.keys(cells).some((key) => key.startsWith('twin/') && cells[key]) ? fittedSchema.options : ['unlock']
}

export function hasProbes({ probes }: Run): boolean {
  return probes.some(({ auroc }) => auroc !== null)
}
