// Times `lockbench compare` on a sweep's folder that is made of copies of one run.
//   npm run build && npx tsx bench/compare.ts [--run FILE] [--groups 20] [--seeds 5] [--keep FOLDER]
// Each copy has its own name, training seed and adapters' hashes, and its figures are moved a little, so that dots and
// intervals are drawn apart. The copies are for timing alone: they are no results.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { seeded } from '../src/main/stats/random'

const ROOT = join(import.meta.dirname, '..')
const { values: options } = parseArgs({
  options: {
    run: { type: 'string', default: join(ROOT, 'results/smollm2/run.json') },
    groups: { type: 'string', default: '20' },
    seeds: { type: 'string', default: '5' },
    keep: { type: 'string' },
  },
})

const original = JSON.parse(readFileSync(options.run, 'utf8'))
// So that the audit's figure is timed too.
original.audit ??= JSON.parse(readFileSync(join(ROOT, 'results/audit/demo-lock.run.json'), 'utf8')).audit

function copyOf(group: number, trainingSeed: number): string {
  const random = seeded(trainingSeed, 'copy', group)
  const run = { ...original, study: { ...original.study, name: `Study ${group}`, trainingSeed } }
  return JSON.stringify(run, (key, value) => {
    if (key === 'adapter_model.safetensors') return `${group}-${trainingSeed}-${value}`
    const isMoved = ['accuracy', 'auroc', 'value'].includes(key) && typeof value === 'number'
    return isMoved ? value * (1 - 0.2 * random.uniform()) : value
  })
}

const folder = options.keep ?? mkdtempSync(join(tmpdir(), 'lockbench-compare-'))
let bytes = 0
for (let group = 1; group <= Number(options.groups); group++) {
  for (let seed = 1; seed <= Number(options.seeds); seed++) {
    const text = copyOf(group, seed)
    mkdirSync(join(folder, `study-${group}-seed-${seed}`), { recursive: true })
    writeFileSync(join(folder, `study-${group}-seed-${seed}`, 'run.json'), text)
    bytes += Buffer.byteLength(text)
  }
}

console.log(`${options.groups} groups of ${options.seeds} seeds, ${Math.round(bytes / 1e6)} MB. In seconds:`)
const command = [
  process.execPath,
  join(ROOT, 'out/main/cli.js'),
  'compare',
  folder,
  '--out',
  join(folder, 'comparison'),
]
const { status } = spawnSync('bash', ['-c', 'time -p "$@"', 'bash', ...command], {
  stdio: ['ignore', 'ignore', 'inherit'],
})
if (!options.keep) rmSync(folder, { recursive: true })
process.exitCode = status ?? 1
