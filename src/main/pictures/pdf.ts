// A figure as a PDF of one page that is just its size: vectors, and real text in an embedded font.
import { buffer } from 'node:stream/consumers'
import PDFDocument from 'pdfkit'
import drawSvg from 'svg-to-pdfkit'
import type { Typeset } from './fonts'

/** `size` is in points. */
export function toPdf({ svg, fonts }: Typeset, title: string, size: [number, number]): Promise<Uint8Array> {
  // The empty name leaves out the default font, whose metrics pdfkit would look for beside its own source.
  const document = new PDFDocument({ size, font: '', pdfVersion: '1.4', info: { Title: title, Creator: 'Lockbench' } })
  // pdfkit takes a parsed font too, which its types do not say.
  for (const [name, { font }] of Object.entries(fonts)) document.registerFont(name, font as never)
  drawSvg(document, svg, 0, 0, {
    fontCallback: (family, bold) =>
      family === fonts.fallback?.font.familyName ? 'fallback' : bold ? 'bold' : 'regular',
  })
  document.end()
  return buffer(document)
}
