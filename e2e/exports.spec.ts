import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { unzipSync } from 'fflate'
import { extractText } from 'unpdf'
import { decimal } from '../src/shared/format'
import { expect, ROOT, test } from './launch'
import {
  button,
  choose,
  dropFile,
  figure,
  pickFromMenu,
  RUN_TIMEOUT,
  runWith,
  show,
  slider,
  steeredAccuracy,
  writeLargeStudy,
} from './steps'

const NOTES = '<img src=x onerror=alert(1)> & more'

/** Electron's zlib need not compress as Node's does, so PNGs are compared by their pixels. */
function contentOf(path: string, bytes: Uint8Array): Buffer {
  return path.endsWith('.png') ? inflateSync(bytes.subarray(62)) : Buffer.from(bytes)
}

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
  execFileSync(
    process.execPath,
    [
      join(ROOT, 'out/main/cli.js'),
      'export',
      session,
      '--out',
      out,
      '--layer',
      '2',
      '--all-layers',
      '--probes',
      '--gguf',
    ],
    {
      env: { ...process.env, LOCKBENCH_HOME: app.home },
      stdio: 'pipe',
    },
  )
  const written = (path: string) => readFileSync(join(out, path))
  const isWritten = (path: string, bytes: Uint8Array) => contentOf(path, bytes).equals(contentOf(path, written(path)))

  await test.step('a figure, in each format', async () => {
    expect(String(await ofFigure('SVG'))).toBe(String(written('figures/lock-check.svg')))
    expect(String(await ofFigure('Data as CSV'))).toBe(String(written('figures/lock-check.csv')))
    expect(isWritten('figures/lock-check.png', await ofFigure('PNG'))).toBe(true)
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
    expect(files).toHaveLength(2 + 4 * report.match(/<figure>/g)!.length)
    // A PDF holds the time at which it was made.
    expect(files.filter(([path, bytes]) => !path.endsWith('.pdf') && !isWritten(path, bytes))).toHaveLength(0)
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

    await pickFromMenu(page, 'Export run', 'Activations as .npy…')
    await choose(page, 'Layer', 'All layers')
    const all = await saved(() => button(page.getByRole('dialog'), 'Export').click())
    expect(all.equals(written('data/activations-locked-none-all-layers.npy'))).toBe(true)
  })

  await test.step('the answers and the probes', async () => {
    expect(String(await ofRun('Answers as CSV'))).toBe(String(written('data/answers.csv')))
    expect((await ofRun('Probes as safetensors')).equals(written('data/probes.safetensors'))).toBe(true)
  })

  await test.step('a layout for one column is previewed, and outlasts a reload', async () => {
    await pickFromMenu(page, 'Export figure', 'Figure layout: text width…')
    await choose(page, 'Width', 'One column, 3.25 inches')
    await page.getByRole('checkbox', { name: 'Title and caption' }).uncheck()
    const preview = page.getByRole('dialog').getByRole('img')
    await expect(preview).toHaveAttribute('width', '312')
    await expect(preview).not.toContainText('95% intervals')
    await button(page, 'Use').click()
    await page.reload()
    const svg = String(await ofFigure('SVG'))
    expect(svg).toMatch(/^<svg[^>]* width="312"/)
    expect(svg).not.toContain('each cell</text>')
  })

  await test.step('a control vector goes out, and comes back with a direction for each layer', async () => {
    await pickFromMenu(page, 'Export run', 'Control vector as GGUF…')
    await choose(page, 'Layer', '0')
    await expect(button(page.getByRole('dialog'), 'Export')).toBeDisabled()
    await choose(page, 'Layer', 'All layers')
    const file = await app.save(() => button(page.getByRole('dialog'), 'Export').click())
    expect(readFileSync(file).equals(written('data/control-vector-unlock-all-layers.gguf'))).toBe(true)

    await show(page, 'Steering')
    await slider(page, 'Layer').fill('0')
    await app.choosePath(file, () => pickFromMenu(page, 'Import a direction', 'From a safetensors or GGUF file…'))
    await expect(slider(page, 'Layer')).toHaveValue('1')
    await slider(page, 'Layer').fill('3')
    const { unlockNorm } = JSON.parse(String(written('data/run.json'))).directions[3]
    const controls = page.getByRole('region', { name: 'Steering controls' })
    await expect(controls).toContainText(`this one is ${decimal(unlockNorm)} long`)
    await expect(steeredAccuracy(page)).toContainText(/[89]\d%|100%/)
    await slider(page, 'Layer').fill('0')
    await expect(controls).toContainText('no direction for layer 0, only for layers 1, 2, 3, 4, 5')
    await slider(page, 'Layer').fill('3')
    await button(page, 'Fill in the map').click()
    await expect(page.getByText(/^Click a square/)).toBeVisible({ timeout: RUN_TIMEOUT })
  })
})
