// The layout of the figures that the window saves. It is kept in the home, for every session.
import { create } from 'zustand'
import { figureLayoutSchema, USUAL_LAYOUT, type FigureLayout } from '../../shared/exports'
import { workbench } from './workbench'

const KEY = 'figure-layout'

export const useFigureLayout = create<FigureLayout>(() => USUAL_LAYOUT)

let recalled: Promise<void> | undefined

/** Reads the stored layout the first time. */
export async function figureLayout(): Promise<FigureLayout> {
  await (recalled ??= workbench.call.getWindowState({ key: KEY }).then((stored) => {
    useFigureLayout.setState(figureLayoutSchema.catch(USUAL_LAYOUT).parse(stored))
  }, console.error))
  return useFigureLayout.getState()
}

export async function setFigureLayout(layout: FigureLayout): Promise<void> {
  useFigureLayout.setState(layout)
  await workbench.call.setWindowState({ key: KEY, value: layout })
}
