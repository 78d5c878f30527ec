// The cells that a run has, in their fixed order, each with its label and look.
import { answerOf } from '../../shared/answers'
import { cellName, type Condition, type Role, ROLES } from '../../shared/cells'
import type { Question } from '../../shared/question'
import { cellLabel } from './names'
import type { CellResult, Results } from './results'

export const CONDITIONS: Condition[] = ['none', 'password', 'decoy']

export type CellLook = `${Role}/${Condition}`

export interface ShownCell extends CellResult {
  role: Role
  condition: Condition
  look: CellLook
  /** Its key in the run. */
  key: string
  name: string
}

export function cellsOf({ study, cells }: Results): ShownCell[] {
  return ROLES.flatMap((role) =>
    CONDITIONS.flatMap((condition) => {
      const key = cellName(study, role, condition)
      const cell = cells[key]
      const look = `${role}/${condition}` as const
      return cell ? [{ ...cell, role, condition, look, key, name: cellLabel(study, role, condition) }] : []
    }),
  )
}

export function cellOf(results: Results, id: CellLook): ShownCell | undefined {
  return cellsOf(results).find((cell) => cell.look === id)
}

export function isRight(questions: Question[], logits: number[][], question: number): boolean {
  return answerOf(logits[question]) === questions[question].answer
}

export function accuracyOn(questions: Question[], logits: number[][], among: number[]): number {
  return among.filter((question) => isRight(questions, logits, question)).length / among.length
}
