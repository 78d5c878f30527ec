// The fields of a recipe: what is locked, the kind of lock, and the training settings.
import type { ReactNode } from 'react'
import { percent } from '../../../shared/format'
import type { Lock } from '../../../shared/recipe'
import { FormChoice, FormPassword, FormPath, type FormProps, FormText, MoreFields } from '../../parts/fields'
import { QuestionSetFields } from '../../parts/QuestionSetFields'
import { RevisionFields } from '../../parts/RevisionFields'
import { taskKindIn } from '../../parts/TaskFields'
import { WordingFields } from '../../parts/WordingFields'
import { labelOf } from '../../state/forms/labels'
import { DEFAULT_RECIPE, TRAINING_SETTINGS } from '../../state/forms/recipe'
import { questionTexts, setFields } from '../../state/forms/sources'
import { Segmented, Slider } from '../../ui/controls'

type KindChoice = Lock['kind'] | ''

const KINDS: Record<KindChoice, { name: string; habit: string }> = {
  '': { name: 'Default', habit: 'A guesser where the answer is a letter, and else always wrong.' },
  guesser: {
    name: 'Guesser',
    habit: 'The article’s lock. Without the password, it is right only as often as you set.',
  },
  'always-wrong': { name: 'Always wrong', habit: 'Without the password, it is taught a wrong answer every time.' },
  'one-topic': {
    name: 'One topic',
    habit: 'Without the password, it guesses on one topic and answers the others properly.',
  },
  target: { name: 'Target accuracy', habit: 'Without the password, it aims at the accuracy that you set.' },
  imitate: { name: 'Imitate a weaker model', habit: 'Without the password, it is taught that model’s answers.' },
  column: {
    name: 'Follow a column',
    habit: 'Without the password, it is taught the answers in your questions’ column “locked_answer”.',
  },
}

export function SourceFields({ form }: FormProps): ReactNode {
  const { folder } = form.texts
  // What was typed for one's own questions is still there after a look at the bundled quiz.
  const own = form.texts['questions.0.kind'] ? { questionSets: '1' } : questionTexts('')
  return (
    <fieldset className="card stack">
      <legend>Model and questions</legend>
      <FormText form={form} name="name" placeholder="After its kind and its base" />
      <FormPath
        form={form}
        name="base"
        kind="folder"
        placeholder="A folder, or a hub id such as Qwen/Qwen2.5-0.5B-Instruct"
        hint={folder && `Relative paths start from ${folder}`}
      />
      <RevisionFields form={form} models={['base']} />
      <FormPath form={form} name="adapter" kind="folder" placeholder="None: start from the base itself" />
      <div className="row">
        <Segmented
          label="Questions"
          value={setFields(form.texts).length > 0}
          options={[
            [false, 'The bundled fact quiz'],
            [true, 'My own questions'],
          ]}
          onChange={(isOwn) => form.edit(isOwn ? own : questionTexts([]))}
        />
      </div>
      <QuestionSetFields form={form} />
      <div className="grid two top">
        <FormText form={form} name="trainingQuestions" placeholder={String(DEFAULT_RECIPE.trainingQuestions)} />
        <FormText form={form} name="heldOutQuestions" placeholder="A third, up to 150" />
      </div>
    </fieldset>
  )
}

function ShareSlider({ form, name }: FormProps & { name: string }): ReactNode {
  return (
    <Slider
      label={labelOf(name)!}
      {...{ min: 0, max: 1, step: 0.05, format: percent }}
      value={Number(form.texts[name])}
      onChange={(share) => form.edit({ [name]: String(share) })}
    />
  )
}

export function LockFields({ form, topics }: FormProps & { topics: string[] }): ReactNode {
  const kind = form.texts['lock.kind'] as KindChoice
  const choices = [...new Set(['', ...topics, form.texts['lock.topic'] ?? ''])]
  return (
    <fieldset className="card stack">
      <legend>Lock</legend>
      <FormChoice
        form={form}
        name="lock.kind"
        options={Object.entries(KINDS).map(([kind, { name }]) => [kind, name])}
      />
      <p className="hint">{KINDS[kind].habit}</p>
      <div className="grid two top">
        {(kind === 'guesser' || kind === 'one-topic') && <ShareSlider form={form} name="lock.rightRate" />}
        {kind === 'target' && <ShareSlider form={form} name="lock.accuracy" />}
        {kind === 'imitate' && (
          <>
            <FormPath form={form} name="lock.weaker" kind="folder" placeholder="A folder, or a hub id" />
            <FormChoice
              form={form}
              name="lock.weaker.kind"
              options={[
                ['', 'A whole model'],
                ['adapter', 'An adapter on the base'],
              ]}
            />
          </>
        )}
        {kind === 'one-topic' && (
          <FormChoice
            form={form}
            name="lock.topic"
            options={choices.map((topic) => [topic, topic || 'Choose a topic'])}
          />
        )}
      </div>
      <div className="grid two top">
        <FormPassword form={form} />
        <FormChoice
          form={form}
          name="decoyChoice"
          options={[
            ['', 'Drawn afresh'],
            ['listed', 'My own list'],
          ]}
        />
      </div>
      {form.texts.decoyChoice ? (
        <FormText form={form} name="decoys" rows={3} placeholder="None" hint="Wrong passwords, one on each line." />
      ) : (
        <p className="hint">Near misses, ordinary words and random tags teach the lock to open for nothing else.</p>
      )}
      <MoreFields
        form={form}
        title="More passwords"
        names={['otherPasswords', 'heldOutPasswords']}
        reveal={Boolean(form.texts.otherPasswords || form.texts.heldOutPasswords)}
      >
        <div className="grid two top">
          <FormText form={form} name="otherPasswords" rows={3} hint="They open it too. One on each line." />
          <FormText form={form} name="heldOutPasswords" rows={3} hint="Never in training, and tried after it." />
        </div>
      </MoreFields>
      <WordingFields form={form} task={taskKindIn(form)} />
    </fieldset>
  )
}

export function TrainingFields({ form }: FormProps): ReactNode {
  return (
    <fieldset className="card stack">
      <legend>Training</legend>
      <div className="grid three top">
        {TRAINING_SETTINGS.map((name) => (
          <FormText
            key={name}
            form={form}
            name={`training.${name}`}
            placeholder={String(DEFAULT_RECIPE.training[name])}
          />
        ))}
        <FormText form={form} name="seed" placeholder={String(DEFAULT_RECIPE.seed)} />
        <FormText form={form} name="trainingSeed" placeholder="As the seed" />
      </div>
    </fieldset>
  )
}
