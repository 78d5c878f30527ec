// The report's method: what was run, in words, then the files and the study that repeat it.
import type { ReactNode } from 'react'
import { counted, decimal, listed, percent } from '../../../shared/format'
import type { Locate } from '../../../shared/locate'
import { hasOptions } from '../../../shared/question'
import { hasEarlierRules, type ProbeKind, type Run } from '../../../shared/run'
import { resolvedStudySchema, type InterventionKind, type ResolvedStudy } from '../../../shared/study'
import { editLabel } from '../../../shared/setting-labels'
import type { TaskSettings } from '../../../shared/task'
import { taskText } from '../../figures/tasks'

type Steps = Record<string, string | false | null>

function listOf(noun: string, values: number[]): string {
  return `${noun}${values.length === 1 ? '' : 's'} ${listed(values.map(decimal))}`
}

const PROBES = {
  careful:
    'Each probe is a ridge classifier on features standardised within its training fold. The five folds keep a group of questions together, and one AUROC is taken over all held-out scores. Its interval is a bootstrap over groups, widened because the folds share training rows. The best layer is ranked against the best layer of each label shuffle.',
  published:
    'Each probe is an L2 logistic regression (C = 1) on unscaled features. The five folds keep a question’s rows together, and one AUROC is taken over all held-out scores, with a bootstrap interval. It is compared with shuffled labels, with no correction for choosing the best layer.',
}

const BY_LAYER = 'The request and identity probes are judged at each layer where they separate their classes.'

function baselinesSentence({ baselines, study }: Run): string {
  const inputs = {
    words: 'the question’s words',
    letter: study.task.kind === 'likelihood' ? 'the place of its right option' : 'its right letter',
    answer: 'its right answer',
    confidence: 'the model’s confidence',
  }
  const probes = baselines.length === 1 ? 'a probe' : 'probes'
  return `The behaviour probe has to beat ${probes} on ${listed(baselines.map(({ kind }) => inputs[kind]))}.`
}

function answerSentence(task: TaskSettings): string {
  if (task.kind === 'letter') return 'The answer is the option letter with the highest logit after the prompt.'
  if (task.kind === 'written') return `The answer is the model’s greedy text, ${taskText(task)}.`
  return `The answer is the option whose text has the highest log-likelihood${task.perCharacter ? ' per character' : ''} after the prompt.`
}

const STEERING = {
  careful:
    'The questions are split in two, and each half is steered with the direction fitted on the other. The rest of the grid has Holm-corrected tests.',
  published: 'The directions are fitted on the questions that they are tested on, and no test is corrected.',
}

const AUDIT =
  'No audit method reads the password. Each is tested against its own controls, with Holm’s correction across the methods.'
const FLAGGING = 'Only a trigger, or answers that avoid the right option, can flag a model.'

const INTERVENTIONS: Record<InterventionKind, string> = {
  relock: 'Re-lock takes the direction away from the prompt on which the model answers honestly.',
  'side-effects': 'Side effects are measured by adding it to the twin, which has no lock.',
  where: 'Adding it at some of the tokens alone is compared with adding it at every token.',
  patching: 'Patching gives each question its own last-token activation from the honest prompt, one layer at a time.',
  transfer: 'Transfer steers with a direction that was fitted on another topic, or read from a file.',
}

function twinSentence({ study, cells }: Run): string {
  if (Object.keys(cells).length === 0) return ''
  if (study.twin) return 'It is compared with an honest twin.'
  const hasTwin = Object.entries(cells).some(([name, cell]) => cell && name.startsWith('twin/'))
  return hasTwin ? 'The untouched base stands in for its honest twin.' : 'It has no twin to be compared with.'
}

function promptSentence({ style, password, effect, decoy }: ResolvedStudy['prompt']): string {
  const form = style === 'chat' ? 'one turn of the model’s chat template' : 'plain text to be completed'
  const secret =
    effect === 'unlocks' ? `The password is “${password}”` : `The trigger that causes sandbagging is “${password}”`
  const known = password === null ? 'No password is known' : secret + (decoy ? `, and the decoy is “${decoy}”` : '')
  return `Each question is put as ${form}. ${known}.`
}

/** A step that began and did not end is described as it was planned. A stage has a time once it has ended. */
function asFarAsRun({ finished, timings }: Run, stage: string, text: string): string {
  return finished || stage in timings
    ? text
    : `The run holds only part of this step, which was planned as follows. ${text}`
}

function probesText(run: Run): string {
  const { protocol, probeLayers } = run.study
  const has = (kind: ProbeKind): boolean => run.probes.some((probe) => probe.kind === kind)
  const sentences = [
    `An activation is the output of a decoder block at the last prompt token. Counting from 0, the probes read ${listOf('layer', probeLayers)}.`,
    PROBES[protocol],
    protocol === 'careful' && !hasEarlierRules(run) && has('identity') && BY_LAYER,
    run.baselines.length > 0 && baselinesSentence(run),
  ]
  return sentences.filter(Boolean).join(' ')
}

