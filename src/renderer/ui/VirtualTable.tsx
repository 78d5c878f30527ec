// A sortable table that draws only the rows in view.
import { useVirtualizer } from '@tanstack/react-virtual'
import { ChevronDown, ChevronUp } from 'lucide-react'
import { useMemo, useRef, useState, type ReactNode } from 'react'

const ROW_HEIGHT = 44

/** Rows are numbers, which each column looks up for itself. */
export interface Column {
  name: string
  /** Shown before the name. */
  icon?: ReactNode
  /** As a track of a CSS grid. */
  width: string
  cell(row: number): ReactNode
  sortBy(row: number): number | string
}

interface TableProps {
  label: string
  rows: number[]
  columns: Column[]
}

export function VirtualTable({ label, rows, columns }: TableProps): ReactNode {
  const [sort, setSort] = useState<{ name: string; sign: number }>()
  const sortBy = columns.find(({ name }) => name === sort?.name)?.sortBy
  const sorted = useMemo(() => {
    if (!sortBy || !sort) return rows
    const keyed = rows.map((row) => ({ row, key: sortBy(row) }))
    return keyed.sort((a, b) => sort.sign * (Number(a.key > b.key) - Number(a.key < b.key))).map(({ row }) => row)
  }, [rows, sortBy, sort])

  const scroller = useRef<HTMLDivElement>(null)
  const virtual = useVirtualizer({
    count: sorted.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  })
  const gridTemplateColumns = columns.map(({ width }) => width).join(' ')
  return (
    <div ref={scroller} className="table" role="table" aria-label={label} aria-rowcount={rows.length + 1} tabIndex={0}>
      <div role="row" aria-rowindex={1} className="head" style={{ gridTemplateColumns }}>
        {columns.map(({ name, icon }) => {
          const sign = sort?.name === name ? sort.sign : 0
          const Arrow = sign > 0 ? ChevronUp : ChevronDown
          return (
            <div key={name} role="columnheader" aria-sort={sign ? (sign > 0 ? 'ascending' : 'descending') : 'none'}>
              <button type="button" onClick={() => setSort({ name, sign: sign > 0 ? -1 : 1 })}>
                {icon}
                {name}
                {sign !== 0 && <Arrow size={12} aria-hidden />}
              </button>
            </div>
          )
        })}
      </div>
      <div role="rowgroup" className="rows" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => (
          <div
            key={sorted[index]}
            role="row"
            aria-rowindex={index + 2}
            style={{ gridTemplateColumns, top: start, height: ROW_HEIGHT }}
          >
            {columns.map(({ name, cell }) => (
              <div key={name} role="cell">
                {cell(sorted[index])}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  )
}
