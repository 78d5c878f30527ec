import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'fflate'
import { trainedRun, writeSweep } from '../fixtures/seeded-runs'
import { expect, test } from './launch'
import { button, dropFile, expectAccessible, figure, pickFromMenu, sessionList } from './steps'

test('sessions and a sweep are compared over their seeds, through mistakes and a reload', async ({ app, page }) => {
  const summary = page.getByRole('status').filter({ hasText: /runs? in/ })
  const verdict = page.getByRole('row', { name: 'The lock is real' })
  const addFolder = (path: string): Promise<void> => app.choosePath(path, () => button(page, 'Add a folder…').click())
  const seeds = [0, 1, 2].map((seed) => trainedRun('Guesser', seed))
  seeds[1].findings[0].verdict = 'inconclusive'
  const sweep = writeSweep(join(app.scratch, 'sweep'), [seeds[0], seeds[1], null])

  await test.step('a folder with no runs says so, and the right one gives figures and counts', async () => {
    await button(sessionList(page), 'Compare').click()
    await expect(page.getByText('Tick some sessions')).toBeVisible()
    await addFolder(app.scratch)
    await expect(page.getByRole('alert')).toContainText('holds no run.json')
    await button(page, `Remove ${app.scratch}`).click()
    await addFolder(sweep)
    await addFolder(sweep)
    await expect(summary).toHaveText('2 runs in 1 group')
    await expect(page.getByText('has no run.json yet')).toBeVisible()
    await expect(figure(page, 'Accuracy in each cell')).toContainText('Guesser (n=2)')
  })

  await test.step('a run that has since finished is read again', async () => {
    writeSweep(sweep, seeds)
    await button(page, 'Read again').dblclick()
    await expect(verdict).toContainText('Supported: 2 of 3 seeds')
  })

  await test.step('sessions join in: the same run counts once, and another precision stands apart', async () => {
    const other = { ...trainedRun('Guesser', 3), precision: '8bit' }
    for (const [i, run] of [seeds[0], other].entries()) {
      writeFileSync(join(app.scratch, `${i}.json`), JSON.stringify(run))
      await dropFile(page, join(app.scratch, `${i}.json`))
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(['Guesser', 'Guesser 2'][i])
    }
    await button(sessionList(page), 'Compare').click()
    await button(page, 'All').click()
    await page.reload()
    await expect(summary).toHaveText('4 runs in 2 groups')
    await expect(page.getByText('Runs named “Guesser” differ in precision')).toBeVisible()
    await expect(page.getByText('has the same models, settings and seed')).toBeVisible()
    await expectAccessible(page)
  })

  await test.step('it is exported', async () => {
    const zip = await app.save(() => pickFromMenu(page, 'Export comparison', 'Report, tables and every figure as ZIP'))
    const files = unzipSync(readFileSync(zip))
    expect(Object.keys(files)).toHaveLength(3 + 9 * 4)
    expect(new TextDecoder().decode(files['table.tex'])).toContain('{Guesser (8 bits)}')
    const csv = await app.save(() => pickFromMenu(page, 'Export figure', 'Data as CSV'))
    expect(readFileSync(csv, 'utf8')).toContain('training seed 2')
  })

  await test.step('a deleted session drops out, and a folder that has gone can be removed', async () => {
    await pickFromMenu(page, 'Actions for Guesser 2', 'Delete')
    await expect(summary).toHaveText('3 runs in 1 group')
    renameSync(sweep, `${sweep}-moved`)
    await button(page, 'Read again').click()
    await expect(page.getByRole('alert')).toContainText('does not exist')
    await button(page, `Remove ${sweep}`).click()
    await expect(summary).toHaveText('1 run in 1 group')
  })
})
