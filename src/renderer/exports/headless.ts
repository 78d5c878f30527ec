// The entry of out/main/figures.js, through which the command line draws the window's figures under plain Node.
import './stand-in-page'
import type { Illustrator } from '../../shared/exports'

export const illustrator: Illustrator = await import('./run-files')
