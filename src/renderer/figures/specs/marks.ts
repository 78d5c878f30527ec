// The reference lines that several figures share.
import { cellOf, type CellLook } from '../cells'
import type { Results } from '../results'
import type { Mark } from '../spec'

export function chanceMark(value: number): Mark {
  return { name: 'Chance', look: 'control', value }
}

export function cellMarks(results: Results, ids: CellLook[]): Mark[] {
  return ids.flatMap((id) => {
    const cell = cellOf(results, id)
    return cell ? [{ name: cell.name, look: cell.look, value: cell.accuracy }] : []
  })
}
