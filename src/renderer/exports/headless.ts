// The entry of out/main/figures.js, through which the command line draws the window's figures under plain Node.
import './stand-in-page'
import type { ComparisonFiles } from '../../shared/comparison'
import type { Illustrator } from '../../shared/exports'

export const illustrator: Illustrator = await import('./run-files')

export const comparisonFiles: ComparisonFiles = (await import('./comparison/files')).comparisonFiles
