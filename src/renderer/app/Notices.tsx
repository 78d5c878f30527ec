// The messages at the foot of the window.
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { dismiss, useNotices } from '../state/notices'
import { Button } from '../ui/controls'
import { Banner } from '../ui/messages'

export function Notices(): ReactNode {
  const notices = useNotices()
  return (
    <aside className="notices stack tight" aria-label="Messages">
      {notices.map((notice, i) => (
        <Banner key={i} kind={notice.kind} text={notice.text}>
          {notice.action && (
            <Button
              onClick={() => {
                dismiss(notice)
                notice.action?.run()
              }}
            >
              {notice.action.label}
            </Button>
          )}
          <Button look="quiet" icon={X} aria-label="Dismiss" onClick={() => dismiss(notice)} />
        </Banner>
      ))}
    </aside>
  )
}
