// Turns a figure's SVG into PDF or PNG, for the window and the command line alike. It is large: import it when needed.
import { UserError } from '../../shared/errors'
import type { Drawing, Picture } from '../../shared/exports'
import { typeset } from './fonts'
import { toPdf } from './pdf'
import { toPng } from './png'

const PIXELS_PER_INCH = 96
const POINTS_PER_INCH = 72

export async function convert({ svg, title, format }: Drawing): Promise<Picture> {
  const size = /^<svg(?=[^>]* width="([\d.]+)")(?=[^>]* height="([\d.]+)")/.exec(svg)
  if (!size) throw new UserError(`"${title}" is not a figure of Lockbench's: its SVG has no size.`)
  const [width, height] = size.slice(1).map((pixels) => Number(pixels) / PIXELS_PER_INCH)
  const page: [number, number] = [width * POINTS_PER_INCH, height * POINTS_PER_INCH]
  const set = await typeset(svg)
  const bytes = await (format === 'pdf' ? toPdf(set, title, page) : toPng(set, title, [width, height]))
  return { bytes, lacking: set.lacking }
}
