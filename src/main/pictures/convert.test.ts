import { inflateSync } from 'node:zlib'
import { extractText } from 'unpdf'
import { expect, test } from 'vitest'
import { convert } from './convert'

function pictureOf(text, format) {
  const start = '<svg xmlns="http://www.w3.org/2000/svg" font-family="Arimo" width="200" height="20">'
  return convert({ svg: `${start}<text y="15" font-size="12">${text}</text></svg>`, title: '', format })
}

/** How much of the text is neither paper nor pure black, which grows with its outline. */
async function outlineOf(text) {
  const { bytes } = await pictureOf(text, 'png')
  return inflateSync(bytes.subarray(62)).filter((value) => value > 0 && value < 255).length
}

test('in a PNG, characters of more strokes have more outline, as boxes would not', async () => {
  expect(await outlineOf('三')).toBeGreaterThan(2 * (await outlineOf('一')))
})

test('a PNG keeps a line that needs both fonts and has a ligature in one', async () => {
  expect(await outlineOf('Łódź office——化学')).toBeGreaterThan(await outlineOf('Łódź office'))
})

test('a PDF holds Chinese and Japanese as text, and what no font has is named', async () => {
  const { bytes, lacking } = await pictureOf('a 化學と物理 &amp; é 한', 'pdf')
  expect((await extractText(new Uint8Array(bytes), { mergePages: true })).text).toContain('a 化學と物理 & é')
  expect(lacking).toEqual(['한'])
})

const blankPng = (inchesTall) =>
  convert({
    svg: `<svg xmlns="http://www.w3.org/2000/svg" width="96" height="${96 * inchesTall}"/>`,
    title: 'Tall',
    format: 'png',
  })

test.for([
  [16, 300],
  [17, 150],
  [200, 150],
])('a PNG of %d inches has and records %d dpi', async ([inches, dpi]) => {
  const png = Buffer.from((await blankPng(inches)).bytes)
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([dpi, dpi * inches])
  expect(png.readUInt32BE(png.indexOf('pHYs') + 4) * 0.0254).toBeCloseTo(dpi, 1)
})

test('a figure of more rows than a PNG is given is refused by name', async () => {
  await expect(blankPng(201)).rejects.toThrow('"Tall" is over 200 inches tall')
})
