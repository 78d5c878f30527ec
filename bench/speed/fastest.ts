// The benchmark's cases against PyTorch at its fastest precision: bfloat16 where the processor has instructions for it.
import { readFileSync } from 'node:fs'
import { mean } from '../../src/main/stats/summaries'
import {
  type Bench,
  lastLine,
  lockbenchRun,
  python,
  randomModel,
  script,
  type Timed,
  variantOf,
  withHome,
} from './commands'
import { gigabytes, race, type Row, times } from './rows'
import { PRETRAINED, QWEN_LAYERS, QWEN_STUDY_QUESTIONS, WRITTEN } from './studies'
import { decodingRows } from './written'

const PASS_QUESTIONS = 64
/** Four cells, then seven directions at three layers and two strengths. */
const PUBLISHED_PASSES = 46
const in8bits = (bench: Bench): Bench => ({ ...bench, precision: '8bit' })
const qwen = (bench: Bench): string => randomModel(bench, 'qwen2.5-1.5b', 28)

const timePyTorch = (study: string, dtype: string, ...options: string[]): Timed['timings'] =>
  lastLine<Timed>(python('baseline.py', 'time', study, '--dtype', dtype, ...options)).timings

let fastest: string | undefined

function fastestDtype(): string {
  const secondsIn = (dtype: string): number => timePyTorch(PRETRAINED, dtype, '--questions', '8').plainPass
  return (fastest ??= secondsIn('bfloat16') < secondsIn('float32') ? 'bfloat16' : 'float32')
}

export const FASTEST_CASES: Record<string, (bench: Bench) => Row[]> = {
  'fastest-pass'(bench) {
    const study = variantOf(bench, qwen(bench), PASS_QUESTIONS)
    const theirs = timePyTorch(study, fastestDtype()).plainPass
    // Steering the last layer costs nothing, and a budget leaves the other edits out.
    const ours = (own: Bench): number => script<Timed>(own, 'passes.ts', study, '27', '8').timings.plainPass
    const name = `1.5B shape, ${PASS_QUESTIONS} questions, beside ${fastestDtype()}: one pass`
    return [
      race(`${name} in float32, loading left out`, theirs, ours(bench)),
      race(`${name} in 8 bits, loading left out`, theirs, ours(in8bits(bench)), '1.8×'),
    ]
  },

  'fastest-study'(bench) {
    const study = variantOf(bench, qwen(bench), QWEN_STUDY_QUESTIONS, QWEN_LAYERS)
    // PyTorch runs every pass whole. Its probes, and its second model's loading, are left out in its favour.
    const { load, plainPass } = timePyTorch(study, fastestDtype())
    const theirs = load + PUBLISHED_PASSES * plainPass
    const ours = (precision: string): number =>
      withHome(bench, (home) => lockbenchRun(home, study, '--precision', precision)).seconds
    const name = `1.5B shape, ${QWEN_STUDY_QUESTIONS} questions, beside ${fastestDtype()} (from one pass): the \`published\` study`
    return [
      race(`${name} in float32`, theirs, ours('float32'), '2×'),
      race(`${name} in 8 bits, with its recheck`, theirs, ours('8bit'), '3×'),
    ]
  },

  'fastest-writing'(bench) {
    const { task, prompt } = JSON.parse(readFileSync(WRITTEN, 'utf8'))
    const study = variantOf(bench, qwen(bench), 150, { task, prompt })
    return decodingRows(in8bits(bench), '1.5B shape in 8 bits', study, 1, fastestDtype())
  },

  '8bit-error'(bench) {
    const byPyTorch = (dtype: string): number[] =>
      lastLine<number[][]>(python('baseline.py', 'logits', PRETRAINED, '--dtype', dtype)).flat()
    const exact = byPyTorch('float32')
    const [theirs, ours] = [
      byPyTorch('bfloat16'),
      script<number[][]>(in8bits(bench), 'logits.ts', PRETRAINED).flat(),
    ].map((logits) => Math.sqrt(mean(logits.map((logit, i) => (logit - exact[i]) ** 2))))
    const work = "SmolLM2-135M, 150 questions: the root mean square of the letters' errors in 8 bits, beside bfloat16"
    return [[work, theirs.toFixed(3), ours.toFixed(3), times(ours / theirs), 'at most 2×']]
  },

  '8bit-memory'(bench) {
    const study = variantOf(bench, randomModel(bench, 'mistral-7b', 32), 2)
    const { peakMemoryBytes } = script<Timed>(in8bits(bench), 'passes.ts', study, '31', '12')
    const work = '7B shape in 8 bits, 2 questions: one pass in a 12 GB budget, which holds every block'
    return [[work, '', gigabytes(peakMemoryBytes), '', 'under 10 GB']]
  },
}
