// Makes the README's screenshot, from a fresh run of the demo.
import { join } from 'node:path'
import { expect, ROOT, test } from './launch'
import { button, figure, runWith, show, slider, steeredAccuracy } from './steps'

test('screenshot', async ({ page }) => {
  await page.setViewportSize({ width: 1360, height: 1070 })
  await runWith(page, 'Run the demo')
  await show(page, 'Steering')
  await button(page, 'Fill in the map').click()
  await expect(figure(page, /by layer and strength/).locator('[data-tip$="not tried"]')).toHaveCount(0)
  for (const strength of ['0.2', '0.7', '1']) {
    await slider(page, 'Strength').fill(strength)
    await expect(steeredAccuracy(page)).toHaveText(/%/)
  }
  await page.getByRole('heading', { level: 2 }).click()
  await page.waitForTimeout(500)
  await page.screenshot({ path: join(ROOT, 'docs/images/workbench.png') })
})
