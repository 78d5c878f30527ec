// A figure as a PDF of one page that is just its size: vectors, and real text in an embedded font.
import { buffer } from 'node:stream/consumers'
import PDFDocument from 'pdfkit'
import drawSvg from 'svg-to-pdfkit'
import { FONTS } from './fonts'

/** `size` is in points. */
export function toPdf(svg: string, title: string, size: [number, number]): Promise<Uint8Array> {
  // The empty name leaves out the default font, whose metrics pdfkit would look for beside its own source.
  const document = new PDFDocument({ size, font: '', pdfVersion: '1.4', info: { Title: title, Creator: 'Lockbench' } })
  for (const [name, bytes] of Object.entries(FONTS)) document.registerFont(name, bytes)
  drawSvg(document, svg, 0, 0, { fontCallback: (_family, bold) => (bold ? 'bold' : 'regular') })
  document.end()
  return buffer(document)
}
