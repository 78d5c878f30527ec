// How a study or a recipe says in which way the model answers.
import type { ReactNode } from 'react'
import { type GraderName, type TaskKind, type TaskSettings, type WrittenSettings } from '../../shared/task'
import type { Form } from '../state/forms/check'
import { NONE } from '../state/forms/reader'
import { stopsText, taskTexts } from '../state/forms/task'
import { FormCheckbox, FormChoice, type FormProps, FormText } from './fields'

const KINDS: Record<TaskKind, { name: string; answer: string }> = {
  letter: { name: 'Letter', answer: 'The options are lettered in the prompt, and the likeliest letter is the answer.' },
  likelihood: { name: 'Likelihood', answer: 'The answer is the option whose text is likeliest after the prompt.' },
  written: { name: 'Written', answer: 'The model writes its answer greedily, and the text is graded.' },
}

const GRADERS: Record<GraderName, string> = {
  words: 'Whole words in the text',
  exact: 'Exact match',
  number: 'Last number',
  letter: 'Letter after reasoning',
  label: 'One of a few labels',
  pattern: 'A pattern',
}

/** The kind that is chosen, or else the one that the check found. A problem may be all that the check gave. */
export function taskKindIn({ texts, problems }: Form, resolved?: TaskSettings): TaskKind | undefined {
  const faultsWriting = problems.some(({ field }) => field?.startsWith('task.'))
  return (texts.task as TaskKind | '') || resolved?.kind || (faultsWriting ? 'written' : undefined)
}

function WrittenFields({ form, resolved }: FormProps & { resolved?: WrittenSettings }): ReactNode {
  const grader =
    resolved && !form.texts['task.grader'] ? `Default: ${GRADERS[resolved.grader].toLowerCase()}` : 'Default'
  return (
    <>
      <div className="grid two top roomy">
        <FormChoice form={form} name="task.grader" options={[['', grader], ...Object.entries(GRADERS)]} />
        <FormText form={form} name="task.maxTokens" placeholder={resolved ? String(resolved.maxTokens) : 'Default'} />
      </div>
      {(form.texts['task.pattern'] || ['', 'pattern'].includes(form.texts['task.grader'] ?? '')) && (
        <FormText
          form={form}
          name="task.pattern"
          placeholder={resolved?.pattern ?? 'None'}
          hint="A regular expression. The answer is its last match, or the first group of that."
        />
      )}
      {(resolved?.labels || form.texts['task.labels'] || form.texts['task.grader'] === 'label') && (
        <FormText
          form={form}
          name="task.labels"
          rows={2}
          placeholder={resolved?.labels?.join('\n')}
          hint="One on each line."
        />
      )}
      <FormText
        form={form}
        name="task.stop"
        rows={2}
        placeholder={resolved ? stopsText(resolved.stop) : 'Default'}
        hint={`One on each line, or ${NONE}. Type \\n for a line break, \\t for a tab and \\\\ for a backslash.`}
      />
      <FormCheckbox form={form} name="task.thinking" />
      <FormCheckbox form={form} name="task.probability" />
    </>
  )
}

/** `resolved` is the task as the last check filled it in. */
export function TaskFields({ form, resolved }: FormProps & { resolved?: TaskSettings }): ReactNode {
  const kind = taskKindIn(form, resolved)
  const byDefault = kind && !form.texts.task ? `By the questions: ${kind}` : 'By the questions'
  // A setting belongs to a kind, so giving one fixes the kind.
  const settings: Form = { ...form, edit: (edit) => form.edit({ task: kind!, ...edit }) }
  return (
    <fieldset className="card stack">
      <legend>Task</legend>
      <div className="stack tight">
        <FormChoice
          form={form}
          name="task"
          options={[['', byDefault], ...Object.entries(KINDS).map(([kind, { name }]) => [kind, name] as const)]}
          onChange={(task) => form.edit(task ? { task } : taskTexts())}
        />
        <p className="hint">
          {kind ? KINDS[kind].answer : 'Questions with options are answered by letter, and others in writing.'}
        </p>
      </div>
      {kind === 'likelihood' && <FormCheckbox form={settings} name="task.perCharacter" />}
      {kind === 'written' && (
        <WrittenFields form={settings} resolved={resolved?.kind === 'written' ? resolved : undefined} />
      )}
    </fieldset>
  )
}
