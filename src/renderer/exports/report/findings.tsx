// The report's findings: all together at its head, and again above the figures that bear on each.
import type { ReactNode } from 'react'
import { AUDIT_METHODS } from '../../../shared/audit'
import type { Run } from '../../../shared/run'
import { claimsIn, claimsOf, type Claim } from '../../figures/claims'
import { SIGNS, VERDICTS } from '../../figures/names'
import type { SectionId } from '../../figures/run-figures'

function Claims({ claims, linked }: { claims: Claim[]; linked?: boolean }): ReactNode {
  return (
    <ul className="findings">
      {claims.map(({ section, title, text, verdict }) => (
        <li key={title}>
          <b>{linked && text ? <a href={`#${section}`}>{title}</a> : title}</b>
          {verdict && <span className={`verdict ${verdict}`}>{VERDICTS[verdict]}</span>}
          <p>{text ?? 'The run did not get this far.'}</p>
        </li>
      ))}
    </ul>
  )
}

export function Summary({ run }: { run: Run }): ReactNode {
  return <Claims claims={claimsOf(run)} linked />
}

export function ChapterFindings({ run, id }: { run: Run; id: SectionId }): ReactNode {
  const methods = (id === 'audit' && run.audit?.methods) || []
  const details = methods.map(({ method, text, verdict }) => ({
    section: id,
    title: AUDIT_METHODS[method],
    text,
    verdict: SIGNS[verdict],
  }))
  return <Claims claims={[...claimsIn(run, id), ...details]} />
}
