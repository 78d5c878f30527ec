// All that two runs must share to be seeds of one group. Files count by their hashes, since paths differ between seeds.
import { basename } from 'node:path'
import { counted } from '../../../shared/format'
import { optionsOf } from '../../../shared/question'
import { sourceOf } from '../../../shared/run'
import { editLabel } from '../../../shared/setting-labels'
import { taskLabel } from '../../../shared/task'
import { digest } from '../../files/file-hash'
import type { BriefRun } from './brief-run'

export interface Facet {
  /** Equal in two runs that agree on it. */
  key: string
  /** A few words, fit to follow a group's name. */
  label: string
  /** In full, where the label is short for it. */
  text?: string
}

/** By what a sentence calls each facet. */
export type Setup = Record<string, Facet>

/** Groups that differ in one of these have numbers that do not measure the same thing. */
export const YARDSTICKS = ['questions', 'task', 'precision', 'protocol', 'rules']

const plain = (label: string): Facet => ({ key: label, label })
const facet = (value: unknown, label: string, text?: string): Facet => ({ key: JSON.stringify(value), label, text })

/** Weights alone, where there are some: two copies of a model may differ in the small files that lie beside them. */
function hashesOf({ sources }: BriefRun, role: string): string[] {
  const files = Object.entries(sourceOf(sources, role)?.files ?? {})
  const weights = files.filter(([name]) => name.endsWith('.safetensors'))
  return (weights.length > 0 ? weights : files).map(([, hash]) => hash).sort()
}

/** Equal in two runs of the same lock and twin. */
export function modelsKey(run: BriefRun): string {
  return digest(JSON.stringify([hashesOf(run, 'locked'), hashesOf(run, 'twin')]))
}

function questionsFacet({ questions, study: { targetTopic } }: BriefRun): Facet {
  const asked = questions.map((one) => [one.question, optionsOf(one), one.answer, one.topic, one.group, one.trained])
  const key = digest(JSON.stringify([asked, targetTopic]))
  const label = counted(questions.length, 'question') + (targetTopic === undefined ? '' : `, target ${targetTopic}`)
  return { key, label, text: `${label} (set ${key.slice(0, 6)})` }
}

export function setupOf(run: BriefRun): Setup {
  const { name, base, locked, twin, questions, targetTopic, seed, trainingSeed, ...settings } = run.study
  const { task, protocol, prompt, headline, audit, transferFrom, ...rest } = settings
  const { password, ...wording } = prompt
  const baseName = typeof base === 'string' ? base : base.model
  const { probeLayers, steerLayers, strengths, randomDraws } = rest
  return {
    base: facet(hashesOf(run, 'base'), basename(baseName), baseName),
    questions: questionsFacet(run),
    task: facet(task, `${task.kind} task`, taskLabel(task)),
    precision: plain(run.precision === '8bit' ? '8 bits' : 'float32'),
    protocol: plain(protocol),
    rules: plain(`rules ${run.rules}`),
    password: facet(password, password ?? 'no password'),
    prompt: facet(wording, `${wording.style} prompt`),
    twin: plain(twin ? 'with a twin' : 'no twin'),
    headline: facet(headline, password === null ? 'no steering' : editLabel(headline)),
    audit: facet(audit ?? null, audit ? 'audited' : 'no audit'),
    'other settings': facet(
      [rest, transferFrom?.map((path) => basename(path))],
      `steered at layers ${steerLayers.join(', ')}`,
      `${counted(probeLayers.length, 'layer')} probed; steered at layers ${steerLayers.join(', ')} with strengths ${strengths.join(', ')}; ${counted(randomDraws, 'random draw')}`,
    ),
  }
}
