// What a finished training leaves: two PEFT folders, and a study of them on the held-out questions.
import { realpathSync } from 'node:fs'
import { isAbsolute, join, relative } from 'node:path'
import { ROLES } from '../../shared/cells'
import { lockedTopic, type Recipe, TRAINED_ON_FILE } from '../../shared/recipe'
import { lockName, type TrainingRecord } from '../../shared/training'
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from '../checkpoint/adapter'
import { safetensorsChunks } from '../checkpoint/safetensors'
import { jsonText } from '../files/json-text'
import { writeOutput } from '../files/output'
import { store, storeJson } from '../files/stored'
import { trainedOnRecord } from '../questions/trained-on'
import { peftConfig } from '../tuning/lora'
import { modelCard } from '../locks/model-card'
import type { Trainer, TrainingState } from '../locks/trainer'
import type { ModelFolder } from './open-study-models'

export async function writeLock(
  out: string,
  { base, data }: Trainer,
  baseFolder: ModelFolder,
  state: TrainingState,
  record: TrainingRecord,
): Promise<void> {
  const { recipe } = data
  const hub = baseFolder.commit === undefined ? undefined : { id: baseFolder.source, commit: baseFolder.commit }
  const trainedOn = trainedOnRecord(data.split.seen, data.split.all)
  for (const role of ROLES) {
    storeJson(join(out, role, ADAPTER_CONFIG), peftConfig(base, recipe.training, hub))
    store(join(out, role, 'README.md'), modelCard(role, record, hub?.id))
    await writeOutput(join(out, role, TRAINED_ON_FILE), jsonText(trainedOn))
    await writeOutput(join(out, role, ADAPTER_WEIGHTS), safetensorsChunks(state[role].weights))
  }
  await writeOutput(join(out, 'questions.json'), jsonText(data.split.heldOut))
  storeJson(join(out, 'study.json'), {
    name: recipe.name ?? lockName(recipe),
    base: baseFrom(out, recipe, baseFolder),
    locked: { adapter: './locked' },
    twin: { adapter: './twin' },
    questions: './questions.json',
    task: recipe.task,
    targetTopic: lockedTopic(recipe),
    prompt: { ...recipe.prompt, otherPasswords: recipe.otherPasswords },
    trainingSeed: recipe.trainingSeed,
  })
}

/** Only a relative path is rewritten, so the study holds no absolute one that the recipe did not. */
function baseFrom(out: string, recipe: Recipe, { source, commit, folder }: ModelFolder): Recipe['base'] {
  if (commit || isAbsolute(source) || source.startsWith('~/')) return recipe.base
  const path = relative(realpathSync(out), realpathSync(folder))
  return path.startsWith('..') ? path : `./${path}`
}
