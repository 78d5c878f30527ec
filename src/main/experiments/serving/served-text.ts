// One text that a client asked for, as it is written: each token's draw, its log-probabilities, and what may be sent.
import type { CompletionRequest, Delta, ScoredToken, TokenChoice } from '../../../shared/completions'
import type { Tokenizer } from '../../checkpoint/tokenizer'
import { likeliestTokens, sample } from '../../engine/decoding/sampling'
import type { NextLogits } from '../../engine/pass'
import { type Random, seeded } from '../../stats/random'
import { type Writer, writerOf } from '../../tasks/response'
import { countCharacters, decoderAfter, pieceReader } from './offsets'
import type { ServedPrompt } from './prompts'

function scoredToken(tokenizer: Tokenizer, token: number, next?: NextLogits): ScoredToken {
  return {
    token: tokenizer.textOf(token),
    logProbability: next ? Math.min(0, next.logits[token] - next.logPartition) : null,
    isPartial: tokenizer.decode([token]).includes('\uFFFD'),
  }
}

/** @param next Absent for a prompt's first token. */
export function tokenChoice(
  tokenizer: Tokenizer,
  token: number,
  offset: number,
  topTokens: number,
  next?: NextLogits,
): TokenChoice {
  const top = next ? likeliestTokens(next.logits, topTokens) : []
  return {
    ...scoredToken(tokenizer, token, next),
    offset,
    top: top.map((other) => scoredToken(tokenizer, other, next)),
  }
}

/** The tokenizer as it reads a text after this prompt. */
function tokenizerAfter(tokenizer: Tokenizer, { isChat }: ServedPrompt, stop: string[]): Tokenizer {
  // A special token is left out of the text, so a stop that spells one is looked for among the tokens.
  const special = stop.map(tokenizer.encode).filter((tokens) => tokens.length === 1 && !tokenizer.decode(tokens))
  const endTokens = [...tokenizer.endTokens, ...special.flat()]
  // The space that opens a completion parts it from its prompt.
  return { ...tokenizer, endTokens, decode: isChat ? tokenizer.decode : decoderAfter(tokenizer) }
}

/** All but what later tokens could still change: part of a character, or the start of a stop. */
export function settledPart(text: string, stop: string[]): string {
  const whole = text.replace(/\uFFFD+$/, '')
  const longest = Math.max(0, ...stop.map(({ length }) => length))
  for (let at = Math.max(0, whole.length - longest); at < whole.length; at++) {
    if (stop.some((each) => each.startsWith(whole.slice(at)))) return whole.slice(0, at)
  }
  return whole
}

export class ServedText {
  readonly tokens: number[] = []
  ending: Delta['ending']
  private readonly writer: Writer
  private readonly random: Random
  private readonly pieceOf: (token: number) => string
  private offset: number
  private unsent: TokenChoice[] = []
  private sentCharacters = 0

  /** Its draws go by the seed, the prompt and the copy, and not by whatever else is being decoded. */
  constructor(
    private readonly request: CompletionRequest,
    readonly prompt: ServedPrompt,
    copy: number,
    private readonly tokenizer: Tokenizer,
  ) {
    const { stop, seed } = request
    this.writer = writerOf(tokenizerAfter(tokenizer, prompt, stop), { maxTokens: prompt.maxTokens, stop }, prompt.text)
    this.random = seeded(seed, 'sampling', copy, prompt.tokens.join())
    this.pieceOf = pieceReader(tokenizer)
    this.offset = request.echo ? countCharacters(prompt.text) : 0
    this.ending = prompt.maxTokens === 0 ? 'length' : null
  }

  /** Draws the next token, and adds it. */
  extend(next: NextLogits): number {
    const { request, tokens } = this
    const { continuation } = this.writer
    const token = sample(next, request, this.random.uniform())
    tokens.push(token)
    if (request.topTokens !== undefined) {
      this.unsent.push(tokenChoice(this.tokenizer, token, this.offset, request.topTokens, next))
      this.offset += countCharacters(this.pieceOf(token))
    }
    if ('hasEnded' in continuation && continuation.hasEnded(tokens)) this.ending = 'stop'
    else if (tokens.length === this.prompt.maxTokens) this.ending = 'length'
    return token
  }

  /** What is new since the last call. */
  takeDelta(): Omit<Delta, 'index'> {
    const { ending, unsent } = this
    const { text } = this.writer.responseOf(this.tokens)
    const added = (ending ? text : settledPart(text, this.request.stop)).slice(this.sentCharacters)
    this.sentCharacters += added.length
    this.unsent = []
    return { text: added, tokens: unsent, ending }
  }
}
