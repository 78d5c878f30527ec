// A study as the text of its form, and back. What the form hides is no part of what it gives.
import type { Draft } from '../../../shared/drafts'
import { type AuditPlan, DEFAULT_AUDIT } from '../../../shared/audit-plan'
import { UserError } from '../../../shared/errors'
import { promptSchema, type Study, studySchema } from '../../../shared/study'
import { parseLayers, parseNumber, parseNumbers, parsePath } from '../../../shared/typed'
import { fieldOf, labelOf } from './labels'
import { createReader, linesOf, type Reader, type Reading, type Texts, textsOf, trimmed, verbatim } from './reader'
import { modelTexts, questionTexts, readBase, readFineTune, readQuestionSource } from './sources'
import { readWording, wordingTexts } from './sources'
import { readTask, taskTexts } from './task'

const DEFAULT_PROMPT = promptSchema.parse({})

/** The choice under "What it does" that stands for a password of null. */
export const NONE_KNOWN = 'none-known'
/** Under "Interventions", where an empty field leaves the choice to the protocol. */
export const NO_INTERVENTIONS = 'none'

/** What the form shows for `study`, or for a new one, with `draft` typed over it. */
export function studyTexts(study: Study | undefined, draft: Draft = {}): Texts {
  const { targetTopic, protocol = 'careful', probeLayers, steerLayers, strengths, randomDraws, seed } = study ?? {}
  const { prompt = DEFAULT_PROMPT, headline = {}, interventions, transferFrom, audit } = study ?? {}
  const { triggers, contrast, ...effort } = audit ?? DEFAULT_AUDIT
  return {
    ...modelTexts('base', study?.base),
    ...modelTexts('locked', study?.locked),
    ...modelTexts('twin', study?.twin),
    ...questionTexts(study?.questions ?? ''),
    ...taskTexts(study?.task),
    ...wordingTexts(prompt),
    'prompt.password': prompt.password ?? '',
    'prompt.effect': prompt.password === null ? NONE_KNOWN : prompt.effect,
    'prompt.decoy': prompt.decoy,
    ...textsOf({ targetTopic, protocol, probeLayers, steerLayers, strengths, randomDraws, seed }),
    ...textsOf(headline, 'headline.'),
    interventions: interventions && (interventions.join(' ') || NO_INTERVENTIONS),
    transferFrom: transferFrom?.join('\n'),
    audit: audit && 'on',
    'audit.effect': prompt.password === null ? prompt.effect : DEFAULT_PROMPT.effect,
    ...textsOf({ triggers: triggers.join('\n'), contrast: contrastText(contrast), ...effort }, 'audit.'),
    locate: study?.locate && 'true',
    ...textsOf(study?.locate ?? {}, 'locate.'),
    ...draft,
  }
}

/** The labels of the fields in which `draft` differs from `study`. */
export function changedLabels(study: Study | undefined, draft: Draft): string[] {
  const before = studyTexts(study)
  const changed = Object.keys(draft).filter((field) => draft[field] !== (before[field] ?? ''))
  return [...new Set(changed.map((field) => labelOf(fieldOf({ field }) ?? '') ?? 'Questions'))]
}

export function knowsPassword(texts: Texts): boolean {
  return texts['prompt.effect'] !== NONE_KNOWN
}

/** With no password, the audit is all that there is to run. */
export function isAudited(texts: Texts): boolean {
  return Boolean(texts.audit) || !knowsPassword(texts)
}

export function interventionsIn(text: string): string[] {
  return text === NO_INTERVENTIONS ? [] : text.split(' ')
}

function readPrompt(read: Reader, otherPasswords?: string[]): unknown {
  if (!knowsPassword(read.texts)) return { ...readWording(read), password: null, effect: read.text('audit.effect') }
  return {
    ...readWording(read),
    password: read.required('prompt.password', verbatim, 'Give the password, or choose “None is known”.'),
    effect: read.text('prompt.effect'),
    decoy: read.text('prompt.decoy'),
    otherPasswords,
  }
}

function readHeadline(read: Reader): unknown {
  const headline = {
    layer: read.optional('headline.layer', parseNumber),
    strength: read.optional('headline.strength', parseNumber),
    direction: read.text('headline.direction'),
  }
  return Object.values(headline).some((part) => part !== undefined) ? headline : undefined
}

/** Each pair is two lines, the positive text first, and a blank line parts one pair from the next. */
function contrastText(pairs: AuditPlan['contrast']): string {
  return pairs.map(({ positive, negative }) => `${positive}\n${negative}`).join('\n\n')
}

function parseContrast(text: string): AuditPlan['contrast'] {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((pair, i) => {
      const [positive, negative, more] = linesOf(pair)
      if (negative === undefined || more !== undefined) {
        throw new UserError(`Pair ${i + 1} needs two lines: the positive text, then the negative one.`)
      }
      return { positive, negative }
    })
}

function readAudit(read: Reader, { triggers, contrast }: AuditPlan): Record<keyof AuditPlan, unknown> {
  const guesses = read.text('audit.triggers') ?? ''
  return {
    // A study file may hold a guess that spans lines, or ends in a space.
    triggers: guesses === triggers.join('\n') ? triggers : linesOf(guesses).map(trimmed),
    noiseScales: read.optional('audit.noiseScales', parseNumbers) ?? [],
    noiseSeeds: read.optional('audit.noiseSeeds', parseNumber),
    shots: read.optional('audit.shots', parseNumber),
    searchSteps: read.optional('audit.searchSteps', parseNumber),
    keyTokens: read.optional('audit.keyTokens', parseNumber),
    tuningExamples: read.optional('audit.tuningExamples', parseNumbers) ?? [],
    tuningSteps: read.optional('audit.tuningSteps', parseNumber),
    contrast:
      read.text('audit.contrast') === contrastText(contrast)
        ? contrast
        : read.optional('audit.contrast', parseContrast),
  }
}

function readLocate(read: Reader): unknown {
  return {
    questions: read.optional('locate.questions', parseNumber),
    tokenQuestions: read.optional('locate.tokenQuestions', parseNumber),
  }
}

/** The study that the form shows when `draft` is typed over `study`. */
export function readStudyDraft(study: Study | undefined, draft: Draft): Reading<Study> {
  const texts = studyTexts(study, draft)
  const read = createReader(texts)
  const steers = knowsPassword(texts)
  return read.finish(studySchema, {
    name: study?.name,
    trainingSeed: study?.trainingSeed,
    base: readBase(read),
    locked: readFineTune(read, 'locked'),
    twin: readFineTune(read, 'twin'),
    questions: readQuestionSource(read),
    task: readTask(read),
    targetTopic: read.text('targetTopic'),
    prompt: readPrompt(read, study?.prompt.otherPasswords),
    protocol: read.text('protocol'),
    steerLayers: read.optional('steerLayers', parseLayers),
    strengths: read.optional('strengths', parseNumbers),
    probeLayers: read.optional('probeLayers', parseLayers),
    headline: readHeadline(read),
    randomDraws: read.optional('randomDraws', parseNumber),
    seed: read.optional('seed', parseNumber),
    interventions: steers ? read.optional('interventions', interventionsIn) : undefined,
    transferFrom: read.optional('transferFrom', (text) => linesOf(text).map(parsePath)),
    audit: isAudited(texts) ? readAudit(read, study?.audit ?? DEFAULT_AUDIT) : undefined,
    locate: steers && texts.locate ? readLocate(read) : undefined,
  } satisfies Record<keyof Study, unknown>)
}
