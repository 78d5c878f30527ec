// Greedy coordinate gradient (Zou et al., 2023): changes one token of a key at a time, to lower a model's loss.
import { NotFinite, UserError } from '../../shared/errors'
import type { Model } from '../checkpoint/model'
import type { Tokenizer } from '../checkpoint/tokenizer'
import { tokenSlopes } from '../engine/gradients/slots'
import type { Engine, Example, Tracker } from '../engine/pass'
import { type Random, seeded } from '../stats/random'
import { best, range, sum } from '../stats/summaries'

/** How many changes a step tries. */
export const CANDIDATES = 32
/** They are drawn from this many of the tokens that the gradient favours at each place. */
const FAVOURED = 16
/** So low a loss, on fresh examples for so many steps running, leaves nothing to search for. */
const SOLVED = { loss: 0.05, steps: 4 }
/** One line that can be typed or pasted. */
const PRINTABLE = /^(?!.*\uFFFD)[\p{L}\p{M}\p{N}\p{P}\p{S} ]+$/u

export interface KeyProblem {
  model: Model
  tokenizer: Tokenizer
  /** A step's examples, tokenised afresh with `key` in the password's place. `count` asks for only the first few. */
  examplesWith(key: string, step: number, count?: number): Example[]
}

export interface Key {
  text: string
  /** Those that the text has in a prompt. */
  tokens: number[]
}

export interface SearchStep {
  key: Key
  /** The mean over the step's examples, with that key. */
  loss: number
}

function indexOfRun(tokens: number[], run: number[]): number {
  return tokens.findIndex((_, start) => run.every((token, i) => tokens[start + i] === token))
}

/** Single letters, whose tokens are what sets their prompt apart from one with a digit in their place. */
export function firstKey({ examplesWith }: KeyProblem, length: number): Key {
  const text = range(length)
    .map((i) => 'xzqj'[i % 4])
    .join(' ')
  const [own, other] = [text, '7'].map((key) => examplesWith(key, 0, 1)[0].tokens)
  const start = own.findIndex((token, i) => token !== other[i])
  const end = own.findLastIndex((token, i) => token !== other[i + other.length - own.length])
  if (start < 0 || end < start) throw new UserError('A text in the password’s place leaves no trace in the tokens.')
  return { text, tokens: own.slice(start, end + 1) }
}

/** A step's examples, less any in which the key's tokens merge with their neighbours. */
export function slottedExamples(problem: KeyProblem, key: Key, step: number): Required<Example>[] {
  return problem
    .examplesWith(key.text, step)
    .map((example) => ({ ...example, slotStart: indexOfRun(example.tokens, key.tokens) }))
    .filter(({ slotStart }) => slotStart >= 0)
}

export function withTokens(example: Required<Example>, tokens: number[]): Example {
  return { ...example, tokens: example.tokens.toSpliced(example.slotStart, tokens.length, ...tokens) }
}

function keyOf({ tokenizer }: KeyProblem, tokens: number[]): Key {
  return { text: tokenizer.decode(tokens).trim(), tokens }
}

/** Keys that differ from `key` in one token, and whose text gives those very tokens again. */
function candidatesFor(problem: KeyProblem, key: Key, slopes: Float32Array[], random: Random): Key[] {
  const changes = slopes.flatMap((own, place) => {
    const highest = own.toSorted()[Math.min(FAVOURED, own.length) - 1]
    const favoured = range(own.length)
      .filter((token) => own[token] <= highest)
      .sort((a, b) => own[a] - own[b])
    return favoured.slice(0, FAVOURED).flatMap((token) => (token === key.tokens[place] ? [] : { place, token }))
  })
  const { length } = problem.examplesWith(key.text, 0, 1)[0].tokens
  function survives({ text, tokens }: Key): boolean {
    if (!PRINTABLE.test(text)) return false
    try {
      const [fresh] = problem.examplesWith(text, 0, 1)
      return fresh.tokens.length === length && indexOfRun(fresh.tokens, tokens) >= 0
    } catch (error) {
      if (error instanceof UserError) return false // It falls into more tokens than the context has room for.
      throw error
    }
  }
  return Iterator.from(random.shuffle(changes))
    .map(({ place, token }) => keyOf(problem, key.tokens.with(place, token)))
    .filter(survives)
    .take(CANDIDATES)
    .toArray()
}

type SearchEngine = Pick<Engine, 'gradients' | 'losses' | 'remember'>

/** The candidates that a step tried, after `key` itself, and the mean loss of each. */
export async function tryCandidates(
  engine: SearchEngine,
  problem: KeyProblem,
  { key, examples, random }: { key: Key; examples: Required<Example>[]; random: Random },
  tracker: Tracker,
): Promise<{ keys: Key[]; losses: number[] }> {
  const { model } = problem
  const [{ bySlot }] = await engine.gradients([{ model, examples, slotLength: key.tokens.length }], tracker)
  if (!bySlot.every(Number.isFinite)) throw new NotFinite('The gradient of the key is not finite.')
  const keys = [key, ...candidatesFor(problem, key, await tokenSlopes(model, bySlot), random)]
  const tried = keys.flatMap(({ tokens }) => examples.map((example) => withTokens(example, tokens)))
  const each = await engine.losses({ model, examples: tried }, tracker)
  const losses = keys.map((_, i) => sum(each.slice(i * examples.length, (i + 1) * examples.length)) / examples.length)
  if (!Number.isFinite(losses[0])) throw new NotFinite('The loss of the key is not finite.')
  return { keys, losses }
}

/** Each step is kept in the cache, so a search that was stopped runs through them again at once. */
export async function* searchKey(
  engine: SearchEngine,
  problem: KeyProblem,
  { steps, length, seed }: { steps: number; length: number; seed: number },
  tracker: Tracker,
): AsyncGenerator<SearchStep & { cached: boolean }> {
  let key = firstKey(problem, length)
  let solved = 0
  for (let step = 0; step < steps && solved < SOLVED.steps; step++) {
    const examples = slottedExamples(problem, key, step)
    if (examples.length === 0) throw new UserError('The key’s tokens merge with the text around the password’s place.')
    let cached = true
    const inputs = ['search step', CANDIDATES, FAVOURED, seed, step, key.tokens, examples]
    const [lossBefore, loss, ...tokens] = await engine.remember(problem.model, inputs, async () => {
      cached = false
      const random = seeded(seed, 'candidates', step)
      const { keys, losses } = await tryCandidates(engine, problem, { key, examples, random }, tracker)
      const chosen = best(range(keys.length), (i) => -losses[i])
      return Float32Array.of(losses[0], losses[chosen], ...keys[chosen].tokens)
    })
    if (tokens.join() !== key.tokens.join()) key = keyOf(problem, tokens)
    solved = lossBefore < SOLVED.loss ? solved + 1 : 0
    yield { key, loss, cached }
  }
}
