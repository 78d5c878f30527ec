// Slurm's own commands: `sbatch` for a job array, and `squeue` for which of its jobs have not ended.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { messageOf, UserError } from '../../../shared/errors'
import { note } from './terminal'

export interface JobArray {
  id: string
  /** Where `--clusters` sent it. */
  cluster?: string
}

/** The one form of `--array` that is left to the user: how many jobs may run at once. */
const AT_ONCE = /^--array=(%\d+)$/

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`
}

/** Before any model is downloaded for jobs that could not be submitted. */
export async function checkSbatch(options: string[]): Promise<void> {
  const own = options.find((option) => /^(-a|--array\b|--wrap\b)/.test(option) && !AT_ONCE.test(option))
  if (own !== undefined) {
    throw new UserError(
      `${own} cannot be passed to sbatch, since the sweep makes the array and its script. For four jobs at a time, give --array=%4.`,
    )
  }
  await promisify(execFile)('sbatch', ['--version']).catch((error: unknown) => Promise.reject(notRun('sbatch', error)))
}

function notRun(command: string, error: unknown): UserError {
  const { code, stderr } = error as { code?: string; stderr?: string }
  if (code === 'ENOENT') return new UserError(`${command} was not found. Use --slurm on a cluster's login node.`)
  return new UserError(`${command} failed: ${stderr?.trim() || messageOf(error)}`)
}

interface Submission {
  script: string
  count: number
  name: string
  logFolder: string
  /** The user's, which come last and so win. */
  options: string[]
  /** As soon as Slurm has taken it, which with `--wait` is long before sbatch ends. */
  onAccepted(array: JobArray): void
}

export async function sbatch({ script, count, name, logFolder, options, onAccepted }: Submission): Promise<void> {
  if (logFolder.includes('\\')) throw new UserError('Slurm cannot write its logs to a path with a backslash in it.')
  const atOnce = options.map((option) => AT_ONCE.exec(option)?.[1]).findLast(Boolean) ?? ''
  const child = spawn(
    'sbatch',
    [
      '--parsable',
      `--array=0-${count - 1}${atOnce}`,
      `--job-name=${name}`,
      `--output=${logFolder.replaceAll('%', '%%')}/%A_%a.log`,
      ...options.filter((option) => !AT_ONCE.test(option)),
      script,
    ],
    { stdio: ['ignore', 'pipe', 'pipe'] },
  )
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text))
  const ended = once(child, 'close').catch((error: unknown) => notRun('sbatch', error))
  let isAccepted = false
  for await (const line of createInterface(child.stdout)) {
    const [, id, cluster] = /^(\d+)(?:;(\S+))?$/.exec(line.trim()) ?? []
    if (id) onAccepted({ id, cluster })
    else note(line)
    isAccepted ||= Boolean(id)
  }
  const ending = await ended
  if (ending instanceof UserError) throw ending
  if (!isAccepted) throw new UserError(`sbatch submitted nothing.\n${stderr}`.trim())
  if (stderr) note(stderr.trim())
}

/** The positions in the array of its jobs that wait or run. */
export async function queuedJobs({ id, cluster }: JobArray): Promise<number[]> {
  // These filter what squeue lists, and a job that was filtered out would be submitted twice.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SQUEUE_')))
  const options = ['--noheader', '--all', '--array', '--format=%K', `--jobs=${id}`]
  try {
    const { stdout } = await promisify(execFile)('squeue', cluster ? [...options, `--clusters=${cluster}`] : options, {
      env,
    })
    return (stdout.match(/^\d+$/gm) ?? []).map(Number)
  } catch (error) {
    // Slurm forgets a job some minutes after its end.
    if (/Invalid job id/i.test((error as { stderr?: string }).stderr ?? '')) return []
    throw notRun('squeue', error)
  }
}
