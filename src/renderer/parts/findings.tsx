// A finding, with its verdict in words and as a sign.
import { BookOpen, CircleCheck, CircleHelp, CircleX, Flag, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Finding } from '../../shared/run'
import { AUDIT_VERDICTS, CLAIMS, VERDICTS } from '../figures/names'
import type { Results } from '../figures/results'
import { useJob } from '../state/jobs'

const MARKS = {
  supported: [CircleCheck, VERDICTS.supported],
  'not-supported': [CircleX, VERDICTS['not-supported']],
  inconclusive: [CircleHelp, VERDICTS.inconclusive],
  published: [BookOpen, 'As published'],
  flagged: [Flag, AUDIT_VERDICTS.flagged],
  'no-sign': [CircleX, AUDIT_VERDICTS['no-sign']],
} satisfies Record<string, [LucideIcon, string]>

export function VerdictChip({ verdict }: { verdict: keyof typeof MARKS }): ReactNode {
  const [Icon, text] = MARKS[verdict]
  return (
    <span className={`chip ${verdict}`}>
      <Icon size={12} aria-hidden />
      {text}
    </span>
  )
}

/** `claim` puts what is being judged before the verdict, where no heading already says it. */
export function FindingLine({
  results,
  id,
  claim,
}: {
  results: Results
  id: Finding['id']
  claim?: boolean
}): ReactNode {
  const finding = results.findings.find((finding) => finding.id === id)
  const running = useJob('run')
  return (
    <div className="finding">
      {claim && <h3>{CLAIMS[id]}</h3>}
      {finding && <VerdictChip verdict={finding.verdict ?? 'published'} />}
      <p className={finding ? undefined : 'hint'}>
        {finding?.text ?? (running ? 'Waiting for results…' : 'This run did not get as far as this finding.')}
      </p>
    </div>
  )
}
