// What stands in the place of content that is missing, and what stands above content that needs a warning.
import { CircleAlert, Info, LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'

export function Spinner(): ReactNode {
  return <LoaderCircle size={14} className="spinner" aria-hidden />
}

/** `children` are the buttons that say what to do next. */
export function Empty({ text, busy, children }: { text: string; busy?: boolean; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      {busy && <Spinner />}
      <p>{text}</p>
      {children && <div className="row">{children}</div>}
    </div>
  )
}

interface BannerProps {
  kind: 'error' | 'info'
  text: string
  children?: ReactNode
}

export function Banner({ kind, text, children }: BannerProps): ReactNode {
  const Icon = kind === 'error' ? CircleAlert : Info
  return (
    <div className={`banner ${kind}-banner`} role={kind === 'error' ? 'alert' : 'status'}>
      <Icon size={15} aria-hidden />
      <p>{text}</p>
      {children}
    </div>
  )
}
