// Where tokens stand in their text, in code points. A token's name does not tell: it may be part of a character, or a
// special token that the text leaves out.
import type { Tokenizer } from '../../checkpoint/tokenizer'

/** Bytes that have made no whole character after this many tokens never will. */
const MOST_PENDING = 32

export const countCharacters = (text: string): number => [...text].length

/** Some decoders drop the space that opens a text, so this one decodes in second place. */
export function decoderAfter({ encode, decode }: Tokenizer): Tokenizer['decode'] {
  const before = encode('A')
  const { length } = decode(before)
  return (tokens) => decode([...before, ...tokens]).slice(length)
}

/** Gives the whole characters that each token in turn adds to a text. */
export function pieceReader(tokenizer: Tokenizer): (token: number) => string {
  const decode = decoderAfter(tokenizer)
  let pending: number[] = []
  let given = 0
  return (token) => {
    pending.push(token)
    const text = decode(pending)
    const whole = pending.length < MOST_PENDING ? text.replace(/\uFFFD+$/, '') : text
    const piece = whole.slice(given)
    given = whole === text ? 0 : whole.length
    if (whole === text) pending = []
    return piece
  }
}

/** A prompt's text may spell out a special token, and may lack a space that its tokenizer puts before a word. */
export function offsetsIn(text: string, tokens: number[], tokenizer: Tokenizer): number[] {
  const pieceOf = pieceReader(tokenizer)
  let index = 0
  let offset = 0
  return tokens.map((token) => {
    const piece = pieceOf(token)
    const isSpecial = !tokenizer.decode([token]) && !piece
    const spellings = isSpecial ? [tokenizer.textOf(token)] : [piece, piece.replace(/^ /, '')]
    const { length } = spellings.find((each) => text.startsWith(each, index)) ?? piece
    const start = offset
    offset += countCharacters(text.slice(index, (index += length)))
    return start
  })
}
