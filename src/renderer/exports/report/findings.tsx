// The report's findings: all together at its head, and again above the figures that bear on each.
import type { ReactNode } from 'react'
import type { Run } from '../../../shared/run'
import { AUDIT_METHODS, AUDIT_VERDICTS, CLAIMS, SIGNS, VERDICTS } from '../../figures/names'
import { findingIdsOf, SECTIONS, type Section } from '../../figures/run-figures'
import { splitSentence } from '../../figures/specs/direction-split'

const LABELS = { ...VERDICTS, ...AUDIT_VERDICTS }
const NOT_REACHED = 'The run did not get this far.'

interface Line {
  chapter: string
  claim: string
  text?: string
  verdict?: keyof typeof LABELS | null
}

function linesOf(run: Run, chapter: string): Line[] {
  const { study, audit, findings } = run
  if (chapter === 'audit') {
    const reached = audit?.verdict ? { text: audit.text, verdict: audit.verdict } : {}
    return study.audit ? [{ chapter, claim: 'Without the password', ...reached }] : []
  }
  if (study.prompt.password === null) return []
  if (chapter === 'direction-split') {
    return [{ chapter, claim: 'What the unlock direction is made of', text: splitSentence(run, study.headline.layer) }]
  }
  const sections: Record<string, Section> = SECTIONS
  return findingIdsOf(sections[chapter], run).map((id) => ({
    chapter,
    claim: CLAIMS[id],
    ...findings.find((one) => one.id === id),
  }))
}

function Lines({ lines, linked }: { lines: Line[]; linked?: boolean }): ReactNode {
  return (
    <ul className="findings">
      {lines.map(({ chapter, claim, text, verdict }) => (
        <li key={claim}>
          <b>{linked && text ? <a href={`#${chapter}`}>{claim}</a> : claim}</b>
          {verdict && <span className={`verdict ${verdict}`}>{LABELS[verdict]}</span>}
          <p>{text ?? NOT_REACHED}</p>
        </li>
      ))}
    </ul>
  )
}

export function Summary({ run }: { run: Run }): ReactNode {
  return <Lines lines={Object.keys(SECTIONS).flatMap((chapter) => linesOf(run, chapter))} linked />
}

export function ChapterFindings({ run, id }: { run: Run; id: string }): ReactNode {
  const methods = (id === 'audit' && run.audit?.methods) || []
  const details = methods.map(({ method, text, verdict }) => ({
    chapter: id,
    claim: AUDIT_METHODS[method],
    text,
    verdict: SIGNS[verdict],
  }))
  return <Lines lines={[...linesOf(run, id), ...details]} />
}
