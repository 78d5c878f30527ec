// Dense float64 matrices.

export interface Matrix {
  rows: number
  columns: number
  /** Row after row. */
  data: Float64Array
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns) }
}

export function fromRows(rows: ArrayLike<number>[]): Matrix {
  const matrix = zeros(rows.length, rows[0].length)
  rows.forEach((row, i) => matrix.data.set(row, i * matrix.columns))
  return matrix
}

/** A view, not a copy. */
export function rowOf({ data, columns }: Matrix, row: number): Float64Array {
  return data.subarray(row * columns, (row + 1) * columns)
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0
  for (let i = 0; i < a.length; i++) total += a[i] * b[i]
  return total
}
