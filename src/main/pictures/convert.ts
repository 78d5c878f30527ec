// Turns a figure's SVG into PDF or PNG, for the window and the command line alike. It is large: import it when needed.
import { UserError } from '../../shared/errors'
import type { Drawing, Picture } from '../../shared/exports'
import { typeset } from './fonts'
import { toPdf } from './pdf'
import { toPng } from './png'

const PIXELS_PER_INCH = 96
const POINTS_PER_INCH = 72
const TALLEST_PNG_INCHES = 100

export async function convert({ svg, title, format }: Drawing): Promise<Picture> {
  const size = /^<svg(?=[^>]* width="([\d.]+)")(?=[^>]* height="([\d.]+)")/.exec(svg)
  if (!size) throw new UserError(`"${title}" is not a figure of Lockbench's: its SVG has no size.`)
  const [width, height] = size.slice(1).map((pixels) => Number(pixels) / PIXELS_PER_INCH)
  if (format === 'png' && height > TALLEST_PNG_INCHES) {
    throw new UserError(`"${title}" is over ${TALLEST_PNG_INCHES} inches tall, too much for a PNG. Use PDF or SVG.`)
  }
  const page: [number, number] = [width * POINTS_PER_INCH, height * POINTS_PER_INCH]
  const set = await typeset(svg)
  return { bytes: await (format === 'pdf' ? toPdf(set, title, page) : toPng(set, width)), lacking: set.lacking }
}
