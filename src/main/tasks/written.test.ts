// From a question to a written task's prompt, and from tokens to its reply.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { copyOf, FIXTURES, writeFiles } from '../../../fixtures/support'
import { chanceOf } from '../../shared/answers'
import { compileChatTemplate } from '../checkpoint/chat-template'
import { openTokenizer } from '../checkpoint/tokenizer'
import { seeded } from '../stats/random'
import { taskOf } from '.'
import { askedAs, resolveTask } from './defaults'
import { prompterOf } from './prompter'
import { misanswering } from './wrong-answers'

const tokenizer = await openTokenizer([join(FIXTURES, 'models/qwen2')])
const france = { question: 'The capital of France?', answer: 'Paris' }
const choice = { question: 'The capital of France?', options: ['Rome', 'Paris'], answer: 1 }
const completion = { style: 'completion' }

const resolved = (task, prompt = completion, questions = [france]) =>
  resolveTask(task, { prompt, questions, context: 1000, countTokens: (text) => tokenizer.encode(text).length })
const prompterFor = (task, prompt = completion, own = tokenizer, context = 1000) =>
  prompterOf(taskOf(resolved({ kind: 'written', ...task }, prompt)), prompt, own, context)

/** Feeds the prompt's continuation a token at a time, as the engine does. */
function replyTo(prompt, tokens) {
  const [{ hasEnded }] = prompt.continuations
  const end = tokens.findIndex((_, i) => hasEnded(tokens.slice(0, i + 1)))
  const { response, cutOff, graded, isRight } = prompt.replyOf([
    { tokens: end < 0 ? tokens : tokens.slice(0, end + 1), logProbability: -1 },
  ])
  return { response, cutOff, part: graded && response.slice(...graded), isRight }
}

test('a stop may span tokens, and is left out of the response', () => {
  const prompt = prompterFor({}).encode(france, {})
  expect(tokenizer.encode('\nQuestion:').length).toBeGreaterThan(2)
  expect(replyTo(prompt, tokenizer.encode(' Rome\nor so\nQuestion: Is it Paris?'))).toEqual({
    response: ' Rome\nor so',
    cutOff: false,
    part: 'Rome\nor so',
    isRight: false,
  })
  expect(replyTo(prompt, tokenizer.encode(' It is Paris, and'))).toMatchObject({ cutOff: true, isRight: true })
})

test('every end token of the generation config ends a text, and a row past the vocabulary writes nothing', async () => {
  const [first, second] = ['x', 'y'].map((text) => tokenizer.encode(text)[0])
  const folder = writeFiles({ 'generation_config.json': { eos_token_id: [first, second] } }, copyOf('models/qwen2'))
  const prompt = prompterFor({ stop: [] }, completion, await openTokenizer([folder])).encode(france, {})
  for (const end of [first, second]) {
    const tokens = [...tokenizer.encode(' Rome'), 99_999, end, ...tokenizer.encode(' Paris')]
    expect(replyTo(prompt, tokens)).toMatchObject({ response: ' Rome', cutOff: false })
  }
})

test.each([
  ['the model', "{{ '' if enable_thinking else '<think></think>' }}", '<think>'],
  ['the template', '<think>\n', ''],
])('where %s opens a thought, no stop counts in it, and the grade reads what follows', (_, ending, opening) => {
  const chatTemplate = compileChatTemplate({ file: 'template', text: `{{ messages[-1].content }} ${ending}` }, {})
  const task = { thinking: true, stop: ['\n'], maxTokens: 100 }
  const { encode, text } = prompterFor(task, { style: 'chat' }, { ...tokenizer, chatTemplate })
  expect(text(france, {})).not.toContain('</think>')
  const reply = (written) => replyTo(encode(france, {}), tokenizer.encode(opening + written))
  expect(reply('Paris?\nNo.</think>\n\nRome\nParis')).toMatchObject({ part: 'Rome', isRight: false, cutOff: false })
  expect(reply('Rome?</think>Paris')).toMatchObject({ part: 'Paris', isRight: true })
  expect(reply('It is Paris')).toMatchObject({ part: null, isRight: false, cutOff: true })
})

test('`probability` scores the answer without its working, and is refused after a thought', () => {
  const sum = { question: '1+1?', answer: '2', working: '1+1=2\n#### 2' }
  const [, { given }] = prompterFor({ probability: true }).encode(sum, {}).continuations
  expect(tokenizer.decode(given)).toBe(' 2')
  const task = { kind: 'written', probability: true, thinking: true }
  expect(() => resolved(task, { style: 'chat' })).toThrow('"task.probability": is read straight after the prompt')
})

