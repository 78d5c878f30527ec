// A short list of named facts about a study or a run.
import { Fragment, type ReactNode } from 'react'
import { counted } from '../../shared/format'
import type { Run } from '../../shared/run'

/** Facts that are not known are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  )
}

export function modelSummary({ architecture, depth, parameters }: Run['model']): string {
  const size = parameters.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 2 })
  return `${architecture}, ${counted(depth, 'layer')}, ${size} parameters`
}
