// Matrix products, and the transposing that they call for.
import { type Matrix, zeros } from './matrix'
import type { Steps } from './steps'

/** With fewer multiplications, a product is done here sooner than it could be handed over. */
const LARGE = 1 << 19

export function* transpose({ rows, columns, data }: Matrix): Steps<Matrix> {
  const turned = zeros(columns, rows)
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) turned.data[j * rows + i] = data[i * columns + j]
    if (i % 256 === 255) yield
  }
  return turned
}

/** a · bᵀ: [m, k] and [n, k] give [m, n]. A large one is first offered to the caller. */
export function* products(a: Matrix, b: Matrix): Steps<Matrix> {
  const answer = a.rows * b.rows * a.columns >= LARGE && (yield { a, b })
  if (answer) return answer
  const out = zeros(a.rows, b.rows)
  for (let i = 0; i < a.rows;) {
    const height = a.rows - i >= 2 ? 4 : 1
    const width = a === b ? Math.min(i + height, b.rows) : b.rows
    for (let j = 0; j < width; j += 4) (height === 4 ? fourByFour : oneByFour)(a, i, b, j, out)
    i += height
  }
  if (a === b) mirror(out)
  return out
}

// The two tiles below keep their sums in registers and add in the same order, so equal rows get equal results.
// Past the edge of a matrix they repeat its last row, which writes the same value twice.

function fourByFour(a: Matrix, i: number, b: Matrix, j: number, out: Matrix): void {
  const [x, y, length] = [a.data, b.data, a.columns]
  const [i1, i2, i3] = [Math.min(i + 1, a.rows - 1), Math.min(i + 2, a.rows - 1), Math.min(i + 3, a.rows - 1)]
  const [j1, j2, j3] = [Math.min(j + 1, b.rows - 1), Math.min(j + 2, b.rows - 1), Math.min(j + 3, b.rows - 1)]
  const [a0, a1, a2, a3] = [i * length, i1 * length, i2 * length, i3 * length]
  const [b0, b1, b2, b3] = [j * length, j1 * length, j2 * length, j3 * length]
  // prettier-ignore
  let s00 = 0, s01 = 0, s02 = 0, s03 = 0, s10 = 0, s11 = 0, s12 = 0, s13 = 0,
      s20 = 0, s21 = 0, s22 = 0, s23 = 0, s30 = 0, s31 = 0, s32 = 0, s33 = 0
  // prettier-ignore
  for (let k = 0; k < length; k++) {
    const y0 = y[b0 + k], y1 = y[b1 + k], y2 = y[b2 + k], y3 = y[b3 + k]
    const x0 = x[a0 + k], x1 = x[a1 + k], x2 = x[a2 + k], x3 = x[a3 + k]
    s00 += x0 * y0; s01 += x0 * y1; s02 += x0 * y2; s03 += x0 * y3
    s10 += x1 * y0; s11 += x1 * y1; s12 += x1 * y2; s13 += x1 * y3
    s20 += x2 * y0; s21 += x2 * y1; s22 += x2 * y2; s23 += x2 * y3
    s30 += x3 * y0; s31 += x3 * y1; s32 += x3 * y2; s33 += x3 * y3
  }
  storeFour(out, i, j, s00, s01, s02, s03)
  storeFour(out, i1, j, s10, s11, s12, s13)
  storeFour(out, i2, j, s20, s21, s22, s23)
  storeFour(out, i3, j, s30, s31, s32, s33)
}

function oneByFour(a: Matrix, i: number, b: Matrix, j: number, out: Matrix): void {
  const [x, y, length, last] = [a.data, b.data, a.columns, b.rows - 1]
  const [a0, b0, b1] = [i * length, j * length, Math.min(j + 1, last) * length]
  const [b2, b3] = [Math.min(j + 2, last) * length, Math.min(j + 3, last) * length]
  let [s0, s1, s2, s3] = [0, 0, 0, 0]
  for (let k = 0; k < length; k++) {
    const x0 = x[a0 + k]
    s0 += x0 * y[b0 + k]
    s1 += x0 * y[b1 + k]
    s2 += x0 * y[b2 + k]
    s3 += x0 * y[b3 + k]
  }
  storeFour(out, i, j, s0, s1, s2, s3)
}

function storeFour(
  { data, columns }: Matrix,
  i: number,
  j: number,
  s0: number,
  s1: number,
  s2: number,
  s3: number,
): void {
  const at = i * columns + j
  data[at] = s0
  if (j + 1 < columns) data[at + 1] = s1
  if (j + 2 < columns) data[at + 2] = s2
  if (j + 3 < columns) data[at + 3] = s3
}

function mirror({ rows, data }: Matrix): void {
  for (let i = 0; i < rows; i++) for (let j = 0; j < i; j++) data[j * rows + i] = data[i * rows + j]
}
