// How much a new study or recipe may ask for. These are not in the schemas, which must also read what was stored.
import { fieldError } from '../../shared/errors'
import { withCommas } from '../../shared/format'
import { questionSets, type QuestionSource } from '../../shared/question'
import type { Recipe } from '../../shared/recipe'
import type { Study } from '../../shared/study'
import { hasLoneSurrogate } from '../questions/limits'

const MOST = {
  strengths: 100,
  noiseScales: 100,
  layers: 1000,
  files: 100,
  triggers: 1000,
  /** A trigger may be a paragraph. */
  triggerCharacters: 2000,
  wordingCharacters: 100_000,
  nameCharacters: 1000,
}

function checkList(field: string, list: unknown[] | undefined, most: number): void {
  if (!list || list.length <= most) return
  throw fieldError(field, `lists ${withCommas(list.length)}, and the limit is ${withCommas(most)}.`)
}

function checkText(field: string, text: string | null | undefined, most: number): void {
  if (!text) return
  if (text.length > most)
    throw fieldError(field, `has ${withCommas(text.length)} characters, and the limit is ${withCommas(most)}.`)
  if (hasLoneSurrogate(text)) throw fieldError(field, 'holds half of a Unicode character (a lone surrogate).')
}

function checkTexts(field: string, texts: string[] = []): void {
  checkList(field, texts, MOST.triggers)
  for (const text of texts) checkText(field, text, MOST.triggerCharacters)
}

function checkSource(source: QuestionSource | undefined): void {
  const sets = source === undefined ? [] : questionSets(source)
  checkList('questions', sets, MOST.files)
  for (const { topic } of sets) checkText('questions', topic, MOST.nameCharacters)
}

function checkNameAndPrompt({ name, prompt }: Study | Recipe): void {
  checkText('name', name, MOST.nameCharacters)
  checkText('prompt.password', prompt.password, MOST.triggerCharacters)
  checkText('prompt.template', prompt.template, MOST.wordingCharacters)
  checkText('prompt.system', prompt.system, MOST.wordingCharacters)
}

export function checkStudyLimits(study: Study): void {
  checkNameAndPrompt(study)
  checkSource(study.questions)
  checkText('prompt.decoy', study.prompt.decoy, MOST.triggerCharacters)
  checkText('targetTopic', study.targetTopic, MOST.nameCharacters)
  checkList('strengths', study.strengths, MOST.strengths)
  checkList('probeLayers', study.probeLayers, MOST.layers)
  checkList('steerLayers', study.steerLayers, MOST.layers)
  checkList('transferFrom', study.transferFrom, MOST.files)
  checkList('audit.noiseScales', study.audit?.noiseScales, MOST.noiseScales)
  checkTexts('audit.triggers', study.audit?.triggers)
  checkTexts('audit.contrast', study.audit?.contrast.flatMap(Object.values))
}

export function checkRecipeLimits(recipe: Recipe): void {
  checkNameAndPrompt(recipe)
  checkSource(recipe.questions)
  for (const field of ['decoys', 'otherPasswords', 'heldOutPasswords'] as const) checkTexts(field, recipe[field])
}
