// The fonts of PDF and PNG figures, both under the SIL Open Font License. Arimo has Arial's widths, so they match the
// SVG. Noto Sans SC has Chinese and Japanese, and is loaded only for a figure that needs it.
import regular from '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?inline'
import bold from '@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf?inline'
import { create, type Font } from 'fontkit'

export interface Typeface {
  bytes: Buffer
  /** Parsed once for all figures, since reading its kerning takes longer than drawing one. */
  font: Font
}

/** A figure's SVG, with the fonts that draw it. */
export interface Typeset {
  svg: string
  fonts: { regular: Typeface; bold: Typeface; fallback?: Typeface }
  /** The characters that none of them has. */
  lacking: string[]
}

/** The bytes of a file that the build has inlined. */
export function inlined(dataUrl: string): Buffer {
  return Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64')
}

function typefaceOf(dataUrl: string): Typeface {
  const bytes = inlined(dataUrl)
  return { bytes, font: create(bytes) as Font }
}

const ARIMO = { regular: typefaceOf(regular), bold: typefaceOf(bold) }
let noto: Promise<Typeface> | undefined

function has({ font }: Typeface, character: string): boolean {
  return font.hasGlyphForCodePoint(character.codePointAt(0)!)
}

export async function typeset(svg: string): Promise<Typeset> {
  const characters = [...new Set(svg.match(/<text[ >].*?<\/text>/gs)?.join(''))]
  const foreign = characters.filter((one) => /\S/.test(one) && !has(ARIMO.regular, one))
  if (foreign.length === 0) return { svg, fonts: ARIMO, lacking: [] }

  const fallback = await (noto ??=
    import('@expo-google-fonts/noto-sans-sc/400Regular/NotoSansSC_400Regular.ttf?inline').then((file) =>
      typefaceOf(file.default),
    ))
  const { inTwoFonts } = await import('./two-fonts')
  const runs = new RegExp(`([${foreign.filter((one) => has(fallback, one)).join('')}]+)`, 'u')
  return {
    svg: inTwoFonts(svg, runs, { regular: ARIMO.regular.font, bold: ARIMO.bold.font, fallback: fallback.font }),
    fonts: { ...ARIMO, fallback },
    lacking: foreign.filter((one) => !has(fallback, one)),
  }
}
