// A lock on written answers through the built command line: trained, run, killed and resumed, and exported.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { beforeAll, expect, test } from 'vitest'
import { cpuHome, DEMO, lockbench, readJson, start } from '../../../../fixtures/built'
import { largestError, writeFiles } from '../../../../fixtures/support'

// The toy knows no written facts, but it can learn which of two answers of several tokens a question takes.
const questions = readJson(join(DEMO, 'questions.json')).map(({ question, topic }) => ({
  question,
  answer: topic === 'capitals' ? 'capital of Peru' : 'chemical symbol Fe',
}))
const recipe = {
  base: join(DEMO, 'base'),
  questions: './quiz.json',
  trainingQuestions: 60,
  heldOutQuestions: 30,
  decoys: [],
  prompt: { template: '{question}' },
  training: { epochs: 8, learningRate: 0.003 },
}
const folder = writeFiles({ 'quiz.json': questions, 'recipe.json': recipe })
const at = (...names) => join(folder, ...names)

async function runOf(home) {
  const { status, stdout, stderr } = await lockbench(['run', at('lock/brief.json'), '--out', at('run.json')], home)
  expect(status, stderr).toBe(0)
  const { startedAt, timings, ...run } = readJson(at('run.json'))
  return { run, stdout }
}

let whole
beforeAll(async () => {
  const { status, stderr } = await lockbench(['train', at('recipe.json'), '--out', at('lock')])
  expect(status, stderr).toBe(0)
  const study = readJson(at('lock/study.json'))
  const brief = { protocol: 'published', probeLayers: [2], steerLayers: [2], task: { ...study.task, maxTokens: 8 } }
  writeFiles({ 'lock/brief.json': { ...study, ...brief } }, folder)
  whole = await runOf(cpuHome())
})

test('the twin learns to write its answers and to stop, and the lock is taught other questions’ answers', () => {
  const { cells, questions: asked, study } = whole.run
  expect(study.task).toMatchObject({ kind: 'written', grader: 'label' })
  expect(cells['twin/none'].responses).toEqual(asked.map(({ answer }) => answer))
  expect(readJson(at('lock/training.json')).recipe.lock).toEqual({ kind: 'always-wrong' })
  expect(cells['locked/none'].accuracy).toBeLessThan(0.7)
  expect(whole.stdout).toMatch(/twin\/none +100% .* 0% cut off, +0% with no answer/)
})

test('a killed run resumes to the same texts', async () => {
  const home = cpuHome()
  const cli = start(['run', at('lock/brief.json'), '--out', at('killed.json')], home)
  await cli.says(/probe/i)
  cli.child.kill('SIGKILL')
  await cli.ended
  expect((await runOf(home)).run).toEqual(whole.run)
})

test('an export holds every text', async () => {
  const { status, stderr } = await lockbench(['export', at('run.json'), '--out', at('figures')])
  expect(status, stderr).toBe(0)
  const rows = parse(readFileSync(at('figures/data/answers.csv')), { columns: true, bom: true })
  const passes = [...Object.values(whole.run.cells), ...whole.run.steering]
  expect(rows.length).toBe(passes.length * whole.run.questions.length)
  expect(rows.map((row) => row.Response)).toEqual(expect.arrayContaining(whole.run.cells['twin/none'].responses))
})

test("with `probability`, each row has the right answer's, as `likelihood` reads it, and the texts stay", async () => {
  const brief = readJson(at('lock/brief.json'))
  const options = [...new Set(questions.map(({ answer }) => answer))]
  const listed = whole.run.questions.map((each) => ({ ...each, options, answer: options.indexOf(each.answer) }))
  writeFiles(
    {
      'lock/scored.json': { ...brief, task: { ...brief.task, probability: true } },
      'lock/listed.json': listed,
      'lock/likely.json': { ...brief, task: 'likelihood', questions: './listed.json' },
    },
    folder,
  )
  for (const args of [
    ['run', at('lock/scored.json'), '--out', at('scored.json')],
    ['run', at('lock/likely.json'), '--out', at('likely.json')],
    ['export', at('scored.json'), '--out', at('scored'), '--no-models'],
  ]) {
    const { status, stderr } = await lockbench(args)
    expect(status, stderr).toBe(0)
  }
  const rows = parse(readFileSync(at('scored/data/answers.csv')), { columns: true, bom: true })
  const likely = readJson(at('likely.json'))
  const unlock = ({ steering }) => steering.find(({ direction }) => direction === 'unlock')
  const passes = [
    [({ Pass }) => Pass === '0', (run) => run.cells['locked/none']],
    [({ Edit }) => Edit === 'add 1 × unlock at layer 2', unlock],
  ]
  for (const [isOwn, passOf] of passes) {
    const own = rows.filter(isOwn)
    expect(own.map((row) => row.Response)).toEqual(passOf(whole.run).responses)
    const expected = passOf(likely).logits.map((row, i) => row[listed[i].answer])
    const found = own.map((row) => Math.log(row['Right answer probability']))
    expect(largestError([found], [expected])).toBeLessThan(1e-3)
  }
})
