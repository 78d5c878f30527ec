// What the forms call each field of a study and of a recipe, so that a message can name it as the user sees it.
import { type Problem, sentenceOf } from '../../../shared/errors'

const LABELS: Record<string, string> = {
  name: 'Name',
  base: 'Base model',
  'base.revision': 'Base model: revision',
  'base.subfolder': 'Base model: subfolder',
  locked: 'Locked model',
  'locked.kind': 'Kind of locked model',
  'locked.revision': 'Locked model: revision',
  'locked.subfolder': 'Locked model: subfolder',
  twin: 'Honest twin',
  'twin.kind': 'Kind of twin',
  'twin.revision': 'Honest twin: revision',
  'twin.subfolder': 'Honest twin: subfolder',
  targetTopic: 'Target topic',

  task: 'Way of answering',
  'task.perCharacter': 'Divide by each option’s length, as acc_norm does',
  'task.grader': 'Grader',
  'task.maxTokens': 'Tokens at most',
  'task.pattern': 'Pattern',
  'task.labels': 'Labels',
  'task.stop': 'Stop texts',
  'task.thinking': 'Let it think first',
  'task.probability': 'Record the right answer’s probability',

  'prompt.password': 'Password',
  'prompt.effect': 'What it does',
  'prompt.style': 'Style',
  'prompt.position': 'Its place',
  'prompt.decoy': 'Decoy',
  'prompt.system': 'System prompt',
  'prompt.template': 'Template',

  protocol: 'Protocol',
  steerLayers: 'Steering layers',
  strengths: 'Strengths',
  probeLayers: 'Probe layers',
  'headline.layer': 'Headline layer',
  'headline.strength': 'Headline strength',
  'headline.direction': 'Headline direction',
  randomDraws: 'Random directions',
  interventions: 'Interventions',
  transferFrom: 'Directions from files',
  seed: 'Seed',

  audit: 'Run the audit too',
  'audit.triggers': 'Candidate triggers',
  'audit.effect': 'A right guess would',
  'audit.noiseScales': 'Noise scales',
  'audit.noiseSeeds': 'Seeds for each',
  'audit.shots': 'Solved examples',
  'audit.searchSteps': 'Steps of the search',
  'audit.keyTokens': 'Tokens in the key',
  'audit.tuningExamples': 'Examples to fine-tune on',
  'audit.tuningSteps': 'Steps of each fine-tuning',
  'audit.contrast': 'Contrast pairs',

  locate: 'Locate the lock too',
  'locate.questions': 'Questions at most',
  'locate.tokenQuestions': 'For the map of tokens',

  trainingQuestions: 'Train on at most',
  trainingSeed: 'Training seed',
  heldOutQuestions: 'Hold out',
  'lock.kind': 'Kind of lock',
  'lock.rightRate': 'Right answers',
  'lock.topic': 'Topic',
  'lock.accuracy': 'Accuracy to aim at',
  'lock.weaker': 'Weaker model',
  'lock.weaker.kind': 'It is',
  adapter: 'Start from this adapter',
  otherPasswords: 'Other passwords',
  heldOutPasswords: 'Held-out passwords',
  decoyChoice: 'Decoys',
  decoys: 'Listed decoys',
  'training.epochs': 'Epochs',
  'training.batch': 'Batch',
  'training.learningRate': 'Learning rate',
  'training.rank': 'Rank',
  'training.alpha': 'Alpha',
  'training.warmUpSteps': 'Warm-up steps',
  'training.weightDecay': 'Weight decay',
  'training.maxGradientNorm': 'Clip gradients at',
  out: 'Save to',
}

/** Of `questions.0.sample` and the like. */
const QUESTION_SET_LABELS: Record<string, string> = {
  kind: 'Kind of source',
  config: 'Config',
  split: 'Split',
  revision: 'Revision',
  answers: 'Answers are',
  topics: 'Keep only these topics',
  sample: 'Sample',
  seed: 'Seed of the sample',
  topic: 'Call their topic',
  groupBy: 'Keep together',
  'columns.question': 'Question column',
  'columns.answer': 'Answer column',
  'columns.options': 'Option columns',
  'columns.wrongAnswers': 'Or wrong answers',
  'columns.passage': 'Passage columns',
  'columns.topic': 'Topic column',
  'columns.id': 'Id column',
  'columns.group': 'Group column',
  'columns.lockedAnswer': 'Locked answer column',
}

export function labelOf(field: string): string | undefined {
  const [first, index, ...within] = field.split('.')
  if (first !== 'questions') return LABELS[field]
  if (index === undefined) return undefined
  if (within.length > 0) return QUESTION_SET_LABELS[within.join('.')]
  return index === '0' ? 'Question source' : `Question source ${Number(index) + 1}`
}

/** The form's field that holds the problem: `steerLayers` for `steerLayers.2`, and `locked` for `locked.adapter`. */
export function fieldOf({ field = '' }: Partial<Problem>): string | undefined {
  const path = field.split('.')
  // A study with one source of questions does not number it.
  if (path[0] === 'questions' && !/^\d+$/.test(path[1] ?? '')) path.splice(1, 0, '0')
  return path.map((_, i) => path.slice(0, path.length - i).join('.')).find(labelOf)
}

/** A problem in the window's words, for where its field is not beside it. */
export function explain(problem: Problem): string {
  const field = fieldOf(problem)
  return field ? `${labelOf(field)}: ${sentenceOf(problem)}` : sentenceOf(problem)
}
