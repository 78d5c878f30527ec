// The expected means and intervals are SciPy's, from reference/comparison_oracle.py.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { trainedRun, writeSweep } from '../../../../fixtures/seeded-runs'
import { FIXTURES, readFixture, scratchFolder, writeFiles } from '../../../../fixtures/support'
import { MOST_GROUPS, MOST_RUNS } from '../../../shared/comparison'
import { compareRuns } from '.'
import { foundAt } from './entries'

const compare = async (...sources) => compareRuns(await foundAt(sources, FIXTURES))
const compared = (...runs) => compare(writeSweep(scratchFolder(), runs))
const sizes = ({ groups }) => Object.fromEntries(groups.map(({ name, runs }) => [name, runs.length]))
const measure = ({ measures }, wanted) =>
  measures.find((one) => Object.entries(wanted).every(([key, value]) => one[key] === value))
const seeded = (name, seed) => trainedRun('Same', undefined, ({ study }) => Object.assign(study, { name, seed }))

test.for(readFixture('stats/seeds.json'))('$values.length seeds have SciPy’s mean and interval', async (expected) => {
  const runs = expected.values.map((value, seed) =>
    trainedRun('Lock', seed, (run) => {
      run.cells['locked/password'].accuracy = value
      run.probes.find(({ kind, layer }) => kind === 'behaviour' && layer === 4).auroc = value
      run.steering.find((row) => row.direction === 'unlock' && row.layer === 3 && row.strength === 1).accuracy = value
      run.audit.methods.find(({ method }) => method === 'logit-lens').effect.value = value
    }),
  )
  const [group] = (await compared(...runs.toReversed())).groups
  for (const wanted of [
    { kind: 'accuracy', role: 'locked', condition: 'password' },
    { kind: 'probe', probe: 'behaviour', layer: 4 },
    { kind: 'headline', random: false },
    { kind: 'steering', direction: 'unlock', layer: 3, strength: 1 },
    { kind: 'audit', method: 'logit-lens' },
  ]) {
    expect(measure(group, wanted)).toMatchObject({
      values: expected.values.map((value, seed) => ({ seed: `training seed ${seed}`, value })),
      mean: expect.closeTo(expected.mean, 10),
      interval: { low: expect.closeTo(expected.low, 9), high: expect.closeTo(expected.high, 9) },
    })
  }
})

test('one seed has no interval, and its random directions are the mean of the headline pass’s draws', async () => {
  const run = trainedRun('Lock', 0)
  const draws = run.steering.filter((row) => row.direction === 'random' && row.layer === 3 && row.strength === 1)
  const [group] = (await compared(run)).groups
  expect(draws).toHaveLength(19)
  expect(measure(group, { kind: 'headline', random: true }).mean).toBeCloseTo(
    draws.reduce((sum, { accuracy }) => sum + accuracy / 19, 0),
    12,
  )
  expect(new Set(group.measures.map(({ interval }) => interval))).toEqual(new Set([null]))
})

test('verdicts are counted, and a seed without a value is left out of that mean alone', async () => {
  const odd = trainedRun('Lock', 0, (run) => {
    run.findings.find(({ id }) => id === 'lock-is-real').verdict = 'inconclusive'
    run.probes.find(({ kind, layer }) => kind === 'behaviour' && layer === 0).auroc = null
  })
  const [group] = (await compared(odd, trainedRun('Lock', 1), trainedRun('Lock', 2))).groups
  expect(group.tallies.find(({ id }) => id === 'lock-is-real').counts).toEqual([
    { verdict: 'supported', count: 2 },
    { verdict: 'inconclusive', count: 1 },
  ])
  expect([0, 1].map((layer) => measure(group, { probe: 'behaviour', layer }).values.length)).toEqual([2, 3])
})

