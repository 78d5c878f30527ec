// The benchmark's cases for written answers.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decimal, percent } from '../../src/shared/format'
import type { Run, Scored } from '../../src/shared/run'
import { range } from '../../src/main/stats/summaries'
import { baselineRun, type Bench, lastLine, lockbenchRun, python, script, type Timed, withHome } from './commands'
import { race, type Row, times } from './rows'

const PROMPTS = 64
const TOKENS = 32

const PEERS = {
  float32: { type: 'F32', targets: ['', ''] },
  '8bit': { type: 'Q8_0', targets: ['2×', '1×'] },
}

/** The sides take turns, and each is given the quickest of its `rounds`. */
export function decodingRows(bench: Bench, name: string, study: string, rounds: number, dtype = 'float32'): Row[] {
  const options = [study, '--prompts', String(PROMPTS), '--tokens', String(TOKENS)]
  const { type, targets } = PEERS[bench.precision ?? 'float32']
  const sides: Record<string, () => Timed> = {
    Lockbench: () => script(bench, 'decoding.ts', study, String(PROMPTS), String(TOKENS)),
    [`PyTorch in ${dtype}`]: () => lastLine(python('baseline.py', 'write', ...options, '--dtype', dtype)),
    ...(process.env.LLAMA_CPP && {
      [`llama.cpp in ${type}`]: () => lastLine(python('llama_cpp_peer.py', ...options, '--type', type)),
    }),
  }
  const runs = range(rounds).flatMap(() => Object.entries(sides).map(([side, time]) => ({ side, ...time() })))
  return Object.entries({ many: PROMPTS, one: 1 }).flatMap(([size, prompts]) => {
    const rateOf = (wanted: string): number =>
      (prompts * TOKENS) / Math.min(...runs.filter(({ side }) => side === wanted).map(({ timings }) => timings[size]))
    const [ours, ...peers] = Object.keys(sides).map((side) => ({ side, rate: rateOf(side) }))
    return peers.map(({ side, rate }, i): Row => {
      const work = `${name}: tokens a second for ${prompts} × ${TOKENS}, beside ${side}`
      return [work, decimal(rate), decimal(ours.rate), times(ours.rate / rate), targets[i]]
    })
  })
}

/** Random directions are left out, since each side draws its own. */
function textsOf(file: string): Map<string, string[]> {
  const { cells, steering } = JSON.parse(readFileSync(file, 'utf8')) as Run
  const named = steering
    .filter(({ direction }) => direction !== 'random')
    .map((row): [string, Scored] => [`${row.direction} ${row.layer} ${row.strength}`, row])
  return new Map([...Object.entries(cells), ...named].map(([name, scored]) => [name, scored!.responses!]))
}

export function writtenStudyRows(bench: Bench, name: string, study: string): Row[] {
  return withHome(bench, (home) => {
    const baseline = baselineRun(home, study)
    const own = lockbenchRun(home, study)
    const ours = textsOf(join(home, 'run.json'))
    const same = [...textsOf(join(home, 'baseline.json'))].flatMap(([pass, texts]) =>
      texts.map((text, i) => text === ours.get(pass)![i]),
    )
    const equal = same.filter(Boolean).length
    return [
      race(`${name}: the \`published\` study of written answers`, baseline.seconds, own.seconds, '4×'),
      [
        `${name}: its texts that equal PyTorch's`,
        '',
        `${equal} of ${same.length}`,
        percent(equal / same.length),
        '98%',
      ],
    ]
  })
}
