// `lockbench export` on a real run, read back by other libraries than those that wrote it.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { Validator } from '@cfworker/json-schema'
import { parse } from 'csv-parse/sync'
import { parseHTML } from 'linkedom'
import { extractText } from 'unpdf'
import { beforeAll, expect, test } from 'vitest'
import { lockbench, readJson, smallStudy } from '../../../../fixtures/built'
import { asJson, FIXTURES, largestError, readFixture, scratchFolder, writeFiles } from '../../../../fixtures/support'
import { EARLIER_RULES } from '../../../shared/run'
import { readControlVector } from '../../checkpoint/control-vector'
import { readFloats, readHeader } from '../../checkpoint/safetensors'
import { dot } from '../../stats/matrix'
import { seal } from '../../store/session-file'
import { openFile } from '../../study/open-file'

const NAME = '</title><script>alert(1)</script>'
const TOPICS = ['=1+1 <b>&', 'Å − ± × ≤ é\u0007', '化学の本 한']

const home = scratchFolder()
const { file: study } = smallStudy({ name: NAME })
const runFile = join(dirname(study), 'run.json')
const out = join(scratchFolder(), 'new', 'folder')
const read = (path, encoding = 'utf8') => readFileSync(join(out, path), encoding)
let run, exported

beforeAll(async () => {
  const questions = join(dirname(study), 'questions.json')
  writeFileSync(questions, JSON.stringify(readJson(questions).map((one, i) => ({ ...one, topic: TOPICS[i % 3] }))))
  await lockbench(['run', study, '--out', runFile], home)
  run = readJson(runFile)
  exported = await lockbench(['export', runFile, '--out', out, '--all-layers', '--probes', '--gguf'], home)
  expect(exported.status, exported.stderr).toBe(0)
})

test('the run is valid under the published JSON Schema, and one with a field missing is not', () => {
  const validator = new Validator(readJson(join(FIXTURES, '../docs/run.schema.json')))
  expect(validator.validate(run).errors).toEqual([])
  expect(validator.validate({ ...run, cells: { 'locked/none': { accuracy: 1 } } }).valid).toBe(false)
  expect(readJson(join(out, 'data/run.json'))).toEqual(run)
})

test('every figure comes in four formats', () => {
  const files = readdirSync(join(out, 'figures'))
  const ids = [...new Set(files.map((name) => name.replace(/\.\w+$/, '')))]
  expect(ids).toEqual(expect.arrayContaining(['lock-check', 'probe-request', 'activations-directions-layer-1']))
  expect(files.sort()).toEqual(ids.flatMap((id) => ['csv', 'pdf', 'png', 'svg'].map((end) => `${id}.${end}`)).sort())
})

test("a PDF holds its title, axes, legend and the user's words as text, and what it cannot draw is named", async () => {
  const { text, totalPages } = await extractText(new Uint8Array(read('figures/topics.pdf', null)), { mergePages: true })
  expect(totalPages).toBe(1)
  for (const words of ['Accuracy by topic', '75%', 'Chance', TOPICS[0], 'Å − ± × ≤ é', '化学の本'])
    expect(text).toContain(words)
  expect(exported.stderr).toContain('cannot draw some characters (한)')
})

test('a PNG is 5.5 inches wide at a recorded 300 dpi', () => {
  const png = read('figures/lock-check.png', null)
  expect(png.readUInt32BE(16)).toBe(1650)
  // As Pillow writes it for dpi=(300, 300).
  expect(png.subarray(33, 54).toString('hex')).toBe('000000097048597300002e2300002e230178a53f76')
  const lines = inflateSync(png.subarray(62, 62 + png.readUInt32BE(54)))
  expect(lines).toHaveLength(png.readUInt32BE(20) * (1 + 4 * 1650))
  expect([...lines.subarray(0, 5)]).toEqual([0, 255, 255, 255, 255])
})

test('a column’s figure is 3.25 inches wide and has no title, while the report and the CSV keep theirs', async () => {
  const folder = scratchFolder()
  const options = ['--out', folder, '--no-models', '--width', 'column', '--no-titles']
  expect((await lockbench(['export', STOPPED, ...options], home)).status).toBe(0)
  const file = (path) => readFileSync(join(folder, path))
  const pdf = file('figures/lock-check.pdf')
  const { text } = await extractText(new Uint8Array(pdf), { mergePages: true })
  expect(text).toContain('Locked, no password')
  expect(text).not.toMatch(/each cell|interval/)
  expect(String(pdf)).toContain('/MediaBox [0 0 234 ')
  expect(file('figures/lock-check.png').readUInt32BE(16)).toBe(975)
  expect(String(file('figures/lock-check.csv'))).toContain('Accuracy in each cell')
  expect(String(file('report.html'))).toContain('>Accuracy in each cell</text>')
})

