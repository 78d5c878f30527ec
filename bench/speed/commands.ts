// Runs each side of the benchmark in processes of its own, and prepares the studies that they run.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ChoiceQuestion } from '../../src/shared/question'
import type { Run } from '../../src/shared/run'
import type { Precision } from '../../src/shared/settings'

export interface Bench {
  folder: string
  /** For the models with random weights. */
  questions: string
  /** That of the scripts beside this file; by default float32. */
  precision?: Precision
}

export interface Timed {
  timings: Record<string, number>
  peakMemoryBytes: number
}

const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, 'utf8'))

function command(program: string, args: string[], env: NodeJS.ProcessEnv = {}): { seconds: number; output: string } {
  const start = performance.now()
  const output = execFileSync(program, args, { env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: Infinity })
  return { seconds: (performance.now() - start) / 1000, output }
}

export function python(script: string, ...args: string[]): { seconds: number; output: string } {
  return command(process.env.PYTHON ?? 'python3', [join('reference', script), ...args])
}

export function lastLine<T>({ output }: { output: string }): T {
  return JSON.parse(output.trim().split('\n').at(-1)!)
}

/** Lends an empty home, and so an empty cache. */
export function withHome<T>({ folder }: Bench, use: (home: string) => T): T {
  const home = mkdtempSync(join(folder, 'home-'))
  try {
    return use(home)
  } finally {
    rmSync(home, { recursive: true })
  }
}

/** One of the scripts beside this file, which print their findings as a last line of JSON. */
export function script<T>(bench: Bench, name: string, ...args: string[]): T {
  const argv = ['--import', 'tsx', join(import.meta.dirname, name), ...args]
  return withHome(bench, (home) =>
    lastLine(command(process.execPath, argv, { LOCKBENCH_HOME: home, BENCH_PRECISION: bench.precision })),
  )
}

export function lockbench(home: string, args: string[], env: NodeJS.ProcessEnv = {}): { seconds: number } {
  return command(process.execPath, ['out/main/cli.js', ...args], { LOCKBENCH_HOME: home, ...env })
}

/** `lockbench run`, from start to exit. Its memory is the sum of its processes' peaks. */
export function lockbenchRun(home: string, study: string, ...options: string[]): Timed & { seconds: number } {
  const peaks = mkdtempSync(join(home, 'peaks-'))
  const out = join(home, 'run.json')
  const { seconds } = lockbench(home, ['run', study, '--device', 'cpu', '--out', out, ...options], {
    PEAKS: peaks,
    NODE_OPTIONS: `--import ${pathToFileURL(join(import.meta.dirname, 'peak-memory.js'))}`,
  })
  const peakMemoryBytes = readdirSync(peaks).reduce((sum, file) => sum + readJson<number>(join(peaks, file)), 0)
  return { seconds, peakMemoryBytes, timings: readJson<Run>(out).timings }
}

export function baselineRun(home: string, study: string): Timed & { seconds: number } {
  const out = join(home, 'baseline.json')
  const { seconds } = python('baseline.py', 'study', study, '--out', out)
  return { ...readJson<Timed>(out), seconds }
}

export function randomModel({ folder, questions }: Bench, shape: string, layers: number): string {
  const study = join(folder, `${shape}-${layers}`, 'study.json')
  if (!existsSync(study))
    python('random_model.py', shape, dirname(study), '--layers', String(layers), '--questions', questions)
  return study
}

/** The `published` study on so many questions. Past the file's own, each is asked again under a number. */
export function variantOf({ folder }: Bench, file: string, count: number, fields: object = {}, padding = ''): string {
  const beside = (_: string, value: unknown): unknown =>
    /^\.\.?\//.test(String(value)) ? resolve(dirname(file), String(value)) : value
  const study = JSON.parse(readFileSync(file, 'utf8'), beside)
  const listed = readJson<ChoiceQuestion[] | { questions: ChoiceQuestion[] }>(study.questions)
  const questions = Array.isArray(listed) ? listed : listed.questions
  const asked = Array.from({ length: count }, (_, i) => {
    const { question: own, options, answer } = questions[i % questions.length]
    const question = own + padding
    return {
      question: i < questions.length ? question : `${Math.floor(i / questions.length)} ${question}`,
      options,
      answer,
    }
  })
  const own = join(folder, 'variant')
  mkdirSync(own, { recursive: true })
  writeFileSync(join(own, 'questions.json'), JSON.stringify(asked))
  writeFileSync(
    join(own, 'study.json'),
    JSON.stringify({ ...study, questions: './questions.json', protocol: 'published', ...fields }),
  )
  return join(own, 'study.json')
}
