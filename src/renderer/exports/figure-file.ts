// One figure as a file of any format.
import type { Convert, FigureLayout, Picture } from '../../shared/exports'
import type { FigureSpec } from '../figures/spec'
import { csvOf } from './csv'
import { svgOf } from './svg'

export type Format = 'svg' | 'pdf' | 'png' | 'csv'

export interface Drawn {
  spec: FigureSpec
  svg: string
}

export async function draw(spec: FigureSpec, layout?: FigureLayout): Promise<Drawn> {
  return { spec, svg: await svgOf(spec, layout) }
}

export function textFile(text: string): Picture {
  return { bytes: new TextEncoder().encode(text), lacking: [] }
}

export async function figureFile({ spec, svg }: Drawn, format: Format, convert: Convert): Promise<Picture> {
  if (format === 'pdf' || format === 'png') return convert({ svg, title: spec.title, format })
  return textFile(format === 'svg' ? svg : csvOf(spec))
}
