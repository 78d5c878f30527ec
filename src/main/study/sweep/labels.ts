// What a sweep's combinations and their folders are called.
import { isFields, holdsPath } from './paths'

const LABEL_CHARACTERS = 60
/** Two such parts and a count fit a file system's 255 bytes. */
const PART_BYTES = 100

/** Cut by code points, so that no character is halved. */
function shortened(text: string): string {
  const characters = [...text]
  return characters.length > LABEL_CHARACTERS ? `${characters.slice(0, LABEL_CHARACTERS).join('')}…` : text
}

/** Its last part, after any that it takes to tell one lock's `locked` from another's. */
function nameOfPath(path: string): string {
  const parts = path.split('/').filter((part) => /[^.]/.test(part))
  const telling = parts.findLastIndex((part) => !['lock', 'locked', 'twin'].includes(part))
  return parts.slice(Math.max(0, telling)).join('/') || path
}

function wordsOf(field: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => wordsOf(field, item))
  if (isFields(value)) {
    // A number says nothing without its field's name, unless it follows a kind.
    const nameOf = (key: string): string[] => (typeof value[key] === 'string' || 'kind' in value ? [] : [key])
    return Object.entries(value).flatMap(([key, item]) => [...nameOf(key), ...wordsOf(`${field}.${key}`, item)])
  }
  return [holdsPath(field) ? nameOfPath(String(value)) : String(value)]
}

/** "guesser 0.2", "rank 4", "password |A|" or "Qwen2.5-0.5B". A kind or a model needs no field's name before it. */
export function labelOf(field: string, value: unknown): string {
  const last = field.split('.').at(-1)!
  const speaksForItself = ['lock', 'kind', 'base', 'model', 'adapter', 'locked', 'protocol'].includes(last)
  const words = wordsOf(field, value).join(' ') || (Array.isArray(value) ? 'none' : 'default')
  return shortened(speaksForItself ? words : `${last} ${words}`)
}

/** Letters and digits of any script, and nothing that a shell or a file system would act on. */
export function slugOf(text: string): string {
  const characters = [...(text.match(/[\p{L}\p{N}]+(\.\p{N}+)*/gu) ?? []).join('-')]
  while (Buffer.byteLength(characters.join('')) > PART_BYTES) characters.pop()
  return characters.join('')
}

/** Gives a text that it has seen a number. The first keeps its own, so values that are added later rename nothing. */
export function createNumberer(numbered: (text: string, count: number) => string): (text: string) => string {
  // A Mac's disk tells neither cases nor Unicode's forms apart.
  const keyOf = (text: string): string => text.normalize().toLowerCase()
  const taken = new Set<string>()
  return (text) => {
    let unique = text
    for (let count = 2; taken.has(keyOf(unique)); count++) unique = numbered(text, count)
    taken.add(keyOf(unique))
    return unique
  }
}
