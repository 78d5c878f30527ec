// The window's figure code is a bundle of its own, which lies beside the command line's.
import type { ComparisonFiles } from '../../../shared/comparison'
import type { Illustrator } from '../../../shared/exports'

export function loadFigures(): Promise<{ illustrator: Illustrator; comparisonFiles: ComparisonFiles }> {
  return import(new URL(/* @vite-ignore */ 'figures.js', import.meta.url).href)
}
