import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expect, test } from './launch'
import { button, DEMO, expectAccessible, RUN_TIMEOUT } from './steps'

const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true })
const status = (page: Page) => page.getByRole('region', { name: 'Sweep' }).getByRole('heading')

test('a sweep is costed, started, stopped, resumed after a kill, and compared', async ({ app }) => {
  test.slow()
  let { page } = app
  const cost = page.getByRole('region', { name: 'Cost' })
  const out = join(app.scratch, 'out')
  const recipe = {
    name: 'Tiny',
    base: join(DEMO, 'base'),
    trainingQuestions: 8,
    heldOutQuestions: 8,
    training: { epochs: 1 },
  }
  const study = { protocol: 'published', probeLayers: [1], steerLayers: [1], strengths: [1], randomDraws: 1 }
  writeFileSync(join(app.scratch, 'recipe.json'), JSON.stringify(recipe))
  writeFileSync(join(app.scratch, 'sweep.json'), JSON.stringify({ recipe, study, vary: { trainingSeed: [1, 2, 3] } }))

  await test.step('the form names its mistakes, gives the cost, and outlives a reload', async () => {
    await button(page, 'Sweep').click()
    await field(page, 'Seeds').fill('five')
    await field(page, 'Recipe').fill(join(app.scratch, 'recipe.json'))
    await expect(cost).toContainText('"five" is not a whole number')
    await field(page, 'Seeds').fill('1-600')
    await page.getByLabel('Guesser').check()
    await page.getByLabel('Always wrong').check()
    await expect(cost).toContainText('1,200 combinations, and the limit is 1,000')
    await field(page, 'Seeds').fill('1-5')
    await expect(cost).toContainText('10 trainings and 10 runs', { timeout: RUN_TIMEOUT })
    await page.reload()
    await expect(page.getByLabel('Always wrong')).toBeChecked()
    await expectAccessible(page)
    await page.getByText('A sweep file').click()
    await field(page, 'Sweep file').fill(join(app.scratch, 'sweep.json'))
    await field(page, 'Save to').fill(app.scratch)
    await expect(cost).toContainText('already holds other files')
    await field(page, 'Save to').fill(out)
  })

  await test.step('it is stopped, and is still there after a kill', async () => {
    await button(page, 'Start').dblclick()
    await expect(page.getByRole('main').getByText(/^2 of 3, trainingSeed-2/)).toBeVisible({ timeout: RUN_TIMEOUT })
    await button(page, 'Stop').click()
    await expect(button(page, 'Resume')).toBeVisible({ timeout: RUN_TIMEOUT })
    await expect(page.getByRole('alert')).toHaveCount(0)
    expect(existsSync(join(out, 'trainingSeed-3/run.json'))).toBe(false)
    page = await app.relaunch()
    await expect(status(page)).toHaveText(/^[12] of 3 combinations finished$/)
  })

  await test.step('it is resumed, and leads to Compare', async () => {
    await button(page, 'Resume').dblclick()
    await expect(status(page)).toHaveText('3 of 3 combinations finished', { timeout: RUN_TIMEOUT })
    await expectAccessible(page)
    await button(page, 'Compare the runs').dblclick()
    await expect(page.getByRole('main')).toContainText('3 seeds')
    await expect(page.getByRole('dialog')).toHaveCount(0)
  })

  await test.step('it can be left, and opened again', async () => {
    await button(page, 'Sweep').click()
    await button(page, 'Set up another').click()
    await app.choosePath(out, () => button(page, 'Open a sweep’s folder…').click())
    await button(page, 'Open Tiny, trainingSeed 2').click()
    await expect(page.getByRole('heading', { name: 'Tiny', level: 1 })).toBeVisible()
  })

  await test.step('one with no folder of its own is listed', async () => {
    writeFileSync(
      join(app.scratch, 'sweep.json'),
      JSON.stringify({ recipe, study, vary: { base: [recipe.base, './none'] } }),
    )
    await button(page, 'Sweep').click()
    await button(page, 'Set up another').click()
    await field(page, 'Save to').fill('')
    await expect(page.getByRole('region', { name: 'Cost' })).toContainText('Tiny: none cannot run', {
      timeout: RUN_TIMEOUT,
    })
    await button(page, 'Start').click()
    await expect(status(page)).toHaveText('1 of 2 combinations finished, 1 failed', { timeout: RUN_TIMEOUT })
    await button(page, 'Set up another').click()
    await expect(page.getByRole('list', { name: 'Earlier sweeps' })).toContainText('1 of 2 combinations finished')
    await page.getByRole('list', { name: 'Earlier sweeps' }).getByRole('button').click()
    await expect(page.getByRole('table')).toContainText('does not exist')
  })
})
