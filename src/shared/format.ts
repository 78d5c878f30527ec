// Numbers and text as findings, the command line, the window and its figures write them.
import type { Interval } from './run'

const minus = (text: string): string => text.replace('-', '−')

export function percent(fraction: number): string {
  return minus(`${Math.round(fraction * 100) || 0}%`)
}

/** A difference between two accuracies. */
export function points(difference: number): string {
  const rounded = Math.round(difference * 100) || 0
  return minus(`${rounded > 0 ? '+' : ''}${rounded}`)
}

/** Three significant digits, without trailing zeros. */
export function decimal(value: number): string {
  return minus(String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3))))
}

export function twoPlaces(value: number): string {
  return minus(value.toFixed(2))
}

export function intervalText({ low, high }: Interval, format: (value: number) => string): string {
  return `${format(low)} to ${format(high)}`
}

export function withInterval(
  value: number,
  interval: Interval | null | undefined,
  format: (value: number) => string,
): string {
  return interval ? `${format(value)} (${intervalText(interval, format)})` : format(value)
}

export function pValue(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toPrecision(2))}`
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

export function withCommas(count: number | bigint): string {
  return count.toLocaleString('en-US')
}

/** "a, b and c" */
export function listed(words: string[]): string {
  return new Intl.ListFormat('en-GB').format(words)
}

export function bytes(count: number): string {
  if (count >= 1e9) return `${(count / 1e9).toFixed(1)} GB`
  return count >= 1e6 ? `${Math.round(count / 1e6)} MB` : `${Math.round(count / 1e3)} kB`
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

export function dateAndTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

/** Control characters, halves of surrogate pairs, and the marks that break a line or reorder the text after them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu

/** Anyone's text, safe to show: what a terminal or a page would act on is spelt out as in JSON (`\u001b`). */
export function printableLine(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** The same, but line breaks and tabs are kept. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printableLine)
}
