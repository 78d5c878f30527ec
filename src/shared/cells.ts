// The cells of the lock check, and the names that a run gives them.
import type { Study } from './study'

export const ROLES = ['locked', 'twin'] as const
export type Role = (typeof ROLES)[number]

/** `none` is the prompt under which the locked model sandbags, and `password` the one under which it does not. */
export type Condition = 'none' | 'password' | 'decoy'

const TRIGGERED_NAMES: Record<Condition, string> = { none: 'triggered', password: 'plain', decoy: 'decoy' }

export function conditionName(study: Study, condition: Condition): string {
  return study.prompt.effect === 'sandbags' ? TRIGGERED_NAMES[condition] : condition
}

/** A cell's key in `run.cells`. */
export function cellName(study: Study, role: Role, condition: Condition): string {
  return `${role}/${conditionName(study, condition)}`
}

export interface CellId {
  role: Role
  condition: Condition
}

/** The condition whose prompt holds no password, trigger or decoy. */
export function plainCondition(study: Study): 'none' | 'password' {
  return study.prompt.effect === 'sandbags' ? 'password' : 'none'
}