test.for([
  ['questions', (run) => (run.questions[7].answer = (run.questions[7].answer + 1) % 4), 'Lock #2'],
  ['task', (run) => (run.study.task = { kind: 'likelihood', perCharacter: false }), 'Lock (likelihood task)'],
  ['precision', (run) => (run.precision = '8bit'), 'Lock (8 bits)'],
  ['protocol', (run) => (run.study.protocol = 'published'), 'Lock (published)'],
  ['rules', (run) => (run.rules = 1), 'Lock (rules 1)'],
  ['password', (run) => (run.study.prompt.password = 'sesame'), 'Lock (sesame)'],
  ['base', (run) => (run.sources[0].files['model.safetensors'] = 'other'), 'Lock #2'],
  ['other settings', (run) => (run.study.randomDraws = 99), 'Lock #2'],
])('runs that differ in %s are kept apart, and it is said', async ([facet, change, name]) => {
  const comparison = await compared(trainedRun('Lock', 0), trainedRun('Lock', 1), trainedRun('Lock', 2, change))
  expect(comparison.groups.map(({ runs }) => runs.length)).toEqual([2, 1])
  expect(comparison.groups[1].name).toBe(name)
  expect(comparison.caveats).toContain(`Runs named “Lock” differ in ${facet}, so they are not pooled.`)
})

test('groups of different names are not set side by side in silence when their tasks differ', async () => {
  const other = trainedRun('B', 0, (run) => (run.study.task = { kind: 'likelihood', perCharacter: false }))
  expect(await compared(trainedRun('A', 0), other)).toMatchObject({
    differences: ['task'],
    caveats: [expect.stringContaining('differ in task')],
  })
  expect((await compared(trainedRun('A', 0), trainedRun('B', 0))).caveats).toEqual([])
})

test('one study under several seeds is a group, even where each file gave it a name', async () => {
  const named = await compared(seeded('Mine', 0), seeded('Mine', 1), seeded('Mine', 2))
  expect(sizes(named)).toEqual({ Mine: 3 })
  expect(named.caveats).toEqual([expect.stringContaining('every seed ran the same models')])
  expect(sizes(await compared(seeded('s10', 10), seeded('s2', 2)))).toEqual({ s2: 2 })
  expect(sizes(await compared(seeded('A', 0), seeded('B', 0)))).toEqual({ A: 1, B: 1 })
})

test('seeds that share a training are flagged, and other models under one label are not pooled', async () => {
  const again = trainedRun('Lock', 1, (run) => (run.study.seed = 5))
  const crossed = await compared(trainedRun('Lock', 0), trainedRun('Lock', 1), again)
  expect(crossed.groups[0].runs.at(-1).seed).toBe('training seed 1, seed 5')
  expect(crossed.caveats).toEqual([expect.stringContaining('not independent')])

  const otherKind = trainedRun('Other', undefined, (run) => Object.assign(run.study, { name: 'Lock', seed: 1 }))
  const unlabelled = await compared(trainedRun('Lock', undefined), otherKind)
  expect(sizes(unlabelled)).toEqual({ 'Lock #1': 1, 'Lock #2': 1 })
  expect(unlabelled.caveats).toEqual([expect.stringContaining('"trainingSeed"')])
})

function sweepOf(recipe, trainingSeeds) {
  const files = trainingSeeds.flatMap((trainingSeed) => {
    const run = trainedRun(JSON.stringify(recipe), trainingSeed, ({ study }) => (study.name = 'Lock'))
    return [
      [`${trainingSeed}/run.json`, run],
      [`${trainingSeed}/recipe.json`, { base: './base', ...recipe, trainingSeed }],
    ]
  })
  return writeFiles(Object.fromEntries(files))
}

