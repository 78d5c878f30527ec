// Turns work done into progress and time left. Work that a cache spared moves the bar, but not the rate.
import type { Task } from './progress'

export interface Meter {
  /** Starts the next stage. Whatever the one before did not report counts as spared. */
  begin(stage: string, work: number): void
  advance(work: number, cached: boolean): void
  finish(): void
}

/** @param total The work of all the stages together, in any unit. */
export function createMeter(task: Task, total: number, now: () => number = () => performance.now()): Meter {
  const timed = { work: 0, milliseconds: 0 }
  let [stage, done, stageEnd, mark] = ['', 0, 0, now()]

  function report(): void {
    const secondsLeft = timed.work > 0 ? (Math.max(0, total - done) * timed.milliseconds) / timed.work / 1000 : null
    task.onProgress({ stage, fraction: total > 0 ? Math.min(1, done / total) : 0, secondsLeft })
  }

  return {
    begin(name, work) {
      ;[stage, done, mark] = [name, stageEnd, now()]
      stageEnd += work
      report()
    },
    advance(work, cached) {
      if (!cached) {
        timed.work += work
        timed.milliseconds += now() - mark
      }
      ;[done, mark] = [Math.min(stageEnd, done + work), now()]
      report()
    },
    finish: () => task.onProgress({ stage, fraction: 1, secondsLeft: 0 }),
  }
}
