// The first chart takes three times as long as any later one, while its code compiles. An empty one pays for that early.
import { createRoot } from 'react-dom/client'
import { LIGHT } from '../../ui/palette'
import { unitAxis } from '../axes'
import type { LinesSpec } from '../spec'
import { Figure } from './Figure'

const SETTLING_MS = 1000

export function warmUpCharts(): void {
  const axis = unitAxis('')
  const series: LinesSpec['series'] = [{ name: '', look: 'plain', points: [{ x: 0, y: 0 }] }]
  const spec: LinesSpec = { kind: 'lines', id: '', title: '', caption: '', x: axis, y: axis, series, marks: [] }
  const root = createRoot(document.createElement('div'))
  root.render(<Figure spec={spec} width={480} palette={LIGHT} />)
  setTimeout(() => root.unmount(), SETTLING_MS)
}
