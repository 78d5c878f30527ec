// Long arithmetic is written as a generator that yields every few milliseconds, so that its caller can pause or stop it.
// It also yields each large matrix product before it starts on it, so that a caller with quicker means can answer it.
import type { Matrix } from './matrix'

/** a · bᵀ */
export interface Product {
  a: Matrix
  b: Matrix
}

export type Steps<Result> = Generator<Product | undefined, Result, Matrix | undefined>

/** Runs to the end without a pause or any help. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}
