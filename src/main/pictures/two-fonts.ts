// Lines that need two fonts, as spans that each have one font and a place of their own. A PDF does not fall back to
// another font by itself, and resvg drops a line whose fonts shape it into different numbers of glyphs.
import type { Font } from 'fontkit'
import { DOMParser } from 'linkedom'

/** The share of a line that lies before its `x`. */
const BEFORE: Record<string, number> = { start: 0, middle: 0.5, end: 1 }

/** `runs` matches, as its one group, the stretches of text that take the font `fallback`. */
export function inTwoFonts(svg: string, runs: RegExp, fonts: Record<'regular' | 'bold' | 'fallback', Font>): string {
  const document = new DOMParser().parseFromString(svg, 'image/svg+xml')
  for (const line of document.querySelectorAll('text, tspan') as Element[]) {
    const pieces = line.textContent
      .replace(/[ \t\r\n]+/g, ' ')
      .trim()
      .split(runs)
    if (line.children.length > 0 || pieces.length === 1) continue
    const inherited = (name: string): string => line.closest(`[${name}]`)?.getAttribute(name) ?? ''
    const own = /^(bold|[6-9]00)$/.test(inherited('font-weight')) ? fonts.bold : fonts.regular
    const spans = pieces.map((text, i) => {
      const font = i % 2 === 0 ? own : fonts.fallback
      return {
        text,
        font,
        width: (font.layout(text).advanceWidth / font.unitsPerEm) * parseFloat(inherited('font-size')),
      }
    })

    const before = BEFORE[inherited('text-anchor')] ?? 0
    let x = Number(inherited('x')) - before * spans.reduce((sum, { width }) => sum + width, 0)
    line.setAttribute('text-anchor', 'start')
    line.textContent = ''
    for (const { text, font, width } of spans.filter(({ text }) => text !== '')) {
      const span = line.appendChild(line.ownerDocument.createElement('tspan'))
      span.textContent = text
      span.setAttribute('x', x.toFixed(2))
      span.setAttribute('font-family', font.familyName!)
      x += width
    }
  }
  return document.documentElement.toString()
}
