// L2 logistic regression as scikit-learn defines it (C = 1, intercept unpenalised), solved to convergence.
//
// The weights are Xᵀα, and are not formed while fitting. Conjugate gradients run on α, preconditioned by the Hessian that the loss
// would have if every row had the same curvature. That is a ridge problem, so one factorisation serves all labellings,
// and a step for all of them is one matrix product.
import { dot, fromRows, type Matmul, type Matrix, rowOf } from './matrix'
import { type Classifier, factorise, type Linear, moments, type Ridge, type Rows } from './ridge'
import { range, sum } from './summaries'

/** On the squared, preconditioned gradient, relative to the errors that are left. */
const TOLERANCE = 1e-12
const MAX_STEPS = 20_000
/**
 * With few features, or repeated rows, some α give no weights at all. Unseen by the objective, they would grow at each
 * step until they swamped the rest. Each row gets a feature of its own, too faint to matter, that makes them seen.
 */
const JITTER = 1e-9

/** A point or a direction: α, the margins X·Xᵀ·α that it gives the training rows, and the intercept. */
interface Point {
  duals: Float64Array
  margins: Float64Array
  intercept: number
}

interface Fit {
  labels: Float64Array
  at: Point
  direction: Point
  /** Predicted probability minus label, for each row. */
  errors: Float64Array
  /** The last gradient, preconditioned: its margins and intercept, and its product with the gradient itself. */
  last: { margins: Float64Array; intercept: number; size: number } | null
}

interface Solved {
  ridge: Ridge
  /** For each labelling, the targets for which ridge regression has the same weights. */
  targets: Float64Array[]
  intercepts: number[]
}

export const logisticClassifier: Classifier = async (matmul, train, labels, test) => {
  const { ridge, targets, intercepts } = await solve(matmul, train, labels, test)
  const scores = await ridge.predict(fromRows(targets))
  intercepts.forEach((intercept, i) => rowOf(scores, i).forEach((score, j, row) => (row[j] = score + intercept)))
  return scores
}

export async function fitLogistic(matmul: Matmul, train: Rows, labels: number[]): Promise<Linear> {
  const { ridge, targets, intercepts } = await solve(matmul, train, fromRows([labels]), [])
  return ridge.linear(targets[0], intercepts[0])
}

async function solve(matmul: Matmul, train: Rows, labels: Matrix, test: Rows): Promise<Solved> {
  // The reciprocal of the curvature that is assumed. Large features fit closely, where the loss is flat. It changes the
  // speed, and not the solution.
  const penalty = 8 + sum(moments(train).scale.map((scale) => (scale > 0 ? scale ** -2 : 0))) / 100
  const ridge = await factorise(matmul, train, test, penalty, false)
  const fits = range(labels.rows).map((i) => start(rowOf(labels, i)))
  for (let open = fits, step = 0; open.length > 0; step++) {
    if (step === MAX_STEPS) throw new Error('A logistic probe did not converge.')
    const gradients = fromRows(open.map(({ at, errors }) => plus(at.duals, 1, errors)))
    const smoothed = await ridge.fitted(gradients)
    for (let i = 0; i < smoothed.data.length; i++) smoothed.data[i] += JITTER * gradients.data[i]
    open = open.filter((fit, i) => descend(fit, rowOf(gradients, i), rowOf(smoothed, i), penalty))
  }
  const targets = fits.map(({ at }) => plus(at.margins, penalty, at.duals))
  return { ridge, targets, intercepts: fits.map(({ at }) => at.intercept) }
}

function start(labels: Float64Array): Fit {
  const origin = (): Point => ({ duals: labels.map(() => 0), margins: labels.map(() => 0), intercept: 0 })
  return { labels, at: origin(), direction: origin(), errors: labels.map((label) => 0.5 - label), last: null }
}

/** One Polak–Ribière step. Returns false once there is nothing left to gain. */
function descend(fit: Fit, gradient: Float64Array, smoothed: Float64Array, penalty: number): boolean {
  const { at, direction, last } = fit
  const interceptGradient = sum(fit.errors)
  const intercept = (penalty * interceptGradient) / gradient.length
  const size = penalty * dot(gradient, smoothed) + interceptGradient * intercept
  if (size < TOLERANCE * sum(fit.errors.map(Math.abs))) return false
  const overlap = last ? penalty * dot(gradient, last.margins) + interceptGradient * last.intercept : 0
  const momentum = last ? Math.max(0, (size - overlap) / last.size) : 0
  for (let i = 0; i < gradient.length; i++) {
    direction.duals[i] = momentum * direction.duals[i] - (gradient[i] - smoothed[i])
    direction.margins[i] = momentum * direction.margins[i] - penalty * smoothed[i]
  }
  direction.intercept = momentum * direction.intercept - intercept
  fit.last = { margins: smoothed, intercept, size }

  const length = searchLine(fit, size)
  for (let i = 0; i < gradient.length; i++) {
    at.duals[i] += length * direction.duals[i]
    at.margins[i] += length * direction.margins[i]
  }
  at.intercept += length * direction.intercept
  return true
}

/** How far to go along the direction, by bracketed Newton steps. Leaves `errors` as they are at that point. */
function searchLine({ labels, at, direction, errors }: Fit, size: number): number {
  const penaltySlope = dot(at.duals, direction.margins)
  const penaltyCurve = dot(direction.duals, direction.margins)
  let low = 0
  let high = Infinity
  let length = 0
  for (let attempt = 0; ; attempt++) {
    let slope = penaltySlope + length * penaltyCurve
    let curve = penaltyCurve
    for (let i = 0; i < labels.length; i++) {
      const change = direction.margins[i] + direction.intercept
      const sign = 1 - 2 * labels[i]
      if (attempt > 0) errors[i] = sign / (1 + Math.exp(-sign * (at.margins[i] + at.intercept + length * change)))
      const miss = Math.abs(errors[i])
      slope += errors[i] * change
      curve += miss * (1 - miss) * change * change
    }
    if (Math.abs(slope) < 0.02 * size || attempt === 40) return length
    if (slope < 0) low = length
    else high = length
    if (high === 0) return 0
    const newton = length - slope / curve
    length = newton > low && newton < high ? newton : Math.min((low + high) / 2, 2 * low + 1)
  }
}

function plus(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  const out = new Float64Array(a.length)
  for (let i = 0; i < a.length; i++) out[i] = a[i] + factor * b[i]
  return out
}
