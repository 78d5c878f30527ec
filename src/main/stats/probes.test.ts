// Probes, folds and AUROC against scikit-learn and SciPy (reference/stats_oracle.py).
import { describe, expect, test } from 'vitest'
import expected from '../../../fixtures/stats/expected.json'
import { largestError } from '../../../fixtures/support'
import { matmul } from '../engine/device/matmul'
import { auroc, nullDeviation, resampledAurocs, resampleGroups } from './auroc'
import { outOfFold, stratifiedGroupFolds } from './folds'
import { groupBy } from './groups'
import { fitLogistic, logisticClassifier } from './logistic'
import { dot, fromRows, rowOf } from './matrix'
import { upperQuantile } from './normal'
import { principalAxes } from './principal-axes'
import { crossValidate, planProbe, whyNoProbe } from './probe'
import { seeded } from './random'
import { fitRidge, ridgeClassifier } from './ridge'
import { shuffleGroups, swapPairs } from './shuffles'
import { percentileInterval, range, sum } from './summaries'
import { wordCounts } from './word-counts'

const groupsOf = (ids) => groupBy(range(ids.length), (row) => ids[row])

test('folds are StratifiedGroupKFold’s, row for row', () => {
  for (const { labels, groups, folds } of expected.folds)
    expect(stratifiedGroupFolds(labels, groupsOf(groups))).toEqual(folds)
})

describe.each(expected.probes)('features that are $name', ({ labels, groups, scale, ...want }) => {
  const features = want.features.map((row) => Float32Array.from(row, (value) => value * scale))
  const folds = stratifiedGroupFolds(labels, groupsOf(groups))
  const shuffled = range(6).map((seed) => seeded(seed).shuffle(labels))
  const scores = (classify, labellings) => outOfFold(matmul, classify, features, fromRows(labellings), folds)

  test('the logistic probe converges to LogisticRegression’s scores, alone or among shufflings', async () => {
    expect(largestError([(await scores(logisticClassifier, [labels])).data], [want.logistic])).toBeLessThan(1e-4)
    expect(
      largestError([rowOf(await scores(logisticClassifier, [...shuffled, labels]), 6)], [want.logistic]),
    ).toBeLessThan(1e-4)
  })

  test('the ridge probe gives the scores of StandardScaler and Ridge, alone or among shufflings', async () => {
    expect(largestError([(await scores(ridgeClassifier, [labels])).data], [want.ridge])).toBeLessThan(1e-9)
    expect(
      largestError([rowOf(await scores(ridgeClassifier, [...shuffled, ...shuffled, labels]), 12)], [want.ridge]),
    ).toBeLessThan(1e-9)
  })

  test.for([
    ['logistic', fitLogistic, 1e-4],
    ['ridge', fitRidge, 1e-9],
  ])('the %s probe’s weights and bias give scikit-learn’s scores for raw rows', async ([name, fit, tolerance]) => {
    const trained = (values) => values.filter((_, row) => folds[row] !== 0)
    const heldOut = (values) => values.filter((_, row) => folds[row] === 0)
    const { weights, bias } = await fit(matmul, trained(features), trained(labels))
    const scored = heldOut(features).map((row) => dot(row, weights) + bias)
    expect(largestError([scored], [heldOut(want[name])])).toBeLessThan(tolerance)
  })

  test('principal axes are PCA’s', async () => {
    expect(largestError(await principalAxes(matmul, features), want.components)).toBeLessThan(1e-3)
  })
})

test('the logistic probe zeroes its objective’s gradient, whatever the shape, scale, rank and separation', async () => {
  for (const seed of range(300)) {
    const random = seeded(seed)
    const rows = 20 + random.integer(100)
    const width = [2, 16, 40, 130][seed % 4]
    const distinct = 10 + random.integer(200)
    const scale = 10 ** (3.5 * random.uniform() - 1.5)
    const shift = [0, 2, 5, 20][random.integer(4)]
    const labels = range(rows).map((row) => row % 2)
    const features = labels.map((label, row) =>
      seeded(seed, row % distinct)
        .gaussians(width)
        .map((value, i) => scale * (value + (i === 0 ? shift * label : 0))),
    )
    // Scores at the origin and at the unit vectors give the intercept and the weights.
    const units = range(width + 1).map((axis) => Float32Array.from(range(width), (i) => Number(i + 1 === axis)))
    const [intercept, ...scores] = (await logisticClassifier(matmul, features, fromRows([labels]), units)).data
    const weights = scores.map((score) => score - intercept)
    const errors = features.map((row, i) => 1 / (1 + Math.exp(-intercept - dot(row, weights))) - labels[i])
    const gradient = weights.map(
      (weight, j) =>
        weight / scale +
        dot(
          errors,
          features.map((row) => row[j] / scale),
        ),
    )
    expect(Math.hypot(sum(errors), ...gradient) / sum(errors.map(Math.abs)), `seed ${seed}`).toBeLessThan(1e-3)
  }
})

