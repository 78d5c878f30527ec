// The entry of out/main/figures.js, through which the command line draws the window's figures under plain Node.
import './stand-in-page'
import type { RunFiles } from '../../shared/exports'

export const runFiles: RunFiles = (await import('./run-files')).runFiles
