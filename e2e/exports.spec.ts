import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'fflate'
import { extractText } from 'unpdf'
import { expect, ROOT, test } from './launch'
import { button, choose, dropFile, figure, pickFromMenu, runWith, writeLargeStudy } from './steps'

const NOTES = '<img src=x onerror=alert(1)> & more'

test('the window exports light figures, a report and tensors, and the command line writes the same', async ({
  app,
  page,
}) => {
  const saved = async (action: () => Promise<unknown>) => readFileSync(await app.save(action))
  const ofFigure = (item: string) => saved(() => pickFromMenu(page, 'Export figure', item))
  const ofRun = (item: string) => saved(() => pickFromMenu(page, 'Export run', item))

  await page.emulateMedia({ colorScheme: 'dark' })
  await dropFile(page, writeLargeStudy(app.scratch, 40))
  await runWith(page, 'Run')
  await page.getByRole('textbox', { name: 'Notes' }).fill(NOTES)
  await expect(figure(page, 'Accuracy in each cell')).toBeVisible()

  await test.step('a figure is copied on white paper, though the window is dark', async () => {
    // The desktop lets no page read the clipboard, so the picture is taken from a paste.
    await pickFromMenu(page, 'Export figure', 'Copy picture')
    await expect(page.getByText('The figure is on the clipboard.')).toBeVisible()
    const pasted = await page.evaluateHandle(() => ({
      file: new Promise<File>((resolve) =>
        addEventListener('paste', (event) => resolve(event.clipboardData!.files[0])),
      ),
    }))
    await page.getByRole('textbox', { name: 'Notes' }).press('ControlOrMeta+V')
    const picture = await pasted.evaluate(async ({ file }) => {
      const image = await createImageBitmap(await file)
      const canvas = new OffscreenCanvas(1, 1).getContext('2d')!
      canvas.drawImage(image, 0, 0)
      return { width: image.width, corner: [...canvas.getImageData(0, 0, 1, 1).data] }
    })
    expect(picture).toEqual({ width: 1650, corner: [255, 255, 255, 255] })
  })

  const out = join(app.scratch, 'exported')
  const session = await app.save(() => app.command('save-session'))
  execFileSync(process.execPath, [join(ROOT, 'out/main/cli.js'), 'export', session, '--out', out, '--layer', '2'], {
    env: { ...process.env, LOCKBENCH_HOME: app.home },
    stdio: 'pipe',
  })
  const written = (path: string) => readFileSync(join(out, path))

  await test.step('a figure, in each format', async () => {
    expect(String(await ofFigure('SVG'))).toBe(String(written('figures/lock-check.svg')))
    expect(String(await ofFigure('Data as CSV'))).toBe(String(written('figures/lock-check.csv')))
    expect((await ofFigure('PNG, 300 dpi')).equals(written('figures/lock-check.png'))).toBe(true)
    const { text } = await extractText(new Uint8Array(await ofFigure('PDF')), { mergePages: true })
    expect(text).toContain('Accuracy in each cell')
  })

  await test.step('the report, alone and with every figure', async () => {
    const report = String(await saved(() => app.command('export-report')))
    expect(report).toBe(String(written('report.html')))
    const notes = (html: string) =>
      new DOMParser().parseFromString(html, 'text/html').querySelector('.notes')!.textContent
    expect(await page.evaluate(notes, report.replace(/<style>[^]*<\/style>/, ''))).toBe(NOTES)

    const files = Object.entries(unzipSync(await ofRun('Report and every figure as ZIP')))
    expect(files).toHaveLength(1 + 4 * report.match(/<figure>/g)!.length)
    // A PDF holds the time at which it was made.
    expect(files.filter(([path, bytes]) => !path.endsWith('.pdf') && !written(path).equals(bytes))).toHaveLength(0)
  })

  await test.step('directions and activations', async () => {
    await pickFromMenu(page, 'Export run', 'Directions as safetensors…')
    await choose(page, 'Layer', '2')
    const directions = await saved(() => button(page.getByRole('dialog'), 'Export').click())
    expect(directions.equals(written('data/directions-layer-2.safetensors'))).toBe(true)

    await pickFromMenu(page, 'Export run', 'Activations as .npy…')
    await choose(page, 'Layer', '2')
    await choose(page, 'Cell', 'Twin, password')
    const activations = await saved(() => button(page.getByRole('dialog'), 'Export').click())
    expect(activations.equals(written('data/activations-twin-password-layer-2.npy'))).toBe(true)
  })
})