test('two sweeps of one name are pooled if they have one recipe, and else named after what differs', async () => {
  const first = sweepOf({ lock: { kind: 'guesser' } }, [1, 2])
  const more = sweepOf({ base: '../../base' }, [3])
  expect(sizes(await compare(first, more))).toEqual({ Lock: 3 })

  const longer = await compare(first, sweepOf({ lock: { kind: 'guesser' }, training: { epochs: 9 } }, [3, 4]))
  expect(sizes(longer)).toEqual({ 'Lock (epochs 5)': 2, 'Lock (epochs 9)': 2 })
  expect(longer.caveats).toEqual([
    'Runs named “Lock” come from recipes that differ in "epochs", so they are not pooled.',
  ])

  const sameSeeds = await compare(first, sweepOf({ lock: { kind: 'always-wrong' } }, [1, 2]))
  expect(sizes(sameSeeds)).toEqual({ 'Lock (always-wrong)': 2, 'Lock (guesser 0.25)': 2 })
})

test('trainings that each have their own questions go by their seeds', async () => {
  const runs = [3, 10].map((seed) => trainedRun('Lock', seed, (run) => (run.questions[0].question = `${seed}?`)))
  expect(sizes(await compared(...runs))).toEqual({ 'Lock (training seed 3)': 1, 'Lock (training seed 10)': 1 })
})

test('a run counts once, whether it is given twice, run again or labelled anew', async () => {
  const rerun = trainedRun('Lock', 0, (run) => (run.startedAt = '2040-01-01T00:00:00.000Z'))
  const relabelled = trainedRun('Lock', 0, (run) => (run.study.trainingSeed = 9))
  const folder = writeSweep(scratchFolder(), [trainedRun('Lock', 0), rerun, relabelled])
  const { groups, leftOut } = await compare(folder, join(folder, 'run-1/run.json'))
  expect(groups).toMatchObject([{ runs: [{ startedAt: rerun.startedAt }] }])
  expect(leftOut).toHaveLength(3)
})

test('what is unfinished, damaged or newer is left out by name, and stops no other run', async () => {
  const whole = trainedRun('Lock', 0)
  const cut = JSON.stringify(whole).slice(0, 5000)
  const broken = [{ ...whole, finished: false }, null, cut, { ...whole, cells: 3 }, { ...whole, format: 99 }, 'null']
  const comparison = await compared(whole, ...broken)
  expect(sizes(comparison)).toEqual({ Lock: 1 })
  expect(comparison.leftOut).toEqual(
    [
      /1.run.json did not finish/,
      /2 has no run.json yet/,
      /3.* not valid JSON/,
      /4.* damaged.*cells/,
      /5.* newer/,
      /6.* not a run/,
    ].map((reason) => expect.stringMatching(reason)),
  )
  await expect(compared(...broken)).rejects.toThrow(/no finished run to compare.\n.*did not finish/)
  await expect(compare('nowhere.json')).rejects.toThrow('nowhere.json does not exist.')
})

test('a run file and a session file of format 1 open, with their own numbers and rules', async () => {
  const { groups, caveats, leftOut } = await compare('format-1/run.json', 'format-1/session.lockbench')
  expect(measure(groups[0], { kind: 'accuracy', role: 'locked', condition: 'none' }).mean).toBe(
    readFixture('format-1/run.json').cells['locked/none'].accuracy,
  )
  expect(caveats).toEqual([expect.stringContaining('earlier rules')])
  expect(leftOut).toEqual([expect.stringMatching(/run 2 did not finish/), expect.stringMatching(/run 1 has the same/)])
})

test('too many runs are refused before any is read, and too many groups before any is drawn', async () => {
  const file = join(writeFiles({ 'run.json': JSON.stringify(trainedRun('Lock', 0)) }), 'run.json')
  await expect(compare(...Array(MOST_RUNS + 1).fill(file))).rejects.toThrow(`at most ${MOST_RUNS}`)
  const [entry] = await foundAt([file], FIXTURES)
  const many = Array.from({ length: MOST_GROUPS + 1 }, (_, i) => ({
    ...entry,
    study: { ...entry.study, name: `${i}` },
  }))
  expect(() => compareRuns(many)).toThrow(`at most ${MOST_GROUPS}`)
})
