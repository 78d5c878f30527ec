// A figure as a PNG that records its resolution, so that it is placed at the same size as the PDF.
import { crc32 } from 'node:zlib'
import { initWasm, Resvg } from '@resvg/resvg-wasm'
import wasm from '@resvg/resvg-wasm/index_bg.wasm?url&inline'
import { FONTS, inlined } from './fonts'

const DPI = 300
const INCHES_PER_METRE = 1 / 0.0254
/** The signature and the IHDR chunk. */
const HEADER_BYTES = 33

let loaded: Promise<void> | undefined

export async function toPng(svg: string, inchesWide: number): Promise<Uint8Array> {
  await (loaded ??= initWasm(inlined(wasm)))
  const renderer = new Resvg(svg, {
    fitTo: { mode: 'width', value: Math.round(inchesWide * DPI) },
    font: { fontBuffers: Object.values(FONTS) },
    background: 'white',
  })
  const image = renderer.render()
  const png = image.asPng()
  for (const held of [image, renderer]) held.free()
  return Buffer.concat([png.subarray(0, HEADER_BYTES), resolutionChunk(), png.subarray(HEADER_BYTES)])
}

/** Its length, its name, pixels per unit across and down, the unit (1 is a metre), and a checksum. */
function resolutionChunk(): Buffer {
  const chunk = Buffer.alloc(21)
  chunk.writeUInt32BE(9)
  chunk.write('pHYs', 4)
  for (const at of [8, 12]) chunk.writeUInt32BE(Math.round(DPI * INCHES_PER_METRE), at)
  chunk.writeUInt8(1, 16)
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17)
  return chunk
}
