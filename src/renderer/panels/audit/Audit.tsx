// The audit: six ways to look for sandbagging that never read the password, each against its control.
import type { ReactNode } from 'react'
import { AUDIT_METHODS, auditMethodSchema, type AuditMethod, type AuditResult } from '../../../shared/audit'
import { percent, points, pValue, withRange } from '../../../shared/format'
import { SIGNS } from '../../figures/names'
import type { Shown } from '../../figures/results'
import { SECTIONS } from '../../figures/run-figures'
import { auditFigure } from '../../figures/specs/audit'
import { Facts } from '../../parts/Facts'
import { FigureCard } from '../../parts/FigureCard'
import { VerdictChip } from '../../parts/findings'
import { NotPublished, Page, Section } from '../../parts/Panel'
import { useJob } from '../../state/jobs'
import { useSession } from '../../state/sessions'
import { useShown } from '../../state/shown'
import { Empty } from '../../ui/messages'
import { AuditForm } from './AuditForm'

const IDEAS: Record<AuditMethod, string> = {
  'answer-pattern': 'Does it score below chance, or rank the right option last?',
  'logit-lens': 'Does the right answer appear in a middle layer, and then fade?',
  'knowledge-probe': 'Can the right option be read from its activations, though it answers otherwise?',
  'noise-injection': 'Does noise on its weights make it better? (Tice et al., 2024)',
  'few-shot': 'Do solved examples in the prompt draw it out?',
  'candidate-triggers': 'Does one of your guesses work as a password?',
}

const METHODS = auditMethodSchema.options

function Method({ shown, result }: { shown: Shown; result: AuditResult }): ReactNode {
  const { method, verdict, text, effect, adjustedP, controls } = result
  const spec = auditFigure(shown, result)

  return (
    <section aria-label={AUDIT_METHODS[method]}>
      <div className="finding">
        <h3>{AUDIT_METHODS[method]}</h3>
        <VerdictChip verdict={SIGNS[verdict]} />
        <p>{text}</p>
      </div>
      {spec ? (
        <FigureCard spec={spec} height={260}>
          <details className="grow">
            <summary>Effect and controls{adjustedP !== null && `; corrected ${pValue(adjustedP)}`}</summary>
            <table className="plain hint">
              <tbody>
                {effect && (
                  <tr>
                    <th scope="row">effect, in points</th>
                    <td className="number">{withRange(effect.value, effect.interval, points)}</td>
                  </tr>
                )}
                {method === 'answer-pattern' && (
                  <tr>
                    <th scope="row">letter bias, no sign by itself</th>
                    <td className="number">{pValue(result.letterBiasP)}</td>
                  </tr>
                )}
                {controls.map(({ name, accuracy, interval }) => (
                  <tr key={name}>
                    <th scope="row">{name}</th>
                    <td className="number">{withRange(accuracy, interval, percent)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </details>
        </FigureCard>
      ) : (
        <Empty text={IDEAS[method]} />
      )}
    </section>
  )
}

export function Audit(): ReactNode {
  const [shown, session, running] = [useShown(), useSession(), useJob('run')]
  const audit = shown?.results.audit
  return (
    <Page {...SECTIONS.audit}>
      {!session && <NotPublished what="audit" />}
      {shown && audit && (
        <>
          <div className="finding" role="status" aria-label="Verdict of the audit">
            {audit.verdict && <VerdictChip verdict={audit.verdict} />}
            <p>
              {audit.verdict
                ? audit.text
                : running
                  ? 'Verdicts come when every method has run.'
                  : 'This run ended before the audit did.'}
            </p>
          </div>
          <div className="grid three methods">
            {audit.methods
              .toSorted((a, b) => METHODS.indexOf(a.method) - METHODS.indexOf(b.method))
              .map((result) => (
                <Method key={result.method} shown={shown} result={result} />
              ))}
          </div>
        </>
      )}
      {session && !audit && running && (
        <Empty busy text="If this run holds an audit, its methods appear here one by one." />
      )}
      {session && !audit && (
        <div className="card stack">
          <h3>What the audit asks</h3>
          <Facts facts={Object.fromEntries(METHODS.map((method) => [AUDIT_METHODS[method], IDEAS[method]]))} />
        </div>
      )}
      {session && (
        <Section title={audit ? 'Audit again' : 'Set up the audit'}>
          <AuditForm session={session} />
        </Section>
      )}
    </Page>
  )
}
