// A figure as a PNG that records its resolution, so that it is placed at the same size as the PDF.
// resvg's own encoder takes twice as long as its drawing, so Node's zlib compresses the pixels.
import { promisify } from 'node:util'
import { crc32, deflate } from 'node:zlib'
import { initWasm, Resvg } from '@resvg/resvg-wasm'
import wasm from '@resvg/resvg-wasm/index_bg.wasm?url&inline'
import { UserError } from '../../shared/errors'
import { inlined, type Typeset } from './fonts'

/** A figure that no page could hold is for the screen, where fewer pixels do. None has more than 30,000 rows. */
const RESOLUTIONS = [
  { tallestInches: 16, dpi: 300 },
  { tallestInches: 200, dpi: 150 },
]
const INCHES_PER_METRE = 1 / 0.0254
const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1')
/** Eight bits each of red, green, blue and alpha, with the standard compression and filters, and no interlacing. */
const RGBA = Buffer.from([8, 6, 0, 0, 0])
const IN_METRES = Buffer.from([1])

let loaded: Promise<void> | undefined

/** `size` is in inches. */
export async function toPng({ svg, fonts }: Typeset, title: string, size: [number, number]): Promise<Uint8Array> {
  const [inchesWide, inchesTall] = size
  const dpi = RESOLUTIONS.find(({ tallestInches }) => inchesTall <= tallestInches)?.dpi
  if (!dpi) {
    const { tallestInches } = RESOLUTIONS.at(-1)!
    throw new UserError(`"${title}" is over ${tallestInches} inches tall, too much for a PNG. Use PDF or SVG.`)
  }
  await (loaded ??= initWasm(inlined(wasm)))
  const renderer = new Resvg(svg, {
    fitTo: { mode: 'width', value: Math.round(inchesWide * dpi) },
    font: { fontBuffers: Object.values(fonts).map(({ bytes }) => bytes) },
    background: 'white',
  })
  const image = renderer.render()
  const { width, height, pixels } = image
  for (const held of [image, renderer]) held.free()

  const density = Math.round(dpi * INCHES_PER_METRE)
  const compressed = await promisify(deflate)(scanlines(pixels, height), { level: 3, chunkSize: 1 << 20 })
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', uint32(width), uint32(height), RGBA),
    chunk('pHYs', uint32(density), uint32(density), IN_METRES),
    chunk('IDAT', compressed),
    chunk('IEND'),
  ])
}

/** Each row after a zero, which says that it is not filtered. Flat colours compress well as they are. */
function scanlines(pixels: Uint8Array, height: number): Uint8Array {
  const length = pixels.length / height
  const lines = new Uint8Array(pixels.length + height)
  for (let y = 0; y < height; y++) lines.set(pixels.subarray(y * length, (y + 1) * length), y * (length + 1) + 1)
  return lines
}

function chunk(name: string, ...data: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(name), ...data])
  return Buffer.concat([uint32(body.length - name.length), body, uint32(crc32(body))])
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}
