// The folder that a comparison is written into. Its record comes first, and lists the files that are a comparison's own.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import type { Comparison } from '../../../shared/comparison'
import { UserError } from '../../../shared/errors'
import type { ExportedFile } from '../../../shared/exports'
import { readJson } from '../../files/json'
import { unwritable } from '../../files/output'
import { isDraft } from '../../files/whole-write'
import { writeExported } from '../export-folder'

export const RECORD = 'comparison.json'

const recordSchema = z.object({ files: z.array(z.string()), groups: z.array(z.unknown()) })

/** What the folder holds in the places that a comparison writes to. */
function presentIn(folder: string): string[] {
  const figures = join(folder, 'figures')
  const isFolder = statSync(figures, { throwIfNoEntry: false })?.isDirectory()
  const names = isFolder ? readdirSync(figures).filter((name) => !isDraft(name) && name !== '.DS_Store') : []
  const places = [RECORD, 'report.html', 'table.csv', 'table.tex', ...(isFolder ? [] : ['figures'])]
  return [...places.filter((name) => existsSync(join(folder, name))), ...names.map((name) => `figures/${name}`)]
}

/** The files of an earlier comparison, which alone may be replaced. Refuses a folder that is in use for something else. */
export async function checkComparisonFolder(folder: string): Promise<string[]> {
  if (folder === '') throw new UserError('The name of the folder to write is empty.')
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw unwritable(folder, 'it is not a folder')
  const present = presentIn(folder)
  const earlier = recordSchema.safeParse(await readJson(join(folder, RECORD)).catch(() => null)).data
  if (earlier || present.length === 0) return present.filter((path) => earlier?.files.includes(path))
  const taken = join(folder, present[0])
  throw new UserError(`${taken} exists, and is not from a comparison. Choose another folder, or move it away.`)
}

/** The earlier comparison's files go first, so that a kill never leaves old figures beside new tables. */
export async function writeComparison(
  folder: string,
  comparison: Comparison,
  files: ExportedFile[],
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted()
  for (const path of await checkComparisonFolder(folder)) {
    await rm(join(folder, path), { force: true }).catch((error: unknown) => {
      throw unwritable(join(folder, path), error)
    })
  }
  const record = JSON.stringify({ files: files.map(({ path }) => path), ...comparison })
  await writeExported(join(folder, RECORD), [`${record}\n`], signal)
  for (const { path, bytes } of files) await writeExported(join(folder, path), [bytes], signal)
}
