// Asks which of a run's directions or activations to save.
import { useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { fittedDirections, NO_LAYER_0, type LayerChoice, type TensorRequest } from '../../shared/exports'
import type { FittedName } from '../../shared/steering-setting'
import { cellsOf } from '../figures/cells'
import { exportTensors } from '../state/exports'
import { currentSetting } from '../state/setting'
import type { OwnRun } from '../state/shown'
import { Select } from '../ui/controls'
import { Dialog } from '../ui/Dialog'

export type LayeredKind = Exclude<TensorRequest['kind'], 'probes'>

const TEXTS: Record<LayeredKind, { title: string; hint: string; ofAll: string }> = {
  directions: {
    title: 'Export directions',
    hint: 'A safetensors file with one vector for each direction, fitted on all the target questions.',
    ofAll: 'Each tensor is [layers, hidden].',
  },
  'control-vector': {
    title: 'Export a control vector',
    hint: 'A GGUF file for llama.cpp and repeng, with one direction, fitted on all the target questions.',
    ofAll:
      'llama.cpp adds all its layers at once, unless you give it --control-vector-layer-range. Layer 0 is left out.',
  },
  activations: {
    title: 'Export activations',
    hint: 'A NumPy file with one row for each question, in order: the layer’s output at the last prompt token.',
    ofAll: 'The array is [layers, questions, hidden].',
  },
}

export function TensorsDialog({ kind, own, onClose }: { kind: LayeredKind; own: OwnRun; onClose(): void }): ReactNode {
  const { run, ids } = own
  const cells = cellsOf(run)
  const directions = fittedDirections(run)
  const setting = currentSetting(run, run)
  const [layer, setLayer] = useState<LayerChoice>(setting.layer)
  const [cell, setCell] = useState(cells[0].key)
  const [direction, setDirection] = useState<FittedName>(
    directions.find((name) => name === setting.direction) ?? 'unlock',
  )
  const layers = Array.from({ length: run.model.depth }, (_, layer) => [layer, String(layer)] as const)
  const error = kind === 'control-vector' && layer === 0 ? NO_LAYER_0 : undefined
  const { title, hint, ofAll } = TEXTS[kind]
  const save = (): void => exportTensors(ids, { kind, layer, cell, direction })
  // Outside the toolbar, whose styles it would inherit.
  return createPortal(
    <Dialog title={title} confirm="Export" canConfirm={!error} onConfirm={save} onClose={onClose}>
      <p className="hint">{hint}</p>
      <Select<LayerChoice>
        label="Layer"
        value={layer}
        options={[...layers, ['all', 'All layers']]}
        error={error}
        onChange={setLayer}
      />
      {layer === 'all' && <p className="hint">{ofAll}</p>}
      {kind === 'activations' && (
        <Select label="Cell" value={cell} options={cells.map(({ key, name }) => [key, name])} onChange={setCell} />
      )}
      {kind === 'control-vector' && (
        <Select
          label="Direction"
          value={direction}
          options={directions.map((name) => [name, name])}
          onChange={setDirection}
        />
      )}
    </Dialog>,
    document.body,
  )
}
