// A modal dialog, open for as long as it is rendered.
import { useEffect, useRef, type ReactNode } from 'react'
import { Button } from './controls'

interface DialogProps {
  title: string
  /** The text of the button that Enter presses. */
  confirm: string
  canConfirm?: boolean
  onConfirm(): void
  onClose(): void
  children: ReactNode
}

export function Dialog({ title, confirm, canConfirm = true, onConfirm, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  useEffect(() => {
    dialog.current?.showModal()
    dialog.current?.querySelector('input:focus' as 'input')?.select()
  }, [])
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form method="dialog" className="stack" onSubmit={onConfirm}>
        <h2>{title}</h2>
        {children}
        <div className="row end">
          <Button onClick={() => dialog.current?.close()}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!canConfirm}>
            {confirm}
          </Button>
        </div>
      </form>
    </dialog>
  )
}
