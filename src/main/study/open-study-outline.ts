// All that can be learnt of a study from configs, headers, tokenizers and questions. It goes on past a mistake,
// so that the preflight can show every one.
import { isDeepStrictEqual } from 'node:util'
import { blaming, UserError } from '../../shared/errors'
import type { Caller } from '../../shared/progress'
import type { Question } from '../../shared/question'
import type { PlacedStudy, ResolvedStudy, Study } from '../../shared/study'
import { resolvePath } from '../files/paths'
import { contrastPrompts } from '../experiments/common/contrast'
import { resolveStudy } from '../experiments/common/defaults'
import type { Subject } from '../experiments/common/subject'
import { type OpenQuestions, openQuestions } from '../questions/read'
import { checkTriggers } from '../questions/triggers'
import { taskOf } from '../tasks'
import { askedAs, isWritten } from '../tasks/defaults'
import { letter } from '../tasks/letter'
import { checkAskable, type Prompter, prompterOf } from '../tasks/prompter'
import type { Task } from '../tasks/task'
import { directionsIn } from './directions-file'
import { checkStudyLimits } from './limits'
import {
  baseWarning,
  checkComparable,
  type CheckedModel,
  checkModel,
  isSameFolder,
  type ModelFolder,
  openFolder,
} from './open-study-models'
import { checkNothingSkipped, leakWarning } from './study-checks'
import { format1Training, markTrainedQuestions } from './trained-questions'

export interface PromptedModel extends CheckedModel {
  prompter: Prompter
}

/** What an earlier run kept, to open its study again. */
export interface StoredInputs {
  /** Used as they are. The study's own source is not read. */
  questions: Question[]
  /** Whether the run is from format 1. Its letters' tokens are then kept, so that new passes compare with its own. */
  earlierRules?: boolean
}

export const EARLIER_LETTERS =
  "This run scored each letter without the space that the model's chat template writes before it. Steering and the " +
  'playground do the same here, to match it. Run the study again to score the token that the model would write.'

const TAUGHT_BARE_LETTERS =
  "This lock was taught each letter without the space that the model's chat template writes before it, and the study " +
  'scores the letter with that space. Train it again in a new folder.'

export interface RunnableStudy {
  task: Task
  study: ResolvedStudy
  /** As the task asks them. */
  questions: Question[]
  locked: PromptedModel
  twin: PromptedModel | null
  imported: Subject['imported']
}

export interface Outline {
  problems: UserError[]
  warnings: string[]
  /** Those that could be found, adapters first. */
  folders: ModelFolder[]
  read?: OpenQuestions
  locked?: CheckedModel
  /** Present when there are no problems. */
  runnable?: RunnableStudy
}

export async function outlineStudy(placed: PlacedStudy, caller: Caller, stored?: StoredInputs): Promise<Outline> {
  const { study, folder } = placed
  const problems: UserError[] = []
  async function attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      problems.push(error)
    }
  }
  if (!stored) await attempt(() => checkStudyLimits(study))
  if (problems.length > 0) return { problems, warnings: [], folders: [] }

  const named = typeof study.base === 'string' ? { model: study.base } : study.base
  const base = await attempt(() => openFolder('base', named, folder, caller))
  const lock = await attempt(() => openFolder('locked', study.locked, folder, caller))
  const honest = study.twin ? await attempt(() => openFolder('twin', study.twin!, folder, caller)) : base
  const folders = [...new Set([lock, honest, base])].filter((found) => found !== undefined)
  const read = stored
    ? { questions: stored.questions, sources: [], warnings: [] }
    : await attempt(() => newQuestions(placed, folders, caller))

  if (read && isWritten(study.task, read.questions)) {
    for (const each of folders) await attempt(() => blaming(each.role, () => each.fetchGenerationConfig(caller)))
  }

  const alone = lock && honest && isSameFolder(lock, honest)
  const locked = base && lock && (await attempt(() => checkModel(lock, base)))
  const twin = locked && honest && !alone ? await attempt(() => checkModel(honest, base)) : undefined
  if (locked && twin) await attempt(() => checkComparable(locked, twin))
  if (!stored) await attempt(() => checkNothingSkipped(study, !alone, read?.questions))

  const runnable = locked && read && (await attempt(() => settle(placed, locked, twin, read.questions, stored)))
  const remarks = [
    ...folders.flatMap((found) => [found.warning, base && baseWarning(found, base)]),
    ...(read?.warnings ?? []),
    read && leakWarning(study.prompt, read.questions),
    alone && study.twin && 'The twin is the locked model itself, so the study runs without a twin.',
    runnable && lettersWarning(runnable.study, runnable.locked, stored),
  ]
  const warnings = [...new Set(remarks.filter((remark) => typeof remark === 'string'))]
  return { problems, warnings, folders, read, locked, runnable: problems.length === 0 ? runnable : undefined }
}

