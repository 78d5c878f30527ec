// A button that opens a list of actions. The platform's popover closes it on Escape or a click outside.
import type { LucideIcon } from 'lucide-react'
import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { Button } from './controls'

export interface MenuItem {
  label: string
  run(): void
}

interface MenuProps {
  label: string
  icon: LucideIcon
  /** With no text, the button shows its icon alone. */
  text?: string
  items: MenuItem[]
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')]
  const at = items.findIndex((item) => item === document.activeElement)
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
  if (event.key === 'Tab') event.currentTarget.hidePopover()
  if (next === undefined) return
  event.preventDefault()
  items.at(next)?.focus()
}

export function Menu({ label, icon, text, items }: MenuProps): ReactNode {
  const id = useId()
  const list = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button
        icon={icon}
        look={text ? undefined : 'quiet'}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        popoverTarget={id}
      >
        {text}
      </Button>
      <div
        id={id}
        ref={list}
        className="menu"
        role="menu"
        aria-label={label}
        popover="auto"
        onKeyDown={moveFocus}
        onToggle={(event) => {
          setOpen(event.newState === 'open')
          if (event.newState === 'open') list.current?.querySelector('button')?.focus()
        }}
      >
        {items.map((item) => (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            tabIndex={-1}
            onClick={() => {
              list.current?.hidePopover()
              item.run()
            }}
          >
            {item.label}
          </button>
        ))}
      </div>
    </>
  )
}
