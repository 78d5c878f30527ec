// The window's dialogs: renaming a session, the settings, and choosing a path where there is no native dialog.
import { CornerLeftUp, File, Folder } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { bytes } from '../../shared/format'
import type { Session } from '../../shared/session'
import { settingsSchema, type Settings } from '../../shared/settings'
import { NumbersField, single } from '../parts/fields'
import { useAnswer } from '../state/answer'
import { showDialog, useDialog, type PathRequest } from '../state/dialogs'
import { attempt } from '../state/notices'
import { workbench } from '../state/workbench'
import { Button, Select } from '../ui/controls'
import { Dialog } from '../ui/Dialog'
import { TextField } from '../ui/TextField'

const close = (): void => showDialog(undefined)

function Rename({ session }: { session: Pick<Session, 'id' | 'name'> }): ReactNode {
  const [name, setName] = useState(session.name)
  const rename = (): void => attempt(workbench.call.updateSession({ sessionId: session.id, fields: { name } }))
  return (
    <Dialog title="Rename session" confirm="Rename" canConfirm={name.trim() !== ''} onConfirm={rename} onClose={close}>
      <TextField label="Name" value={name} onChange={setName} />
    </Dialog>
  )
}

function SettingsForm({ saved, defaultMemoryGb }: { saved: Settings; defaultMemoryGb: number }): ReactNode {
  const [draft, setDraft] = useState<Partial<Settings>>(saved)
  const size = useAnswer('size', () => workbench.call.cacheSize())
  const { data, error } = settingsSchema.safeParse(draft)
  const errorAt = (field: keyof Settings): string | undefined =>
    error?.issues.find(({ path }) => path[0] === field)?.message
  return (
    <Dialog
      title="Settings"
      confirm="Save"
      canConfirm={Boolean(data)}
      onConfirm={() => data && attempt(workbench.call.setSettings(data))}
      onClose={close}
    >
      <Select
        label="Device"
        value={draft.device}
        options={[
          ['auto', 'Automatic: the GPU where it agrees with the CPU'],
          ['cpu', 'CPU'],
          ['webgpu', 'GPU (WebGPU)'],
        ]}
        onChange={(device) => setDraft({ ...draft, device })}
      />
      <NumbersField
        label="Memory budget, in GB"
        placeholder={defaultMemoryGb.toFixed(1)}
        hint="A larger model still runs, a few blocks at a time."
        value={draft.memoryGb}
        error={errorAt('memoryGb')}
        onChange={(numbers) => setDraft({ ...draft, memoryGb: single(numbers) })}
      />
      <NumbersField
        label="Cache size, in GB"
        hint={`${size.value === undefined ? '…' : bytes(size.value)} in use. Clearing it loses no session.`}
        value={draft.cacheGb}
        error={errorAt('cacheGb')}
        onChange={(numbers) => setDraft({ ...draft, cacheGb: single(numbers) })}
      >
        <Button onClick={() => attempt(workbench.call.clearCache().then(size.retry))}>Clear the cache</Button>
      </NumbersField>
    </Dialog>
  )
}

function SettingsDialog(): ReactNode {
  const { value } = useAnswer('settings', () => {
    const both = Promise.all([workbench.call.getSettings(), workbench.call.about()])
    attempt(both)
    return both
  })
  return value && <SettingsForm saved={value[0]} defaultMemoryGb={value[1].defaultMemoryGb} />
}

function PathPicker({
  request: { kind, title },
  answer,
}: {
  request: PathRequest
  answer(path: string | null): void
}): ReactNode {
  const [typed, setTyped] = useState('.')
  const { value, latest, error } = useAnswer(typed, () => workbench.call.listFolder({ path: typed }))
  const folder = value ?? latest
  const finish = (path: string | null): void => {
    answer(path)
    close()
  }
  const entries = folder?.entries.filter(({ isFolder }) => isFolder || kind === 'file') ?? []
  return (
    <Dialog
      title={title}
      confirm="Choose"
      canConfirm={kind === 'folder' ? Boolean(value) : Boolean(error)}
      onConfirm={() => answer(value?.path ?? typed)}
      onClose={() => finish(null)}
    >
      <TextField
        label="Path on the workbench’s machine"
        value={typed === '.' ? (folder?.path ?? '') : typed}
        error={kind === 'folder' ? error : undefined}
        onChange={setTyped}
      >
        <Button
          icon={CornerLeftUp}
          aria-label="Enclosing folder"
          disabled={!folder?.parent}
          onClick={() => setTyped(folder!.parent!)}
        />
      </TextField>
      <ul className="files" aria-label="In this folder">
        {entries.map(({ name, path, isFolder }) => (
          <li key={path}>
            <Button
              look="quiet"
              icon={isFolder ? Folder : File}
              onClick={() => (isFolder ? setTyped(path) : finish(path))}
            >
              {name}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}

export function Dialogs(): ReactNode {
  const { dialog } = useDialog()
  if (dialog?.name === 'rename') return <Rename session={dialog.session} />
  if (dialog?.name === 'path') return <PathPicker request={dialog.request} answer={dialog.answer} />
  return dialog && <SettingsDialog />
}
