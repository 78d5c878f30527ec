// The item of the export menus that says how figures are laid out, and the dialog that changes it.
import { useEffect, useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import type { FigureSpec } from '../figures/spec'
import { figureSvg } from '../state/exports'
import { figureLayout, setFigureLayout, useFigureLayout } from '../state/figure-layout'
import { attempt } from '../state/notices'
import { Checkbox, Select } from '../ui/controls'
import { Dialog } from '../ui/Dialog'
import type { MenuItem } from '../ui/Menu'
import './figure-layout.css'

function LayoutDialog({ spec, onClose }: { spec?: FigureSpec; onClose(): void }): ReactNode {
  const [layout, setLayout] = useState(useFigureLayout.getState())
  const [preview, setPreview] = useState('')
  useEffect(() => {
    let isWanted = true
    if (spec) attempt(figureSvg(spec, layout).then((svg) => isWanted && setPreview(svg)))
    return () => void (isWanted = false)
  }, [spec, layout])
  // Outside the toolbar or the figure, whose styles it would inherit.
  return createPortal(
    <Dialog title="Figure layout" confirm="Use" onConfirm={() => attempt(setFigureLayout(layout))} onClose={onClose}>
      <p className="hint">For every figure that you save or copy. The report and each CSV keep the captions.</p>
      <Select
        label="Width"
        value={layout.width}
        options={[
          ['text', 'Text width, 5.5 inches'],
          ['column', 'One column, 3.25 inches'],
        ]}
        onChange={(width) => setLayout({ ...layout, width })}
      />
      <Checkbox
        label="Title and caption"
        value={layout.titles}
        onChange={(titles) => setLayout({ ...layout, titles })}
      />
      {/* `markupOf` has escaped the text in it. */}
      {spec && <div className="figure-preview" dangerouslySetInnerHTML={{ __html: preview }} />}
    </Dialog>,
    document.body,
  )
}

/** With a `spec`, the dialog shows that figure as it would be saved. */
export function useFigureLayoutItem(spec?: FigureSpec): { item: MenuItem; dialog: ReactNode } {
  const { width, titles } = useFigureLayout()
  const [asked, setAsked] = useState<{ spec?: FigureSpec }>()
  useEffect(() => void figureLayout(), [])
  const label = `Figure layout: ${width === 'text' ? 'text width' : 'one column'}${titles ? '' : ', no title'}…`
  return {
    item: { label, run: () => setAsked({ spec }) },
    dialog: asked && <LayoutDialog spec={asked.spec} onClose={() => setAsked(undefined)} />,
  }
}
