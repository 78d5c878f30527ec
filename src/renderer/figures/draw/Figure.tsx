// Draws any spec as one <svg> that holds its title, axes and legend, with every colour as an attribute.
// recharts draws from effects, so a figure needs a DOM to be mounted in: it cannot be rendered to a string.
import type { ReactNode } from 'react'
import type { FigureSpec } from '../spec'
import { Arrows } from './Arrows'
import { Bars } from './Bars'
import { EffectMap } from './EffectMap'
import { Heat } from './Heat'
import { layOut, type DrawProps } from './layout'
import { Lines } from './Lines'
import { Scatter } from './Scatter'
import { Seeds } from './Seeds'
import { Tokens } from './Tokens'

export interface FigureProps extends Omit<DrawProps<FigureSpec>, 'layout'> {
  width: number
  /** A figure with many rows or a long legend grows past it. */
  height?: number
  /** False leaves out the title and the caption. */
  titles?: boolean
}

export function Figure({ spec, width, height, titles = true, ...rest }: FigureProps): ReactNode {
  const shared = { layout: layOut(titles ? spec : { ...spec, title: '', caption: '' }, width, height), ...rest }
  switch (spec.kind) {
    case 'lines':
      return <Lines spec={spec} {...shared} />
    case 'scatter':
      return <Scatter spec={spec} {...shared} />
    case 'columns':
    case 'rows':
      return <Bars spec={spec} {...shared} />
    case 'heat':
      return <Heat spec={spec} {...shared} />
    case 'map':
      return <EffectMap spec={spec} {...shared} />
    case 'tokens':
      return <Tokens spec={spec} {...shared} />
    case 'seeds':
      return <Seeds spec={spec} {...shared} />
    case 'arrows':
      return <Arrows spec={spec} {...shared} />
  }
}
