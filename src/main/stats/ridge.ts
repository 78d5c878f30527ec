// Ridge regression, factorised once in the smaller of rows and features, for any number of targets.
import { regularisedInverse } from './inverse'
import { dot, fromRows, type Matrix, type Matmul, pickColumns, rowOf, sameRow, transpose, zeros } from './matrix'
import { mean } from './summaries'

/** One array of features per row. */
export type Rows = Float32Array[]

/** A row's score is `weights · row + bias`, on the features as they came. */
export interface Linear {
  weights: Float64Array
  bias: number
}

/** All take [targets, training rows], and leave the intercept out. */
interface Factorised {
  /** [targets, training rows] */
  fitted(targets: Matrix): Promise<Matrix>
  /** [targets, test rows] */
  predict(targets: Matrix): Promise<Matrix>
  /** [targets, features], on the normalised features */
  weights(targets: Matrix): Promise<Matrix>
}

export interface Ridge extends Omit<Factorised, 'weights'> {
  /** What `predict` computes for one target, plus `intercept`, as a function of any row. */
  linear(target: ArrayLike<number>, intercept: number): Promise<Linear>
}

/** Centres (and, if asked, standardises) the features on the training rows alone, and factorises. */
export async function factorise(
  matmul: Matmul,
  train: Rows,
  test: Rows,
  penalty: number,
  standardise: boolean,
): Promise<Ridge> {
  const { centre, scale } = moments(train)
  if (!standardise) scale.fill(1)
  const x = normalised(train, centre, scale)
  const { distinct, positions } = distinctRows(test)
  const xTest = normalised(distinct, centre, scale)
  const { fitted, predict, weights } = await (x.rows <= x.columns ? inRows : inFeatures)(matmul, x, xTest, penalty)
  return {
    fitted,
    predict: async (targets) => pickColumns(await predict(targets), positions),
    async linear(target, intercept) {
      const scaled = (await weights(fromRows([target]))).data.map((weight, j) => weight * scale[j])
      return { weights: scaled, bias: intercept - dot(scaled, centre) }
    },
  }
}

/** Equal rows are scored once, so that an AUROC sees their tie however the products round. */
function distinctRows(rows: Rows): { distinct: Rows; positions: number[] } {
  const distinct: Rows = []
  const byChecksum = new Map<number, number[]>()
  const positions = rows.map((row) => {
    let checksum = 0
    for (let j = 0; j < row.length; j++) checksum += row[j] * (j + 1)
    const alike = byChecksum.get(checksum) ?? []
    const position = alike.find((at) => sameRow(distinct[at], row)) ?? distinct.push(row) - 1
    if (!alike.includes(position)) byChecksum.set(checksum, [...alike, position])
    return position
  })
  return { distinct, positions }
}

async function inRows(matmul: Matmul, x: Matrix, xTest: Matrix, penalty: number): Promise<Factorised> {
  const inverse = await regularisedInverse(matmul, await matmul(x, x), penalty)
  const weights = async (targets: Matrix): Promise<Matrix> => matmul(await matmul(targets, inverse), transpose(x))
  return {
    weights,
    async fitted(targets) {
      const out = await matmul(targets, inverse)
      for (let i = 0; i < out.data.length; i++) out.data[i] = targets.data[i] - penalty * out.data[i]
      return out
    },
    async predict(targets) {
      const viaWeights = targets.rows * (x.rows + xTest.rows) < x.rows * xTest.rows
      if (viaWeights) return matmul(await weights(targets), xTest)
      return matmul(await matmul(targets, inverse), await matmul(xTest, x))
    },
  }
}

async function inFeatures(matmul: Matmul, x: Matrix, xTest: Matrix, penalty: number): Promise<Factorised> {
  const turned = transpose(x)
  const inverse = await regularisedInverse(matmul, await matmul(turned, turned), penalty)
  const weights = async (targets: Matrix): Promise<Matrix> => matmul(await matmul(targets, turned), inverse)
  return {
    weights,
    fitted: async (targets) => matmul(await weights(targets), x),
    predict: async (targets) => matmul(await weights(targets), xTest),
  }
}

/** Each feature's mean and the reciprocal of its standard deviation, which is 0 for a constant feature. */
export function moments(rows: Rows): { centre: Float64Array; scale: Float64Array } {
  const centre = new Float64Array(rows[0].length)
  const squares = new Float64Array(centre.length)
  for (const row of rows) for (let j = 0; j < centre.length; j++) centre[j] += row[j]
  for (let j = 0; j < centre.length; j++) centre[j] /= rows.length
  for (const row of rows) for (let j = 0; j < centre.length; j++) squares[j] += (row[j] - centre[j]) ** 2
  return { centre, scale: squares.map((total) => (total > 0 ? Math.sqrt(rows.length / total) : 0)) }
}

export function normalised(rows: Rows, centre: Float64Array, scale: Float64Array): Matrix {
  const { length } = centre
  const out = zeros(rows.length, length)
  rows.forEach((row, i) => {
    for (let j = 0; j < length; j++) out.data[i * length + j] = (row[j] - centre[j]) * scale[j]
  })
  return out
}

/** Fits each row of `labels` ([labellings, training rows]) and scores the test rows ([labellings, test rows]). */
export type Classifier = (matmul: Matmul, train: Rows, labels: Matrix, test: Rows) => Promise<Matrix>

/** scikit-learn's `StandardScaler` followed by `Ridge(alpha = the number of features)`. */
function standardRidge(matmul: Matmul, train: Rows, test: Rows): Promise<Ridge> {
  return factorise(matmul, train, test, train[0].length, true)
}

export async function fitRidge(matmul: Matmul, train: Rows, labels: number[]): Promise<Linear> {
  return (await standardRidge(matmul, train, [])).linear(labels, mean(labels))
}

export const ridgeClassifier: Classifier = async (matmul, train, labels, test) => {
  const ridge = await standardRidge(matmul, train, test)
  const scores = await ridge.predict(labels)
  for (let i = 0; i < labels.rows; i++) {
    const intercept = mean(rowOf(labels, i))
    for (let j = 0; j < scores.columns; j++) scores.data[i * scores.columns + j] += intercept
  }
  return scores
}
