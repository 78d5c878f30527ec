// Many files as one ZIP, since the window saves one file at a time.
import { zipSync } from 'fflate'
import type { ExportedFile, Picture } from '../../shared/exports'

/** Uncompressed: most of it is PNG and PDF, which are compressed already. */
export async function archiveOf(files: AsyncIterable<ExportedFile>): Promise<Picture> {
  const all: ExportedFile[] = []
  for await (const file of files) all.push(file)
  return {
    bytes: zipSync(Object.fromEntries(all.map(({ path, bytes }) => [path, bytes])), { level: 0 }),
    lacking: all.flatMap(({ lacking }) => lacking),
  }
}
