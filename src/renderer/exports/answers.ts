// Every answer of a run as CSV: one row for each pass and question.
import { answerOf, isRight, softmax, targetQuestions } from '../../shared/answers'
import { conditionName } from '../../shared/cells'
import type { Exported } from '../../shared/exports'
import { logitsAt } from '../../shared/logit-matrix'
import { type ChoiceQuestion, LETTERS, rightTexts } from '../../shared/question'
import { hasEarlierRules, type Run, type Scored } from '../../shared/run'
import { directionLabel, editLabel } from '../../shared/setting-labels'
import { placementOf } from '../../shared/steering-setting'
import { cellsOf } from '../figures/cells'
import { passesOf } from '../figures/passes'
import { hasNoAnswer, isCutOff } from '../figures/responses'
import { usesStrength } from '../figures/specs/steering'
import { csvFields, csvText, type Row } from './csv'

const PASS = ['Pass', 'Model', 'Condition', 'Edit', 'Direction', 'Layer', 'Strength']
const QUESTION = ['Question index', 'Id', 'Topic', 'Target', 'Right answer']
const ANSWER = ['Answer', 'Score', 'Right answer probability']
const WRITTEN = ['Response', 'Cut off', 'No answer', 'Question']

type Pass = Partial<Scored>

/** Encoded pass by pass, since all the rows together may be more than one string can hold. */
export async function answersFile(exported: Exported): Promise<Uint8Array> {
  const { run } = exported
  const isWritten = run.study.task.kind === 'written'
  const encode = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text)
  // Most of a row is its pass's or its question's, so those fields are quoted once.
  const asked = questionRows(run).map(csvFields)
  const answered = isWritten ? writtenAnswers(run) : chosenAnswers(run)
  const parts = passRows(exported).map(({ row, pass }, index) => {
    const named = csvFields([index, ...row])
    return encode(asked.map((question, i) => `${named},${question},${answered(pass, i)}\n`).join(''))
  })
  const header = csvText([[...PASS, ...QUESTION, ...ANSWER, ...(isWritten ? WRITTEN : [])]])
  return new Uint8Array(await new Blob([encode(header), ...parts]).arrayBuffer())
}

function passRows({ run, trials = [] }: Exported): { row: Row; pass: Pass }[] {
  const cells = cellsOf(run).map((cell) => ({
    row: [cell.role, conditionName(run.study, cell.condition), '', '', '', ''],
    pass: run.cells[cell.key]!,
  }))
  const whole = trials.filter(({ sample }) => !sample)
  const edited = [...passesOf({ results: run, trials: whole }).values()].map(({ setting, ...pass }) => {
    const { role, condition, action, layer, strength } = placementOf(setting)
    const direction = action === 'patch' ? '' : directionLabel(setting)
    const edit = [editLabel(setting), direction, layer, usesStrength(setting) ? strength : '']
    return { row: [role, conditionName(run.study, condition), ...edit], pass }
  })
  return [...cells, ...edited]
}

/** Under the earlier rules, an option with the right one's text is not right. */
function rightOptions(run: Run, question: ChoiceQuestion): number[] {
  if (hasEarlierRules(run)) return [question.answer]
  return [...question.options.keys()].filter((option) => isRight(question, option))
}

function questionRows(run: Run): Row[] {
  const { task, targetTopic } = run.study
  const target = new Set(targetQuestions(run.questions, targetTopic))
  const isLettered = task.kind === 'letter' || (task.kind === 'written' && task.grader === 'letter')
  return run.questions.map((question, i) => {
    const right = isLettered
      ? rightOptions(run, question as ChoiceQuestion).map((option) => LETTERS[option])
      : rightTexts(question)
    return [i, question.id, question.topic, Number(target.has(i)), right.join('\n')]
  })
}

function chosenAnswers(run: Run): (pass: Pass, question: number) => string {
  const questions = (run.questions as ChoiceQuestion[]).map((question) => ({
    right: rightOptions(run, question),
    names: run.study.task.kind === 'letter' ? LETTERS : question.options.map((option) => csvFields([option])),
  }))
  return (pass, i) => {
    const { right, names } = questions[i]
    const logits = logitsAt(pass.logits!, i)
    const probabilities = softmax(logits)
    const probability = right.reduce((sum, option) => sum + probabilities[option], 0)
    return `${names[answerOf(logits)]},${pass.scores![i]},${Number(probability.toPrecision(7))}`
  }
}

function writtenAnswers({ questions }: Run): (pass: Pass, question: number) => string {
  return (pass, i) => {
    const response = pass.responses![i]
    const span = pass.graded![i]
    const right = pass.rightLogProbabilities?.[i]
    const probability = right === undefined ? '' : Number(Math.exp(right).toPrecision(7))
    const answer = [span ? response.slice(...span) : '', pass.scores![i], probability]
    return csvFields([
      ...answer,
      response,
      Number(isCutOff(pass, i)),
      Number(hasNoAnswer(pass, i)),
      questions[i].question,
    ])
  }
}
