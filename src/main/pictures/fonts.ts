// The font of PDF and PNG figures: Arimo, under the SIL Open Font License. It has Arial's widths, so they match the SVG.
import regular from '@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf?inline'
import bold from '@expo-google-fonts/arimo/700Bold/Arimo_700Bold.ttf?inline'
import { create, type Font } from 'fontkit'

/** The bytes of a file that the build has inlined. */
export function inlined(dataUrl: string): Buffer {
  return Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64')
}

export const FONTS = { regular: inlined(regular), bold: inlined(bold) }

const face = create(FONTS.regular) as Font

export function lackingIn(text: string): string[] {
  return [...new Set(text)].filter((one) => /\S/.test(one) && !face.hasGlyphForCodePoint(one.codePointAt(0)!))
}