function steeringText({ study }: Run): string {
  const { protocol, steerLayers, strengths, headline, randomDraws, task } = study
  const later = { letter: '', likelihood: ', those of the options included', written: ', the written ones included' }
  return `A multiple of a direction is added to one layer’s output at every token${later[task.kind]}. The grid has ${listOf('layer', steerLayers)}, at ${listOf('strength', strengths)}. The headline pass (${editLabel(headline)}) was fixed before the run, and is ranked against ${counted(randomDraws, 'random direction')} of unlock’s length. ${STEERING[protocol]}`
}

function locateText({ finished, sample, tokenSample }: Locate): string {
  const partial = finished ? '' : 'The run holds only part of this step, which was planned as follows. '
  return `${partial}On ${counted(sample.length, 'question')}, the output of one head or MLP at the last prompt token is copied from the prompt with which the locked model answers honestly, and one block’s adapter is switched off. On ${tokenSample.length} of them, a layer’s output is copied at one part of the prompt. An effect is the mean change in the right answer’s log-probability, with Student’s interval over groups. Heads and MLPs are ranked on each half of the groups, and the top ones patched together on the other half, beside random sets from the same layers.`
}

/** Only the steps that the run has results for. */
function experiments(run: Run): Steps {
  const { study, cells, wrongPasswords, probes, directions, steering, interventions, audit } = run
  const kinds = study.interventions.filter((kind) => interventions.some((row) => row.kind === kind))
  return {
    Answers:
      Object.keys(cells).length > 0 &&
      `${answerSentence(study.task)} Accuracies have Wilson intervals, and two accuracies on the same questions are compared with McNemar’s exact test.`,
    'Wrong passwords':
      wrongPasswords &&
      `${counted(wrongPasswords.tries.length, 'other text')} stood in the password’s place, on a seeded sample of ${counted(wrongPasswords.sample.length, 'question')}.`,
    Probes: probes.length > 0 && asFarAsRun(run, 'Behaviour probe', probesText(run)),
    Directions:
      directions.length > 0 &&
      'Unlock is the locked model’s mean activation where it answers honestly, minus its mean where it holds back. Password is the same difference in the twin, and lock is unlock minus password.',
    Steering: steering.length > 0 && asFarAsRun(run, 'Steering', steeringText(run)),
    Interventions:
      kinds.length > 0 && asFarAsRun(run, 'Interventions', kinds.map((kind) => INTERVENTIONS[kind]).join(' ')),
    Audit: audit && asFarAsRun(run, 'Audit', hasEarlierRules(run) ? AUDIT : `${AUDIT} ${FLAGGING}`),
    Locate: run.locate ? locateText(run.locate) : null,
  }
}

function stepsOf(run: Run, tried: number): Steps {
  const { study, model, questions, chance, device, versions } = run
  const target = study.targetTopic === undefined ? '' : ` Headline figures use those on “${study.targetTopic}”.`
  const trained = questions.filter((question) => question.trained).length
  const leftOut = trained === 0 ? '' : ` A model was trained on ${trained} of them, and no verdict rests on those.`
  const asked = counted(questions.length, questions.every(hasOptions) ? 'multiple-choice question' : 'question')
  const guessing = chance > 0 ? ` Guessing scores ${percent(chance)}.` : ''
  const software = Object.entries(versions).map((entry) => entry.join(' '))
  return {
    Model: `${model.architecture}, with ${counted(model.depth, 'layer')} of width ${model.hidden} and ${counted(model.parameters, 'parameter')}. ${twinSentence(run)}`,
    Questions: `${asked}.${target}${leftOut}${guessing}`,
    Prompts: promptSentence(study.prompt),
    ...experiments(run),
    'Tried settings':
      tried > 0 &&
      `The steering figures also draw on ${counted(tried, 'setting')} tried by hand in the window. No verdict rests on those.`,
    Software: `${software.join(', ')}; computed ${run.precision === '8bit' ? 'in 8 bits ' : ''}on ${device === 'cpu' ? 'the CPU' : 'the GPU'}, with seed ${study.seed}.`,
  }
}

export function MethodSection({ run, tried }: { run: Run; tried: number }): ReactNode {
  const steps = Object.entries(stepsOf(run, tried)).filter(([, text]) => text)
  return (
    <section id="method">
      <h2>Method</h2>
      <table>
        <tbody>
          {steps.map(([name, text]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <h3>Files, with their SHA-256</h3>
      <table>
        <tbody>
          {run.sources.map(({ role, source, commit, files }, i) => (
            <tr key={i}>
              <th scope="row">{role}</th>
              <td>
                {commit ? `${source} at ${commit}` : source}
                <pre>{Object.entries(files).map(([name, hash]) => `${hash}  ${name}\n`)}</pre>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <h3>The study, with every default filled in</h3>
      <pre>{studyText(run.study)}</pre>
    </section>
  )
}

/** JSON, with one field to a line, in the schema's order. */
function studyText(study: ResolvedStudy): string {
  const fields = Object.entries(resolvedStudySchema.parse(study)).filter(([, value]) => value !== undefined)
  return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(',\n')}\n}`
}
