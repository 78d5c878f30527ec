// Text fields that know the workbench: paths on its machine, and lists of numbers.
import { FolderOpen } from 'lucide-react'
import { useState, type DragEvent, type ReactNode } from 'react'
import { choosePath, type PathRequest } from '../state/dialogs'
import { attempt } from '../state/notices'
import { workbench } from '../state/workbench'
import { Button } from '../ui/controls'
import { TextField, type TextFieldProps } from '../ui/TextField'

/** A path can be typed, chosen or dropped. */
export function PathField({ kind, children, ...field }: TextFieldProps & Pick<PathRequest, 'kind'>): ReactNode {
  const fill = (path: Promise<string | null>): void => attempt(path.then((path) => path && field.onChange(path)))
  const drop = (event: DragEvent): void => {
    const [file] = event.dataTransfer.files
    if (!file) return
    event.preventDefault()
    fill(workbench.place(file))
  }
  return (
    <div onDrop={drop}>
      <TextField {...field}>
        <Button
          icon={FolderOpen}
          aria-label={`Choose a ${kind}`}
          onClick={() => fill(choosePath({ kind, title: field.label }))}
        />
        {children}
      </TextField>
    </div>
  )
}

interface NumbersProps extends Omit<TextFieldProps, 'value' | 'onChange'> {
  value: number[] | number | undefined
  /** Undefined when the field is empty. What is not a number comes as NaN, for the schema to refuse. */
  onChange(numbers: number[] | undefined): void
}

export function NumbersField({ value, onChange, ...field }: NumbersProps): ReactNode {
  const [text, setText] = useState([value ?? []].flat().join(', '))
  const type = (typed: string): void => {
    setText(typed)
    onChange(typed.match(/[^\s,]+/g)?.map(Number))
  }
  return <TextField {...field} value={text} onChange={type} />
}

/** For a field that takes one number. Several are no number. */
export function single(numbers: number[] | undefined): number | undefined {
  return numbers && (numbers.length === 1 ? numbers[0] : NaN)
}
