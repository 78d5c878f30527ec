// Saving and copying what the window shows. The code that draws files is loaded when it is first needed.
import { lackingNotice, tensorFileName } from '../../shared/exports'
import type { Convert, Exported, FigureLayout, Picture, TensorRequest } from '../../shared/exports'
import type { Format } from '../exports/figure-file'
import type { FigureSpec } from '../figures/spec'
import { figureLayout } from './figure-layout'
import { dismiss, notify, type Notice } from './notices'
import { once } from './once'
import { currentSession } from './sessions'
import { currentRecord, type OwnRun } from './shown'
import { workbench } from './workbench'

export const convert: Convert = (drawing) => workbench.call.convertFigure(drawing)

export function bytesOf({ bytes, lacking }: Picture): Uint8Array<ArrayBuffer> {
  if (lacking.length > 0) notify({ kind: 'error', text: lackingNotice(lacking) })
  return new Uint8Array(bytes)
}

async function figureBytes(spec: FigureSpec, format: Format): Promise<Uint8Array<ArrayBuffer>> {
  const { draw, figureFile } = await import('../exports/figure-file')
  return bytesOf(await figureFile(await draw(spec, await figureLayout()), format, convert))
}

export async function figureSvg(spec: FigureSpec, layout: FigureLayout): Promise<string> {
  return (await import('../exports/svg')).svgOf(spec, layout)
}

export function announced<T>(text: string, work: () => Promise<T>): Promise<T> {
  const notice: Notice = { kind: 'info', text }
  notify(notice)
  return work().finally(() => dismiss(notice))
}

export async function saveFigure(spec: FigureSpec, format: Format): Promise<void> {
  await workbench.save(`${spec.id}.${format}`, { kind: 'bytes', bytes: await figureBytes(spec, format) })
}

export async function copyFigure(spec: FigureSpec): Promise<void> {
  // The clipboard takes the picture as a promise, because a browser lets it be written only straight after a click.
  const picture = figureBytes(spec, 'png').then((bytes) => new Blob([bytes], { type: 'image/png' }))
  await Promise.all([picture, navigator.clipboard.write([new ClipboardItem({ 'image/png': picture })])])
  notify({ kind: 'info', text: 'The figure is on the clipboard.' })
}

export async function exportRun(): Promise<void> {
  const session = currentSession()
  const record = currentRecord()
  if (!session || !record?.run) return
  await workbench.save(`${session.name}.json`, { kind: 'run', sessionId: session.id, runId: record.id })
}

async function saveDrawn(extension: string, make: (exported: Exported) => Promise<Uint8Array>): Promise<void> {
  const session = currentSession()
  const record = currentRecord()
  if (!session || !record?.run) return
  const { run, trials, lost } = record
  const bytes = await announced('Drawing the figures…', () =>
    make({ run, trials, lost, name: session.name, notes: session.notes }),
  )
  await workbench.save(`${session.name}.${extension}`, { kind: 'bytes', bytes })
}

export function exportReport(): Promise<void> {
  return saveDrawn('html', async (exported) => (await import('../exports/run-files')).reportFile(exported))
}

export async function exportAnswers(): Promise<void> {
  const session = currentSession()
  const record = currentRecord()
  if (!session || !record?.run) return
  const { answersFile } = await import('../exports/answers')
  const bytes = await answersFile({ run: record.run, trials: record.trials })
  await workbench.save(`${session.name} answers.csv`, { kind: 'bytes', bytes })
}

export function exportTensors(ids: OwnRun['ids'], request: TensorRequest): void {
  const name = tensorFileName(request)
  once(`${ids.runId} ${name}`, () =>
    announced(`Exporting ${name}…`, () => workbench.save(name, { ...ids, ...request })),
  )
}

export function exportFigures(): Promise<void> {
  return saveDrawn('zip', async (exported) => {
    const [{ runFiles }, { archiveOf }] = await Promise.all([
      import('../exports/run-files'),
      import('../exports/archive'),
    ])
    return bytesOf(await archiveOf(runFiles(exported, convert, await figureLayout())))
  })
}