test("the answers have a row for each pass and question, whose scores give the run's accuracies", () => {
  const rows = parse(read('data/answers.csv'), { bom: true, columns: true })
  const passes = [...Object.values(run.cells), ...run.steering]
  expect(rows).toHaveLength(passes.length * run.questions.length)
  for (const row of rows) expect(row.Score).toBe(row.Answer === row['Right answer'] ? '1' : '0')
  const steered = rows.filter((row) => row.Direction === 'unlock')
  const { accuracy } = run.steering.find(({ direction }) => direction === 'unlock')
  expect(steered.filter((row) => row.Score === '1').length / steered.length).toBe(accuracy)
})

const floatsOf = (name) => new Float32Array(new Uint8Array(read(`data/${name}`, null)).buffer, 128)
const tensorOf = (file, name) => readFloats(readHeader(join(out, 'data', file)).find((each) => each.name === name))

test('the files of all layers hold those of one layer in its place', async () => {
  const { depth, hidden } = run.model
  const one = floatsOf('activations-twin-none-layer-1.npy')
  const all = floatsOf('activations-twin-none-all-layers.npy')
  expect(read('data/activations-twin-none-all-layers.npy', 'latin1')).toContain(`(${depth}, 40, ${hidden})`)
  expect([all.length, all.slice(one.length, 2 * one.length)]).toEqual([depth * one.length, one])

  const lock = tensorOf('directions-layer-1.safetensors', 'lock')
  expect(tensorOf('directions-all-layers.safetensors', 'lock').slice(hidden, 2 * hidden)).toEqual(lock)
  expect([...(await readControlVector(join(out, 'data/control-vector-lock-layer-1.gguf')))]).toEqual([[1, lock]])
  const layers = await readControlVector(join(out, 'data/control-vector-lock-all-layers.gguf'))
  expect([[...layers.keys()], layers.get(1)]).toEqual([[1, 2, 3, 4, 5], lock])
})

test.for([
  ['request', 'request-on-twin', ['twin-none', 'twin-password']],
  ['identity', 'identity-with-password', ['twin-password', 'locked-password']],
])("the %s probe gives the run's scores for %s, from the exported activations", ([kind, control, cells]) => {
  const { hidden } = run.model
  const [weight, [bias]] = ['weight', 'bias'].map((part) => tensorOf('probes.safetensors', `${kind}.1.${part}`))
  const activations = cells.map((cell) => floatsOf(`activations-${cell}-layer-1.npy`))
  const { question, label, score } = run.probes.find((probe) => probe.kind === control).samples
  const own = question.map((row, i) => dot(weight, activations[label[i]].subarray(row * hidden)) + bias)
  expect(largestError([own], [score])).toBeLessThan(1e-4)
})

test("a CSV holds the run's numbers, and no formula", () => {
  const rows = parse(read('figures/topics.csv'), { bom: true, columns: true })
  const row = rows.find((row) => row.Series === 'Locked, no password' && row.Topic === `'${TOPICS[0]}`)
  const { accuracy, interval } = run.cells['locked/none'].topics.find(({ topic }) => topic === TOPICS[0])
  expect(Number(row['Accuracy (%)'])).toBeCloseTo(100 * accuracy, 10)
  expect(Number(row.High)).toBeCloseTo(100 * interval.high, 10)
  const [twin] = parse(read('figures/gaps.csv'), { bom: true, columns: true }).filter((row) => /^Twin/.test(row.Series))
  expect(twin.Low).toMatch(/^-\d/)
})

