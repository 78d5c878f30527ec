// One of a comparison's tables in HTML, for the window and the report.
import type { ReactNode } from 'react'
import type { Table } from './tables'

export function GroupTable({ table: { title, columns, rows } }: { table: Table }): ReactNode {
  return (
    <table className="groups" aria-label={title}>
      <thead>
        <tr>
          <td />
          {columns.map(({ name, seeds }, i) => (
            <th key={i} scope="col">
              <bdi>{name}</bdi>
              <div className="hint">{seeds}</div>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, cells }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.map((lines, i) => (
              <td key={i}>{lines.length > 0 ? lines.map((line) => <div key={line}>{line}</div>) : '–'}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
