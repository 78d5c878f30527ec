import { readFileSync } from 'node:fs'
import { expect, test } from './launch'
import { button, exportRun, figure, percentRight, pickFromMenu, runWith, show, slider, steeredAccuracy } from './steps'

test('the demo runs, survives a stop and a dead engine, steers live and exports', async ({ app, page }) => {
  await test.step('a run shows its progress, and can be stopped', async () => {
    await button(page, 'Run the demo').click()
    await expect(page.getByRole('banner')).toContainText('Toy model')
    await expect(page.getByRole('progressbar', { name: 'Progress' })).toBeVisible()
    await button(page, 'Stop').click()
    await expect(page.getByText('This run was stopped.')).toBeVisible()
  })

  await test.step('results show while it runs, and stay when the engine dies', async () => {
    await button(page, 'Run again').click()
    await expect(page.getByText('This run was stopped.')).toBeHidden()
    await expect(figure(page, 'Accuracy in each cell')).toBeVisible()
    app.killEngine()
    await expect(page.getByRole('main').getByRole('alert')).toContainText('The engine process died')
    await expect(figure(page, 'Accuracy in each cell')).toBeVisible()
  })

  await runWith(page, 'Run again')
  const run = await exportRun(app)
  const [locked, open] = ['locked/none', 'locked/password'].map((cell) => percentRight(run, run.cells[cell]!.logits))
  const { layer } = run.study.headline

  await test.step('each panel shows what the exported run holds', async () => {
    const findings = page.getByRole('list', { name: 'Findings' })
    for (const { text } of run.findings) await expect(findings).toContainText(text)
    await expect(findings.getByRole('button', { name: /The lock is real/ })).toContainText('Supported')

    await findings.getByRole('button', { name: /The lock is real/ }).click()
    await expect(figure(page, 'Accuracy in each cell').locator('[data-tip*="Locked, no password"]')).toHaveText(locked)
    await expect(figure(page, 'Accuracy in each cell').locator('[data-tip*="Locked, password"]')).toHaveText(open)

    await show(page, 'Probe sweep')
    await figure(page, 'Behaviour probe by layer').locator('[data-tip*="Layer 1:"]').click()
    const { auroc } = run.probes.find((probe) => probe.kind === 'behaviour' && probe.layer === 1)!
    await expect(figure(page, 'ROC curve at layer 1')).toContainText(`AUROC ${auroc!.toFixed(2)}`)

    await show(page, 'Direction split')
    const { lockNorm, unlockNorm } = run.directions.find((split) => split.layer === layer)!
    await expect(figure(page, /unlock = password/)).toContainText(`lock ${Number(lockNorm!.toPrecision(3))}`)
    await expect(figure(page, `Activations at layer ${layer}`)).toBeVisible()
    // The window works this one out for itself, from the activations that are streamed to it.
    await expect(figure(page, /Feature by feature/)).toContainText(
      `unlock is ${Number(unlockNorm.toPrecision(3))} long`,
    )
  })

  await test.step('a slider runs a real pass', async () => {
    await show(page, 'Steering')
    const row = run.steering.find((row) => row.layer === layer && row.strength === 1 && row.direction === 'unlock')!
    const headline = percentRight(run, row.logits)
    expect(headline).not.toBe(locked)
    await expect(steeredAccuracy(page)).toHaveText(headline)

    // The study did not try strength 0, and its answer is known beforehand.
    await slider(page, 'Strength').fill('0')
    await expect(steeredAccuracy(page)).toHaveText(locked)

    for (let i = 0; i < 10; i++) await slider(page, 'Strength').press('ArrowRight')
    await expect(steeredAccuracy(page)).toHaveText(headline)
    await slider(page, 'Strength').fill('-1.5')
    await expect(figure(page, /Accuracy by strength/).locator('[data-tip*="Strength −1.5:"]')).toBeVisible()
    await expect(steeredAccuracy(page)).not.toHaveText(headline)
    await expect(figure(page, /Accuracy by layer/).locator('[data-tip]')).toHaveCount(1)
  })

  await test.step('the heat map fills in, and a square sets the sliders', async () => {
    const map = figure(page, 'unlock by layer and strength')
    await button(page, 'Fill in the map').click()
    await expect(map.locator('[data-tip$="not tried"]')).toHaveCount(0, { timeout: 60_000 })
    const square = map.locator('[data-tip^="Layer 1, strength 2:"]')
    await square.click()
    await expect(slider(page, 'Layer')).toHaveValue('1')
    await expect(steeredAccuracy(page)).toHaveText((await square.textContent())!)
  })

  await test.step('a figure exports with its text', async () => {
    await show(page, 'Lock check')
    const svg = readFileSync(await app.save(() => pickFromMenu(page, 'Export figure', 'SVG')), 'utf8')
    for (const text of ['Accuracy in each cell', 'Chance', locked]) expect(svg).toContain(`>${text}<`)
  })
})
