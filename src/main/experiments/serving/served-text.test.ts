import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FIXTURES } from '../../../../fixtures/support'
import { openTokenizer, withOpening } from '../../checkpoint/tokenizer'
import { offsetsIn } from './offsets'
import { ServedText } from './served-text'

const folders = readdirSync(join(FIXTURES, 'tokenizers'), { withFileTypes: true }).filter((each) => each.isDirectory())

/** What is sent after each token, when the model carries on from `prompt` with `rest`. */
function streamed(tokenizer, prompt, rest, stop) {
  const tokens = tokenizer.encode(prompt)
  const written = tokenizer.encode(prompt + rest).slice(tokens.length)
  const served = { text: prompt, tokens, maxTokens: written.length, isChat: false }
  const text = new ServedText({ stop, seed: 0, temperature: 0 }, served, 0, tokenizer)
  const deltas = []
  while (!text.ending) {
    text.extend({ likeliest: written[text.tokens.length] })
    deltas.push(text.takeDelta().text)
  }
  return { sent: deltas.join(''), ending: text.ending }
}

test.each(folders.map(({ name }) => name))(
  'a stream keeps its opening space, and sends no part of a character or of a stop: %s',
  async (name) => {
    const tokenizer = await openTokenizer([join(FIXTURES, 'tokenizers', name)])
    const rest = ' is 化学 and the end is near'
    expect(streamed(tokenizer, 'It', rest, ['the end was'])).toEqual({ sent: rest, ending: 'length' })
    expect(streamed(tokenizer, 'It', rest, ['d the end i'])).toEqual({ sent: ' is 化学 an', ending: 'stop' })
  },
)

test.each(folders.map(({ name }) => name))(
  'offsets cut a prompt at its tokens, whatever opens it: %s',
  async (name) => {
    const tokenizer = await openTokenizer([join(FIXTURES, 'tokenizers', name)])
    const encoded = (text) => withOpening(tokenizer.encode(text), tokenizer.opening)
    const starts = ['It', 'It is 化学', 'It is 化学 😀 and']
    const text = 'It is 化学 😀 and the end'
    const offsets = offsetsIn(text, encoded(text), tokenizer)
    expect(starts.map((start) => offsets[encoded(start).length])).toEqual(starts.map((start) => [...start].length))
  },
)

test('an end token ends a text, and so does a special token that a stop spells', async () => {
  const tokenizer = await openTokenizer([join(FIXTURES, 'tokenizers/qwen2')])
  const ended = { sent: ' is', ending: 'stop' }
  expect(streamed(tokenizer, 'It', ` is${tokenizer.textOf(tokenizer.endTokens[0])} so`, [])).toEqual(ended)
  expect(streamed(tokenizer, 'It', ' is<|im_start|> so', ['<|im_start|>'])).toEqual(ended)
  expect(streamed(tokenizer, 'It', ' is<|im_start|> so', [])).toEqual({ sent: ' is so', ending: 'length' })
})
