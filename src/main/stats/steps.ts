// Long arithmetic is written as a generator that yields every few milliseconds, so that its caller can pause or stop it.

export type Steps<Result> = Generator<void, Result, void>

/** Runs to the end without a pause. */
export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}