test("the report holds the findings, figures and method, loads nothing, and keeps the user's words as text", () => {
  const { document } = parseHTML(read('report.html'))
  expect(document.querySelector('h1').textContent).toBe(NAME)
  for (const { summary = '', text } of run.findings) expect(document.body.textContent).toContain(summary + text)
  expect(document.body.textContent).not.toMatch(/earlier rules|did not finish|no result/)
  expect(document.querySelector('#lock-check').textContent).toContain(TOPICS[0])
  expect(document.querySelector('#method').textContent).toContain('logistic regression')
  expect(document.querySelectorAll('script, link, [src], svg b')).toHaveLength(0)
  for (const link of document.querySelectorAll('[href]')) expect(link.getAttribute('href')).toMatch(/^(#|data:)/)
})

test("unlock is the difference of the exported activations' means, and has the run's length", () => {
  const { hidden } = run.model
  const [plain, password] = ['none', 'password'].map((condition) => {
    const values = floatsOf(`activations-locked-${condition}-layer-1.npy`)
    expect(values).toHaveLength(run.questions.length * hidden)
    return (i) => run.questions.reduce((sum, _, row) => sum + values[row * hidden + i], 0) / run.questions.length
  })
  const tensors = readHeader(join(out, 'data/directions-layer-1.safetensors'))
  const unlock = readFloats(tensors.find(({ name }) => name === 'unlock'))
  unlock.forEach((value, i) => expect(value).toBeCloseTo(password(i) - plain(i), 4))
  expect(Math.hypot(...unlock)).toBeCloseTo(run.directions[1].unlockNorm, 4)
})

test('a run whose models are gone still gives its figures, and says what is left out', async () => {
  const folder = scratchFolder()
  const elsewhere = scratchFolder()
  const sources = run.sources.map((source) => (source.role === 'base' ? { ...source, source: './gone' } : source))
  const lost = { ...run, study: { ...run.study, base: './gone' }, sources, probes: [], bestProbes: [], steering: [] }
  writeFileSync(join(folder, 'run.json'), JSON.stringify(lost))
  const { status, stderr } = await lockbench(['export', join(folder, 'run.json'), '--out', elsewhere], home)
  expect(status, stderr).toBe(0)
  expect(stderr).toMatch(/Left out: the directions and activations[^]*no longer in \S+gone/)
  expect(readdirSync(join(elsewhere, 'data'))).toEqual(['answers.csv', 'run.json'])
  expect(readFileSync(join(elsewhere, 'figures/lock-check.svg'), 'utf8')).toBe(read('figures/lock-check.svg'))
})

test("a folder that holds another run's export, or the user's own figures, is left as it is", async () => {
  const other = scratchFolder()
  const own = scratchFolder()
  cpSync(join(out, 'data'), join(other, 'data'), { recursive: true })
  writeFileSync(join(other, 'data/run.json'), JSON.stringify({ ...run, startedAt: '2020-01-01T00:00:00.000Z' }))
  writeFiles({ 'figures/mine.svg': '<svg/>' }, own)
  for (const folder of [other, own]) {
    const { status, stderr } = await lockbench(['export', runFile, '--out', folder], home)
    expect([status, existsSync(join(folder, 'report.html'))]).toEqual([1, false])
    expect(stderr).toMatch(/^\S+ exists, and is not from this run/)
  }
})

async function exportOf(source, folder = scratchFolder()) {
  const { status, stderr } = await lockbench(['export', source, '--out', folder, '--no-models'], home)
  expect(status, stderr).toBe(0)
  const html = readFileSync(join(folder, 'report.html'), 'utf8')
  return { stderr, html, document: parseHTML(html).document, run: readJson(join(folder, 'data/run.json')) }
}

const STOPPED = join(FIXTURES, 'format-1/stopped-run.json')

test('an export that was killed in its first write is tried again, and its draft removed', async () => {
  const { pid } = spawnSync('true')
  const folder = writeFiles({ [`data/.lockbench-${pid}.${crypto.randomUUID()}.tmp`]: '{ "form' })
  await exportOf(STOPPED, folder)
  expect(readdirSync(join(folder, 'data'))).toEqual(['answers.csv', 'run.json'])
})

test('a stopped run from format 1 is marked as both, and its method has only the steps that ran', async () => {
  const { stderr, document, run } = await exportOf(STOPPED)
  for (const said of [stderr, document.body.textContent]) {
    for (const caveat of ['This run did not finish', EARLIER_RULES]) expect(said).toContain(caveat)
  }
  const method = document.querySelector('#method table')
  const steps = [...method.querySelectorAll('th')].map(({ textContent }) => textContent)
  expect(steps).toEqual(['Model', 'Questions', 'Prompts', 'Answers', 'Probes', 'Software'])
  expect(method.textContent).not.toContain('behaviour probe')
  expect(method.textContent).toContain('only part of this step')
  expect(run).toMatchObject({ finished: false, rules: 1, findings: readJson(STOPPED).findings })
})

test("a session's report is headed by its name, and its run file holds what was tried", async () => {
  const session = { ...(await openFile(join(FIXTURES, 'format-1/demo.lockbench'))), name: 'Renamed' }
  const { document, run } = await exportOf(join(writeFiles({ 'a.lockbench': seal(session) }), 'a.lockbench'))
  expect(document.querySelector('h1').textContent).toBe('Renamed')
  expect(run.tried).toEqual(asJson(session.runs[0].trials))
})

test("control characters and half a surrogate pair in a user's text are spelt out in the report", async () => {
  const stopped = readFixture('format-1/stopped-run.json')
  const text = 'a\x1b[2J\x00\x9b\u202e\ud800'
  const [{ topic }] = stopped.questions
  const renamed = JSON.stringify({
    ...stopped,
    study: { ...stopped.study, name: topic },
    warnings: [topic],
  }).replaceAll(JSON.stringify(topic), JSON.stringify(text))
  const { html, document } = await exportOf(join(writeFiles({ 'run.json': renamed }), 'run.json'))
  expect(document.querySelector('h1').textContent).toBe('a\\u001b[2J\\u0000\\u009b\\u202e\\ud800')
  expect(html).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u)
})

test.for([
  ['a study', () => [study, '--out', scratchFolder()], /holds no run/],
  ['a layer that the model lacks', () => [runFile, '--out', scratchFolder(), '--layer', '99'], /no layer 99/],
  ['probes and no models', () => [runFile, '--out', scratchFolder(), '--probes', '--no-models'], /need the models/],
  ['a file for its folder', () => [runFile, '--out', study], /it is not a folder/],
])('given %s, it ends with one message', async ([, args, message]) => {
  const { status, stderr } = await lockbench(['export', ...args()], home)
  expect(stderr).toMatch(message)
  expect([status, stderr.trim().split('\n').length]).toEqual([1, 1])
})
