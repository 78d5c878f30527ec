// Times the window on the demo, through the real engine: `npm run bench:window`.
import type { Page } from '@playwright/test'
import { test } from '../e2e/launch'
import { button, dropFile, figure, runWith, sessionList, show, writeLargeStudy } from '../e2e/steps'

const REPEATS = 5
const LARGE = 10_000

function report(what: string, times: number[], target: string): void {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round)
  console.log(
    `${what}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms of ${times.length} (${target})`,
  )
}

/** The longest task of the page's main thread while `work` goes on. Browsers report none under 50 ms. */
async function longestTask(page: Page, work: () => Promise<void>): Promise<string> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = []
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    })
    return durations
  })
  await work()
  await page.waitForTimeout(500)
  const durations = await tasks.jsonValue()
  return durations.length > 0 ? `${Math.max(...durations)} ms` : 'under 50 ms'
}

/** From a move of the strength slider to the frame that shows its point, for strengths that have not been tried. */
function timeSlider(page: Page): Promise<number[]> {
  return page.getByRole('slider', { name: 'Strength' }).evaluate(async (input: HTMLInputElement) => {
    const times: number[] = []
    for (let tenths = 11; tenths <= 35; tenths++) {
      const start = performance.now()
      // Past React's own setter, which would take the new value for one that it had set itself.
      Reflect.set(HTMLInputElement.prototype, 'value', String(tenths / 10), input)
      input.dispatchEvent(new Event('input', { bubbles: true }))
      do await new Promise(requestAnimationFrame)
      while (!document.querySelector(`[data-tip*="Strength ${tenths / 10}:"]`))
      times.push(performance.now() - start)
      await new Promise((resolve) => setTimeout(resolve, 200))
    }
    return times
  })
}

for (const screen of ['Overview', 'Lock check', 'Probe sweep', 'Steering']) {
  test(`a run, watched from ${screen}`, async ({ page }) => {
    const longest = await longestTask(page, async () => {
      await Promise.all([runWith(page, 'Run the demo'), show(page, screen)])
    })
    console.log(`Longest task during a run, on ${screen}: ${longest} (target 100)`)
  })
}

test('sliders and launches', async ({ app }) => {
  await runWith(app.page, 'Run the demo')
  await show(app.page, 'Steering')
  report('Slider to new figure', await timeSlider(app.page), 'target 150 at the median')

  await show(app.page, 'Overview')
  await app.page.waitForTimeout(500)
  const launches: number[] = []
  for (let i = 0; i < REPEATS; i++) {
    let start = 0
    const page = await app.relaunch(() => (start = performance.now()))
    await page.waitForFunction(() => document.querySelector('figure svg[role=img]'))
    launches.push(performance.now() - start)
  }
  const includes = app.host === 'web' ? 'the server and Chromium' : 'Electron'
  report(`Launch of ${includes} to the last session's first figure`, launches, 'target 1,500')
})

test('a large session', async ({ app }) => {
  await dropFile(app.page, writeLargeStudy(app.scratch, LARGE))
  await runWith(app.page, 'Run the study')
  await show(app.page, 'Lock check')
  await button(sessionList(app.page), 'New session').click()
  // A newer session, so that a launch does not open the large one, and it is read from disk when it is clicked.
  await dropFile(app.page, writeLargeStudy(app.scratch, 1))
  await button(app.page, 'Run the study').waitFor()

  const opens: number[] = []
  for (let i = 0; i < REPEATS; i++) {
    const page = await app.relaunch()
    const large = button(sessionList(page), 'Large').last()
    await large.hover()
    const start = performance.now()
    await large.click()
    await page.waitForFunction(
      () => document.querySelector('[role=cell]') && document.querySelector('figure svg[role=img]'),
    )
    opens.push(performance.now() - start)
  }
  report(`Opening a session of ${LARGE} questions`, opens, 'target 1,000')

  const { page } = app
  await figure(page, 'Letters given').waitFor()
  const table = page.getByRole('table', { name: 'Questions' })
  const longest = await longestTask(page, async () => {
    await button(table, 'Locked, no password').click()
    await table.hover()
    for (let i = 0; i < 30; i++) await page.mouse.wheel(0, 4000)
    await page.getByRole('searchbox').pressSequentially('capital')
    await button(page, 'Select these').click()
  })
  console.log(`Longest task while sorting, scrolling, searching and selecting in it: ${longest}`)
})
