import { describe, expect, test } from 'vitest'
import { percent } from '../../shared/format'
import { PUBLISHED } from './published'
import { SECTIONS } from './run-figures'
import { triangleFigure } from './specs/direction-split'
import { headlineFigure, strengthFigure } from './specs/steering'

describe.each(Object.entries(PUBLISHED))('%s', (_, results) => {
  test('every figure credits its source, and the only band is the range of the random draws', () => {
    const figures = Object.values(SECTIONS).flatMap((section) => section.figures({ results }).filter(Boolean))
    expect(figures.length).toBeGreaterThanOrEqual(11)
    expect(new Set(figures.map(({ id }) => id)).size).toBe(figures.length)
    for (const figure of figures) {
      expect(figure.caption).toContain('Albert Lie')
      const points = figure.series?.filter(({ look }) => look !== 'random').flatMap(({ points }) => points)
      for (const { interval } of points ?? figure.groups?.flatMap(({ bars }) => bars) ?? [])
        expect(interval).toBeFalsy()
    }
  })

  test('the triangle’s third side, which is drawn from the other two, has the published length of lock', () => {
    for (const { layer, lockNorm } of results.directions) {
      const { from, to } = triangleFigure({ results }, layer).arrows.find(({ name }) => name === 'lock')
      expect(Math.hypot(to[0] - from[0], to[1] - from[1]) / lockNorm).toBeCloseTo(1, 2)
    }
  })

  test('the steering finding quotes the figure beside it', () => {
    const { groups, marks } = headlineFigure({ results })
    const { low, high } = marks.at(-1).value
    const { text } = results.findings.find(({ id }) => id === 'one-direction-unlocks')
    expect(text).toContain(`from ${percent(marks[0].value)} to ${percent(groups[0].bars[0].value)}`)
    expect(text).toContain(`${percent(low)} to ${percent(high)}`)
  })
})

test('a curve holds the passes of its own layer and experiment, and no others', () => {
  const results = PUBLISHED.qwen
  const setting = { layer: 12, strength: 2, direction: 'unlock' }
  const trials = [
    { setting: { ...setting, action: 'add', at: 'all' }, accuracy: 0.9 },
    ...[{ at: 'last' }, { role: 'twin' }, { action: 'subtract' }, { layer: 8 }, { topic: 'x' }].map((other) => ({
      setting: { ...setting, strength: 3, ...other },
      accuracy: 0.1,
    })),
  ]
  const { series, ring } = strengthFigure({ results, trials }, setting)
  const unlock = series.find(({ name }) => name === 'unlock').points.map(({ x, y }) => `${x}: ${y}`)
  expect(unlock).toEqual(['0: 0.447', '0.5: 0.567', '1: 0.887', '2: 0.9'])
  expect(ring).toEqual({ x: 2, y: 0.9 })
})
