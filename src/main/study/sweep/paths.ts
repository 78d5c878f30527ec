// The paths in a recipe or a study, for a sweep, which gathers fields from several files and writes them into others.
import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative } from 'node:path'
import type { Fields } from '../../../shared/sweep'
import { resolvePath } from '../../files/paths'
import { isHubId } from '../../hub/cache'

/** With the positions in lists left out. */
const MODEL_FIELD = /^(base|adapter|(base|locked|twin|lock\.weaker)\.(model|adapter))$/
const FILE_FIELD = /^(questions|questions\.file|transferFrom)$/

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function holdsPath(field: string): boolean {
  return MODEL_FIELD.test(field) || FILE_FIELD.test(field)
}

/** Where a folder is or will be, links aside, since `..` leads out of the folder itself. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path))
}

/**
 * `value` with its relative paths starting from `to` in the place of `from`.
 * @param field Where `value` stands in a recipe or a study, if it is not the whole of one.
 */
export function moved<T>(value: T, from: string, to: string, field = ''): T {
  if (Array.isArray(value)) return value.map((item) => moved(item, from, to, field)) as T
  if (isFields(value)) {
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      moved(item, from, to, field ? `${field}.${key}` : key),
    ])
    return Object.fromEntries(entries)
  }
  if (typeof value !== 'string' || !holdsPath(field) || isAbsolute(value) || /^(~\/|https?:\/\/|$)/i.test(value)) {
    return value
  }
  const path = resolvePath(value, realPath(from))
  if (MODEL_FIELD.test(field) && isHubId(value) && !existsSync(path)) return value
  const within = relative(realPath(to), path)
  return (within.startsWith('../') ? within : `./${within}`) as T
}
