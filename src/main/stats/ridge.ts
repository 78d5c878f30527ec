// Ridge regression, factorised once in the smaller of rows and features, for any number of targets.
import { regularisedInverse } from './inverse'
import { type Matrix, rowOf, zeros } from './matrix'
import { products, transpose } from './products'
import type { Steps } from './steps'
import { mean } from './summaries'

/** One array of features per row. */
export type Rows = Float32Array[]

/** Both take [targets, training rows], and leave the intercept out. */
export interface Ridge {
  /** [targets, training rows] */
  fitted(targets: Matrix): Steps<Matrix>
  /** [targets, test rows] */
  predict(targets: Matrix): Steps<Matrix>
}

/** Centres (and, if asked, standardises) the features on the training rows alone, and factorises. */
export function* factorise(train: Rows, test: Rows, penalty: number, standardise: boolean): Steps<Ridge> {
  const { centre, scale } = moments(train)
  if (!standardise) scale.fill(1)
  yield
  const x = normalised(train, centre, scale)
  const xTest = normalised(test, centre, scale)
  yield
  return yield* (x.rows <= x.columns ? inRows : inFeatures)(x, xTest, penalty)
}

function* inRows(x: Matrix, xTest: Matrix, penalty: number): Steps<Ridge> {
  const inverse = yield* regularisedInverse(yield* products(x, x), penalty)
  return {
    *fitted(targets) {
      const out = yield* products(targets, inverse)
      for (let i = 0; i < out.data.length; i++) out.data[i] = targets.data[i] - penalty * out.data[i]
      return out
    },
    *predict(targets) {
      const duals = yield* products(targets, inverse)
      const viaWeights = targets.rows * (x.rows + xTest.rows) < x.rows * xTest.rows
      if (viaWeights) return yield* products(yield* products(duals, yield* transpose(x)), xTest)
      return yield* products(duals, yield* products(xTest, x))
    },
  }
}

function* inFeatures(x: Matrix, xTest: Matrix, penalty: number): Steps<Ridge> {
  const turned = yield* transpose(x)
  const inverse = yield* regularisedInverse(yield* products(turned, turned), penalty)
  function* applyTo(rows: Matrix, targets: Matrix): Steps<Matrix> {
    return yield* products(yield* products(yield* products(targets, turned), inverse), rows)
  }
  return { fitted: (targets) => applyTo(x, targets), predict: (targets) => applyTo(xTest, targets) }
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
export type Classifier = (train: Rows, labels: Matrix, test: Rows) => Steps<Matrix>

/** scikit-learn's `StandardScaler` followed by `Ridge(alpha = the number of features)`. */
export const ridgeClassifier: Classifier = function* (train, labels, test) {
  const ridge = yield* factorise(train, test, train[0].length, true)
  const scores = yield* ridge.predict(labels)
  for (let i = 0; i < labels.rows; i++) {
    const intercept = mean(rowOf(labels, i))
    for (let j = 0; j < scores.columns; j++) scores.data[i * scores.columns + j] += intercept
  }
  return scores
}
