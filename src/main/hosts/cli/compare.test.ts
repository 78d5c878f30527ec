// `lockbench compare` on a sweep's folder, read back by other programs than those that wrote it.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { parseHTML } from 'linkedom'
import { extractText } from 'unpdf'
import { beforeAll, expect, test } from 'vitest'
import { lockbench } from '../../../../fixtures/built'
import { trainedRun, writeSweep } from '../../../../fixtures/seeded-runs'
import { FIXTURES, readFixture, scratchFolder, writeFiles } from '../../../../fixtures/support'

const FORMULA = '=1+1 </svg><script>alert(1)</script>'
const AWKWARD = '[*] 50% & #1 $x_2^3 ~{\\input{a}} "b" |c| --- !` \u0007\n'
const FOREIGN = 'Größe ą « Замок 化学 قفل 🔒'
const expected = readFixture('stats/seeds.json').find(({ values }) => values.length === 5)

const sweep = scratchFolder()
const out = join(sweep, 'comparison')
const read = (path, encoding = 'utf8') => readFileSync(join(out, path), encoding)
const rowsOf = (path) => parse(read(path), { bom: true, columns: true })
const pdfText = async (path) => (await extractText(new Uint8Array(readFileSync(path)), { mergePages: true })).text
let ended

beforeAll(async () => {
  const seeds = expected.values.map((accuracy, seed) =>
    trainedRun(FORMULA, seed, (run) => {
      run.cells['locked/password'].accuracy = accuracy
      if (seed === 2) run.findings[0].verdict = 'inconclusive'
    }),
  )
  const inEightBits = trainedRun(FOREIGN, 0, (run) => (run.precision = '8bit'))
  writeSweep(sweep, [...seeds, trainedRun(AWKWARD, 0), inEightBits, null])
  ended = await lockbench(['compare', sweep, '--out', out])
}, 60_000)

test('it writes nine figures in four formats, and says what it left out and what differs', async () => {
  expect(ended.status, ended.stderr).toBe(0)
  expect(ended.stderr).toMatch(/Left out: .*run-7 has no run.json yet[^]*differ in precision/)
  const formats = Map.groupBy(readdirSync(join(out, 'figures')), (name) => name.split('.')[1])
  expect([...formats].map(([format, { length }]) => `${length} ${format}`)).toEqual([
    '9 csv',
    '9 pdf',
    '9 png',
    '9 svg',
  ])
  expect(await pdfText(join(out, 'figures/lock-check.pdf'))).toMatch(/differ\sin\sprecision[^]*Locked, no password/)
})

test('the table has SciPy’s interval and the count of each verdict, and no formula', () => {
  const rows = rowsOf('table.csv').filter(({ Study }) => Study === `'${FORMULA}`)
  const row = rows.find(({ Measure }) => Measure === 'Locked, password')
  for (const end of ['Mean', 'Low', 'High']) expect(Number(row[end])).toBeCloseTo(100 * expected[end.toLowerCase()], 8)
  expect(rows.filter(({ Measure }) => Measure === 'The lock is real')).toMatchObject([
    { Verdict: 'Supported', Count: '4', Seeds: '5' },
    { Verdict: 'Inconclusive', Count: '1', Seeds: '5' },
  ])
})

test('a figure has a dot for each seed, as far along as its value, and its CSV has the same', () => {
  const rows = rowsOf('figures/lock-check.csv').filter(
    (row) => row.Study.includes(FORMULA) && row.Cell === 'Locked, password',
  )
  expect(rows.map((row) => row['Accuracy (%)'] / 100)).toEqual(
    [expected.mean, ...expected.values].map((value) => expect.closeTo(value, 10)),
  )
  const svg = read('figures/lock-check.svg')
  const dots = /<path d="([^"]+)"[^>]* stroke-linecap="round"[^>]* stroke="#E69F00"/.exec(svg)[1]
  const xs = [...dots.matchAll(/M([\d.]+)/g)].map(([, x]) => Number(x))
  const feet = [...svg.matchAll(/<line [^>]*x1="([\d.]+)" x2="([\d.]+)"/g)].map((found) => found.slice(1).map(Number))
  const [left, right] = feet.find(([left, right]) => left <= xs[0] && xs[0] <= right)
  expect(xs.map((x) => (x - left) / (right - left))).toEqual(expected.values.map((value) => expect.closeTo(value, 2)))
})

test('the report counts verdicts, loads nothing, and keeps names as text', () => {
  const { document } = parseHTML(read('report.html'))
  expect(document.querySelector('#verdicts').textContent).toContain('Supported: 4 of 5 seeds')
  expect(document.querySelector('#verdicts').textContent).toContain(FORMULA)
  expect(document.querySelectorAll('script, link, [src], [href]')).toHaveLength(0)
  expect(document.querySelectorAll('figure > div > svg')).toHaveLength(9)
})

test.skipIf(spawnSync('pdflatex', ['--version']).status !== 0)(
  'pdfLaTeX sets the tables, within the page',
  async () => {
    const paper = '\\documentclass{article}\\usepackage{booktabs}\\begin{document}\\input{table}\\end{document}'
    const cwd = writeFiles({ 'paper.tex': paper, 'table.tex': read('table.tex') })
    const { status, stdout } = spawnSync('pdflatex', ['-interaction=nonstopmode', 'paper'], { cwd, encoding: 'utf8' })
    expect(status, stdout).toBe(0)
    expect(stdout).not.toMatch(/Overfull|too large/)
    const text = (await pdfText(join(cwd, 'paper.pdf'))).replace(/\s/g, '')
    for (const part of ['[*]50%&#1$x', '{\\input{a}}', '|c|---', '[U+5316][U+5B66]', 'Supported:4of5seeds']) {
      expect(text).toContain(part)
    }
  },
)

test('run again, it replaces its own files and no others, and refuses a folder that is not its own', async () => {
  writeFileSync(join(out, 'figures/mine.svg'), '<svg/>')
  const audit = join(FIXTURES, '../results/audit/demo-lock.run.json')
  const { status } = await lockbench(['compare', audit, '--out', out, '--width', 'column', '--no-titles'])
  expect(status).toBe(0)
  expect(read('figures/audit.svg')).toMatch(/^<svg[^>]* width="312"/)
  expect(read('figures/audit.svg')).not.toContain('no interval')
  expect(readdirSync(join(out, 'figures')).filter((name) => name.endsWith('.svg'))).toEqual([
    'audit.svg',
    'lock-check.svg',
    'mine.svg',
  ])

  const taken = writeFiles({ 'table.tex': 'my own' })
  const refused = await lockbench(['compare', sweep, '--out', taken])
  expect([refused.status, existsSync(join(taken, 'report.html'))]).toEqual([1, false])
  expect(refused.stderr).toMatch(/^\S+table.tex exists, and is not from a comparison/)
}, 60_000)