async function newQuestions(
  { study, folder }: PlacedStudy,
  folders: ModelFolder[],
  caller: Caller,
): Promise<OpenQuestions> {
  const read = await openQuestions(study.questions, folder, caller)
  const { questions, warnings } = await markTrainedQuestions(read.questions, folders, study.targetTopic, caller)
  return { questions, sources: read.sources, warnings: [...read.warnings, ...warnings] }
}

/** Format 1 took no space from a chat template, in its runs or in its trainings. */
function lettersWarning(
  { prompt, task }: ResolvedStudy,
  locked: CheckedModel,
  stored?: StoredInputs,
): string | undefined {
  if (task.kind !== 'letter') return undefined
  const taught = locked.adapter && format1Training(locked.adapter.folder)
  if (!stored?.earlierRules && taught?.recipe.prompt.style !== 'chat') return undefined
  const question = { question: 'Which?', options: ['this', 'that'], answer: 0 }
  const encoded = (bareLetters: boolean): unknown =>
    prompterOf(letter, { ...prompt, bareLetters }, locked.tokenizer, Infinity).encode(question, {})
  if (isDeepStrictEqual(encoded(true), encoded(false))) return undefined
  return stored?.earlierRules ? EARLIER_LETTERS : TAUGHT_BARE_LETTERS
}

async function settle(
  { study: written, folder }: PlacedStudy,
  locked: CheckedModel,
  twin: CheckedModel | undefined,
  given: Question[],
  stored?: StoredInputs,
): Promise<RunnableStudy> {
  const { architecture, tokenizer } = locked
  const study = resolveStudy(written, {
    depth: architecture.depth,
    context: architecture.context,
    countTokens: (text) => tokenizer.encode(text).length,
    hasChatTemplate: !!tokenizer.chatTemplate,
    questions: given,
  })
  const task = taskOf(study.task)
  const questions = askedAs(study.task, study.prompt, given)
  const { password, decoy } = study.prompt
  const triggers = [password, decoy, ...(study.audit?.triggers ?? [])].filter((text) => typeof text === 'string')
  const [longest] = triggers.sort((a, b) => b.length - a.length)

  function withPrompter(model: CheckedModel): PromptedModel {
    const settings = { ...study.prompt, bareLetters: stored?.earlierRules }
    const prompter = prompterOf(task, settings, model.tokenizer, model.architecture.context)
    if (!stored) checkAskable(prompter, questions, { trigger: longest })
    if (!stored && password !== null) {
      checkTriggers(prompter, questions[0], password, decoy ? [{ text: decoy, field: 'prompt.decoy' }] : [])
    }
    return { ...model, prompter }
  }
  if (!stored) contrastPrompts(study.audit?.contrast ?? [], tokenizer, architecture.context)
  const files = stored ? [] : (study.transferFrom ?? [])
  const imported = await blaming('transferFrom', async () =>
    (await Promise.all(files.map((file) => directionsIn(resolvePath(file, folder), architecture)))).flat(),
  )
  return { study, task, questions, locked: withPrompter(locked), twin: twin ? withPrompter(twin) : null, imported }
}

/** The folders whose weights a run reads, once each: not the base, where both models are checkpoints of their own. */
export function foldersWithWeights({ folders }: Outline, study: Study): ModelFolder[] {
  const baseUnused = 'model' in study.locked && study.twin !== undefined && 'model' in study.twin
  const used = folders.filter(({ role }) => !(role === 'base' && baseUnused))
  return [...new Map(used.map((found) => [`${'adapter' in found.content} ${found.folder}`, found])).values()]
}
