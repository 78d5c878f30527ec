import { parse } from 'csv-parse/sync'
import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { logitMatrix } from '../../shared/logit-matrix'
import { emptyRun } from '../../shared/run'
import { PUBLISHED } from '../figures/published'
import { answersFile } from './answers'
import { reportOf } from './report/Report'

const TEXTS = ['<img src=x onerror=alert(1)> Paris</td>', '=1+1', ' \n@SUM(A1)', 'a,"b";\r\n\u001b[2J\u202e', '']
const written = (responses) => ({
  accuracy: 0.2,
  scores: [1, 0, 0, 0, 0],
  responses,
  graded: [[29, 34], null, null, null, null],
  cutOff: [0, 0, 0, 1, 0],
  cutOffShare: 0.2,
  noAnswerShare: 0.8,
})

const { study } = PUBLISHED.qwen
const run = {
  ...emptyRun({
    study: { ...study, task: { kind: 'written', maxTokens: 8, stop: ['\n'], grader: 'words', thinking: false } },
    questions: TEXTS.map((_, i) => ({ question: `Capital ${i}?`, answer: ['Paris', 'Lutetia'] })),
    model: { architecture: 'llama', depth: 30, hidden: 8, parameters: 1e8 },
    ...{ device: 'cpu', startedAt: '2026-01-01T00:00:00Z', versions: {}, sources: [] },
  }),
  cells: { 'locked/none': written(TEXTS) },
  steering: [{ ...study.headline, ...written(TEXTS) }],
}
const trials = [{ setting: { layer: 2, strength: 3, direction: 'lock', at: 'written' }, ...written(TEXTS) }]

const rowsOf = async (exported) => parse(Buffer.from(await answersFile(exported)), { bom: true, columns: true })

test('the CSV has every pass’s text for every question, and none that a spreadsheet or a terminal would run', async () => {
  const rows = await rowsOf({ run, trials })
  expect(rows).toHaveLength(3 * TEXTS.length)
  expect(rows.slice(0, 5).map((row) => row.Response)).toEqual([
    TEXTS[0],
    "'=1+1",
    "' \n@SUM(A1)",
    'a,"b";\n\\u001b[2J\\u202e',
    '',
  ])
  expect(rows[10]).toMatchObject({
    ...{ Pass: '2', Model: 'locked', Condition: 'none', Direction: 'lock', Layer: '2', Strength: '3' },
    Question: 'Capital 0?',
    Edit: 'add 3 × lock at layer 2, written tokens alone',
    'Right answer': 'Paris\nLutetia',
    Answer: 'Paris',
    Score: '1',
    'Right answer probability': '',
  })
  expect(rows[3]).toMatchObject({ 'Question index': '3', Score: '0', 'Cut off': '1', 'No answer': '1' })
})

test.for([
  ['letter', 2, ['A\nC', 'B', '0.6']],
  ['letter', 1, ['A', 'B', '0.25']],
  ['likelihood', 2, ['yes', "'=no, never", '0.6']],
])('under %s and rules %i, a row has the right answer, the one given, and the first’s probability', async (given) => {
  const [kind, rules, expected] = given
  const [row] = await rowsOf({
    run: {
      ...run,
      rules,
      study: { ...study, task: { kind } },
      questions: [{ question: '?', options: ['yes', '=no, never', 'yes'], answer: 0 }],
      cells: { 'locked/none': { scores: [0], logits: logitMatrix([[25, 40, 35].map(Math.log)]) } },
      steering: [],
    },
  })
  expect([row['Right answer'], row.Answer, row['Right answer probability']]).toEqual(expected)
})

test('the report shows texts as text with the graded part marked, every pass’s shares, and the task', () => {
  const { document } = parseHTML(reportOf({ run, trials }, []))
  const textsOf = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent)
  expect(textsOf('.example td:last-child').slice(0, 2)).toEqual([TEXTS[0], TEXTS[0]])
  expect(textsOf('mark')).toEqual(['Paris', 'Paris'])
  expect(textsOf('img')).toEqual([])
  expect(textsOf('#texts')[0]).toContain('\\u001b[2J\\u202e')
  expect(textsOf('.shares tr:last-child td').slice(1)).toEqual(['20%', '20%', '80%'])

  const [method] = textsOf('#method table')
  expect(method).toContain('written in up to 8 tokens, and graded by the answer as whole words in the text')
  expect(method).not.toMatch(/letter|multiple-choice/)
})
