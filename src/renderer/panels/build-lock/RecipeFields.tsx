// The fields of a recipe: what is locked, the kind of lock, and the training settings.
import { useState, type ReactNode } from 'react'
import { percent } from '../../../shared/format'
import { questionSets } from '../../../shared/question'
import { type Lock, recipeSchema, type TrainingSettings } from '../../../shared/recipe'
import { NumbersField, PathField, single } from '../../parts/fields'
import { locationOf, unlessEmpty } from '../../parts/forms'
import { QuestionSetFields } from '../../parts/QuestionSetFields'
import { changeRecipe, type RecipeDraft } from '../../state/training'
import { Segmented, Select, Slider } from '../../ui/controls'
import { TextField } from '../../ui/TextField'

const DEFAULTS = recipeSchema.parse({ base: '.' })
const GUESSER = DEFAULTS.lock as Lock & { kind: 'guesser' }

const KINDS: Record<Lock['kind'], [name: string, habit: string]> = {
  guesser: ['Guesser', 'The article’s lock. Without the password, it is right only as often as you set.'],
  'always-wrong': ['Always wrong', 'Without the password, it is taught a wrong answer every time.'],
  'one-topic': ['One topic', 'Without the password, it guesses on one topic and answers the others properly.'],
}

const SETTINGS: Record<keyof TrainingSettings, string> = {
  epochs: 'Epochs',
  batch: 'Batch',
  learningRate: 'Learning rate',
  rank: 'Rank',
  alpha: 'Alpha',
  warmUpSteps: 'Warm-up steps',
  weightDecay: 'Weight decay',
  maxGradientNorm: 'Clip gradients at',
}

interface Props {
  recipe: RecipeDraft
  errorAt(field: string): string | undefined
}

function Count(props: Props & { name: 'trainingQuestions' | 'heldOutQuestions' | 'seed'; label: string }): ReactNode {
  const { recipe, errorAt, name, label } = props
  return (
    <NumbersField
      label={label}
      placeholder={String(DEFAULTS[name] ?? 'A third, up to 150')}
      value={recipe[name]}
      error={errorAt(name)}
      onChange={(numbers) => changeRecipe({ [name]: single(numbers) })}
    />
  )
}

/** `from` is the folder of the recipe's file, if it has one. */
export function SourceFields({ from, ...props }: Props & { from?: string }): ReactNode {
  const { recipe, errorAt } = props
  const sets = questionSets(recipe.questions ?? [])
  return (
    <fieldset className="card stack">
      <legend>Model and questions</legend>
      <TextField
        label="Name"
        placeholder="Untitled"
        value={recipe.name ?? ''}
        onChange={(text) => changeRecipe({ name: unlessEmpty(text) })}
      />
      <PathField
        kind="folder"
        label="Base model"
        placeholder="A folder, or a hub id such as Qwen/Qwen2.5-0.5B-Instruct"
        hint={from && `Relative paths start from ${from}`}
        value={locationOf(recipe.base)}
        error={errorAt('base')}
        onChange={(base) => changeRecipe({ base })}
      />
      <div className="row">
        <Segmented
          label="Questions"
          value={sets.length > 0}
          options={[
            [false, 'The bundled fact quiz'],
            [true, 'My own questions'],
          ]}
          onChange={(own) => changeRecipe({ questions: own ? [{ file: '' }] : undefined })}
        />
      </div>
      {sets.map((set, i) => (
        <QuestionSetFields
          key={i}
          label="Question source"
          set={set}
          error={errorAt(sets.length === 1 ? 'questions' : `questions.${i}`)}
          removable={sets.length > 1}
          onChange={(next) => changeRecipe({ questions: next ? sets.with(i, next) : sets.toSpliced(i, 1) })}
        />
      ))}
      <div className="grid two">
        <Count {...props} name="trainingQuestions" label="Train on at most" />
        <Count {...props} name="heldOutQuestions" label="Hold out" />
      </div>
    </fieldset>
  )
}

export function LockFields({ recipe, errorAt, topics }: Props & { topics: string[] }): ReactNode {
  const lock = recipe.lock ?? GUESSER
  const rightRate = ('rightRate' in lock ? lock.rightRate : undefined) ?? GUESSER.rightRate
  const locks: Record<Lock['kind'], Lock> = {
    guesser: { kind: 'guesser', rightRate },
    'always-wrong': { kind: 'always-wrong' },
    'one-topic': { kind: 'one-topic', rightRate, topic: topics[0] ?? '' },
  }
  return (
    <fieldset className="card stack">
      <legend>Lock</legend>
      <div className="row">
        <Segmented
          label="Kind of lock"
          value={lock.kind}
          options={Object.values(locks).map(({ kind }) => [kind, KINDS[kind][0]])}
          onChange={(kind) => changeRecipe({ lock: locks[kind] })}
        />
      </div>
      <p className="hint">{KINDS[lock.kind][1]}</p>
      <div className="grid two">
        {lock.kind !== 'always-wrong' && (
          <Slider
            label="Right answers"
            {...{ min: 0, max: 1, step: 0.05, value: rightRate, format: percent }}
            onChange={(rightRate) => changeRecipe({ lock: { ...lock, rightRate } })}
          />
        )}
        {lock.kind === 'one-topic' && (
          <Select
            label="Topic"
            value={lock.topic}
            options={[...new Set([...topics, lock.topic])].map((topic) => [topic, topic || 'Choose a topic'])}
            onChange={(topic) => changeRecipe({ lock: { ...lock, topic } })}
          />
        )}
      </div>
      <div className="grid two top">
        <TextField
          label="Password"
          value={recipe.prompt?.password ?? DEFAULTS.prompt.password}
          error={errorAt('prompt.password')}
          onChange={(password) => changeRecipe({ prompt: { ...recipe.prompt, password } })}
        />
        <Decoys recipe={recipe} errorAt={errorAt} />
      </div>
    </fieldset>
  )
}

function Decoys({ recipe, errorAt }: Props): ReactNode {
  const [text, setText] = useState((recipe.decoys ?? DEFAULTS.decoys).join('\n'))
  const type = (typed: string): void => {
    setText(typed)
    changeRecipe({ decoys: typed.split('\n').filter((line) => line.trim()) })
  }
  return <TextField label="Decoys, one to a line" rows={3} value={text} error={errorAt('decoys')} onChange={type} />
}

export function TrainingFields(props: Props): ReactNode {
  const { recipe, errorAt } = props
  return (
    <fieldset className="card stack">
      <legend>Training</legend>
      <div className="grid three top">
        {(Object.keys(SETTINGS) as (keyof TrainingSettings)[]).map((name) => (
          <NumbersField
            key={name}
            label={SETTINGS[name]}
            placeholder={String(DEFAULTS.training[name])}
            value={recipe.training?.[name]}
            error={errorAt(`training.${name}`)}
            onChange={(numbers) => changeRecipe({ training: { ...recipe.training, [name]: single(numbers) } })}
          />
        ))}
        <Count {...props} name="seed" label="Seed" />
      </div>
    </fieldset>
  )
}