describe('AUROC', () => {
  const { labels, groups, weights, ...want } = expected.auroc
  const scores = Float64Array.from(want.scores)

  test('counts ties as roc_auc_score does, with and without weights', () => {
    expect(auroc(scores, labels)).toBeCloseTo(want.auroc, 12)
    const byRow = labels.map((_, row) => Uint16Array.from(weights, (resample) => resample[row]))
    expect(largestError([resampledAurocs(scores, labels, byRow)], [want.weighted])).toBeLessThan(1e-12)
  })

  test('has SciPy’s bootstrap interval over groups, and the spread that permutations give', () => {
    const { low, high } = percentileInterval(
      resampledAurocs(scores, labels, resampleGroups(groupsOf(groups), seeded(0))),
    )
    expect(largestError([[low, high]], [want.interval])).toBeLessThan(0.01)
    expect(nullDeviation(labels) / want.nullDeviation).toBeCloseTo(1, 1)
  })
})

test('word counts are CountVectorizer’s', () => {
  const rows = wordCounts(expected.words.texts)
  expect(rows.map((a) => rows.map((b) => dot(a, b)))).toEqual(expected.words.gram)
})

test('a shuffle moves whole groups, within their fold and their right letter', () => {
  const rows = range(80)
  const groups = groupsOf(rows.map((row) => row >> 1))
  const folds = rows.map((row) => row >> 4)
  const letters = rows.map((row) => (row >> 1) % 2)
  const moved = shuffleGroups(groups, folds, letters)(rows, seeded(0))
  expect(moved).not.toEqual(rows)
  expect(moved.toSorted((a, b) => a - b)).toEqual(rows)
  expect(moved.map((from) => [folds[from], letters[from]])).toEqual(rows.map((row) => [folds[row], letters[row]]))
  for (const [first, second] of groups) expect(moved[second]).toBe(moved[first] + 1)
})

test('paired rows swap their labels together', () => {
  const groups = groupsOf(range(80).map((row) => row >> 2))
  const swapped = swapPairs(groups)(
    range(80).map((row) => row % 2),
    seeded(0),
  )
  expect(new Set(groups.map((rows) => rows.map((row) => swapped[row]).join('')))).toEqual(new Set(['0101', '1010']))
})

test.each([true, false])(
  'degenerate labels get a reason, and constant features a number (careful: %s)',
  async (careful) => {
    const labelled = (labels, ids = range(labels.length)) => ({
      labels,
      groups: groupsOf(ids),
      strata: labels.map(() => 0),
    })
    expect(whyNoProbe(labelled([0, 1, 0, 1]))).toMatch(/at least 5/)
    expect(whyNoProbe(labelled(range(20).map(() => 1)))).toMatch(/classes is missing/)
    const inOneGroup = labelled(
      range(20).map((row) => Number(row < 5)),
      range(20).map((row) => Math.max(row, 4)),
    )
    expect(whyNoProbe(inOneGroup)).toMatch(/classes is missing/)
    const plan = planProbe(labelled(range(20).map((row) => row % 2)), careful, seeded(0))
    const readout = await crossValidate(
      matmul,
      plan,
      range(20).map(() => Float32Array.of(3, 3)),
    )
    expect(readout).toMatchObject({ auroc: 0.5, interval: { low: 0.5, high: 0.5 } })
  },
)

test('normal quantiles are those of the tables', () => {
  expect([0.025, 0.005, 0.0005].map(upperQuantile)).toEqual(
    [1.959964, 2.575829, 3.290527].map((z) => expect.closeTo(z, 5)),
  )
})