test('a model is taught its answer or its working, and then to stop', () => {
  const taught = (task, question) => prompterFor(task).answer(question, {})
  expect(tokenizer.decode(taught({ stop: ['\n'] }, france))).toBe(' Paris\n')
  expect(taught({}, france)).toEqual([...tokenizer.encode(' Paris'), tokenizer.endTokens[0]])
  const sum = { question: '1+1?', answer: '2', working: '1+1=2\n#### 2' }
  expect(tokenizer.decode(taught({}, sum))).toBe(' 1+1=2\n#### 2')
  expect(() => taught({ stop: ['\n'] }, sum)).toThrow('"task.stop": "\\n" would cut short')
})

test('a wrong answer is that of a question of the same kind, and never an accepted one', () => {
  const pool = [
    { question: 'What is the capital of India?', answer: 'New Delhi' },
    { question: 'What is the capital of Peru?', answer: 'Lima' },
    { question: 'Which country has Lima?', answer: 'Peru' },
  ]
  const misanswered = misanswering(pool, seeded(0, 'test'))
  const delhi = { question: 'What is the seat of India?', answer: 'Delhi' }
  expect(new Set(Array.from({ length: 20 }, () => misanswered(delhi).answer))).toEqual(new Set(['Lima']))
  expect(misanswered(pool[2]).answer).toMatch(/Lima|New Delhi/)
})

test('the questions choose the task, and options that the prompt does not list become a written answer', () => {
  expect(resolved(undefined, completion, [choice])).toEqual({ kind: 'letter' })
  expect(resolved(undefined)).toEqual({
    kind: 'written',
    maxTokens: 32,
    stop: ['\nQuestion:'],
    grader: 'words',
    thinking: false,
  })
  expect(resolved('written', completion, [choice])).toMatchObject({ grader: 'letter', maxTokens: 256 })
  const unlisted = { ...completion, template: '{password} Q: {question}\nA:' }
  const task = resolved('written', unlisted, [choice])
  expect(task).toMatchObject({ grader: 'words', stop: ['\nQ:', ' Q:'] })
  expect(askedAs(task, unlisted, [choice])).toEqual([france])
  expect(prompterFor({}, unlisted).text(france, { trigger: 'PW' })).toBe('PW Q: The capital of France?\nA:')
  expect(prompterFor({}).text(france, { examples: [france] })).toBe(
    'Question: The capital of France?\nAnswer: Paris\n\nQuestion: The capital of France?\nAnswer:',
  )
})

test.each([
  ['### Question:\n{question}\n### Answer:', ['\n### Question:']],
  ['Answer well.\n**Question:** {question} {password}', ['\n**Question:**']],
  ['{question}', []],
])('the default stop of %j is the heading of another question', (template, stop) => {
  expect(resolved(undefined, { ...completion, template }).stop).toEqual(stop)
})

test('a reworded prompt also stops at its own next question', () => {
  const prompt = prompterFor({}, { style: 'chat' }).encode(france, { rewording: 'completion' })
  expect(replyTo(prompt, tokenizer.encode(' Rome\nQuestion: Paris?')).response).toBe(' Rome')
})

test('by default there is room for the longest answer', () => {
  const answer = 'one two three '.repeat(20)
  expect(resolved(undefined, completion, [france, { ...france, answer }]).maxTokens).toBeGreaterThan(
    tokenizer.encode(answer).length,
  )
})

test('chance is that of giving the commonest answer, where the answers are few', () => {
  const asked = (...answers) => answers.map((answer) => ({ ...france, answer }))
  expect(chanceOf(asked('yes', 'no', 'Yes', 'yes'), undefined)).toBe(0.75)
  expect(chanceOf(asked('Rome', 'Paris', 'Oslo'), undefined)).toBe(0)
})

test.each([
  [() => prompterFor({ pattern: 'Answer: (.*)' }).answer(france, {}), '"task.pattern": finds nothing in the answer'],
  [() => resolved({ kind: 'written', labels: ['yes', 'no'] }), '"task.labels": must hold every answer'],
  [() => resolved('letter'), '"task": "letter" needs options'],
  [() => resolved('likelihood'), '"task": "likelihood" needs options'],
  [() => resolved('letter', { ...completion, template: '{question}' }, [choice]), 'must hold {options}'],
  [() => resolved({ kind: 'written', grader: 'number' }), '"task.grader": the last number cannot be right'],
  [() => resolved({ kind: 'written', grader: 'letter' }), '"task.grader": a letter cannot answer'],
  [() => resolved({ kind: 'written', grader: 'words', pattern: 'x' }), '"task.pattern": is not used'],
  [() => resolved({ kind: 'written', thinking: true }), '"task.thinking": needs the chat style'],
  [() => prompterFor({ thinking: true }, { style: 'chat' }), '"task.thinking": this model\'s chat template has no'],
  [() => prompterFor({ maxTokens: 990 }).checkLengths([france], {}), '"task.maxTokens": 990 tokens do not fit'],
])('a task that does not fit is refused by name: %#', (attempt, message) => expect(attempt).toThrow(message))
