// The ways back to a sweep: those in the home, and any other by its folder.
import type { ReactNode } from 'react'
import { finishedText } from '../../../shared/sweep'
import { OnceButton } from '../../parts/OnceButton'
import { useAnswer } from '../../state/answer'
import { choosePath } from '../../state/dialogs'
import { workbench } from '../../state/workbench'

export function EarlierSweeps({ onOpen }: { onOpen(out: string): Promise<void> }): ReactNode {
  const { value: sweeps = [] } = useAnswer([], () => workbench.call.listSweeps())
  async function choose(): Promise<void> {
    const out = await choosePath({ kind: 'folder', title: 'Open a sweep’s folder' })
    if (out) await onOpen(out)
  }
  return (
    <section className="card stack" aria-label="Earlier">
      <div className="row">
        <h3>Earlier sweeps</h3>
        <span className="grow" />
        <OnceButton name="open-sweep" look="quiet" work={choose}>
          Open a sweep’s folder…
        </OnceButton>
      </div>
      {sweeps.length > 0 && (
        <ul aria-label="Earlier sweeps" className="earlier-sweeps">
          {sweeps.map((sweep) => (
            <li key={sweep.out} className="row" title={sweep.out}>
              <p className="grow">{sweep.name}</p>
              <p className="hint">{finishedText(sweep)}</p>
              <OnceButton
                name="open-sweep"
                look="quiet"
                aria-label={`Open ${sweep.name}`}
                work={() => onOpen(sweep.out)}
              >
                Open
              </OnceButton>
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
