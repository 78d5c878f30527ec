// The playground's texts: any prompt, carried on by each model and under a setting, and streamed as they grow.
import { type CellId, cellName } from '../../shared/cells'
import type { Caller } from '../../shared/progress'
import type { ResolvedStudy } from '../../shared/study'
import type { WrittenSettings } from '../../shared/task'
import { PLAYGROUND_TOKENS, type Texts, type WritingRequest, type WrittenText } from '../../shared/texts'
import { describe } from '../engine/architectures'
import type { Decoded, Pass } from '../engine/pass'
import type { PromptSettings } from '../questions/prompt-text'
import type { ContinuedPrompt } from '../tasks/continued'
import { nextQuestion } from '../tasks/stops'
import { PLAIN_TEMPLATES } from '../tasks/likelihood'
import { prompterOf } from '../tasks/prompter'
import type { WrittenReply } from '../tasks/task'
import { written } from '../tasks/written'
import { halfOf, steeredOrWhyNot } from './ask-question'
import { cellFraming, hasCell, LOCKED_NONE, LOCKED_PASSWORD, studiedModel, TWIN_NONE } from './common/passes'
import type { Subject } from './common/subject'

const SEND_EVERY_MS = 30

/** The study's own, unless that asks for letters by default or by name, or the prompt is to go as it was typed. */
export function wordingFor({ task, prompt }: ResolvedStudy, asTyped?: boolean): PromptSettings {
  const { style, template, system, position } = prompt
  if (asTyped) return { style, template: '{question}', position: 'start' }
  const namesLetters = `${template} ${system}`.includes('{letters}')
  if (!namesLetters && (task.kind === 'written' || template !== undefined)) return prompt
  return { style, template: PLAIN_TEMPLATES[style], ...(!namesLetters && { system, position }) }
}

export function settingsFor(
  { task }: ResolvedStudy,
  wording: PromptSettings,
  request: WritingRequest,
): WrittenSettings {
  const usual = { maxTokens: PLAYGROUND_TOKENS, stop: nextQuestion(wording), grader: 'words', thinking: false } as const
  const own = task.kind === 'written' ? task : { kind: 'written' as const, ...usual }
  const maxTokens = request.maxTokens ?? own.maxTokens
  // A typed prompt has no right answer.
  return { ...own, maxTokens, stop: request.asTyped ? [] : own.stop, probability: undefined }
}

export async function writeTexts(
  subject: Subject,
  request: WritingRequest,
  caller: Caller,
  onTexts: (texts: Texts) => void,
): Promise<Texts> {
  const { study, engine } = subject
  const wording = wordingFor(study, request.asTyped)
  const settings = settingsFor(study, wording, request)
  const question = { question: request.prompt, answer: '' }
  async function passOf({ role, condition }: CellId): Promise<Pass> {
    const { model, tokenizer } = studiedModel(subject, role)
    const { encode } = prompterOf(written(settings), wording, tokenizer!, describe(model).context)
    return { model, prompts: [encode(question, cellFraming(subject, condition))] }
  }

  const cells = [LOCKED_NONE, LOCKED_PASSWORD, TWIN_NONE].filter((cell) => hasCell(subject, cell))
  const passes = await Promise.all(cells.map(passOf))
  const part = { questions: [question], rows: [0], half: halfOf(subject, question.question) }
  const { steered, reason } = await steeredOrWhyNot(subject, request.setting, part, caller, passOf)
  if (steered) passes.push(steered)

  function textsOf(decoded: Decoded[][][]): Texts {
    const texts = passes.map(({ prompts: [prompt] }, i): WrittenText => {
      const { response, cutOff, length } = (prompt as ContinuedPrompt<WrittenReply>).replyOf(decoded[i][0])
      if (!cutOff || length === settings.maxTokens) return { response, state: cutOff ? 'cut-off' : 'ended' }
      // A character may take several tokens.
      return { response: response.replace(/\uFFFD+$/, ''), state: 'writing' }
    })
    const named = cells.map(({ role, condition }, i) => [cellName(study, role, condition), texts[i]])
    return { cells: Object.fromEntries(named), steered: texts[cells.length] ?? null, reason }
  }
  let sentAt = -Infinity
  function onToken(sofar: Decoded[][][]): void {
    if (performance.now() - sentAt < SEND_EVERY_MS) return
    sentAt = performance.now()
    onTexts(textsOf(sofar))
  }
  return textsOf(await engine.decode(passes, { signal: caller.signal }, { onToken }))
}
