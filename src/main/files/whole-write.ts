// Writes a file whole or not at all: every byte goes to a draft beside it, which takes its name once it is on disk.
import { randomUUID } from 'node:crypto'
import { createWriteStream, readdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { ANY_OWNER, isHeld, OWNER } from './owner'

export type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array>

const DRAFT = new RegExp(String.raw`^\.lockbench-(?:(${ANY_OWNER})\.)?[\da-f-]+\.tmp$`)

export async function writeWhole(path: string, chunks: Chunks, signal?: AbortSignal): Promise<void> {
  const { target, draft, mode } = planWrite(path)
  try {
    await pipeline(chunks, createWriteStream(draft, { flush: true, mode }), { signal })
    await rename(draft, target)
  } finally {
    await rm(draft, { force: true })
  }
}

export function writeWholeSync(path: string, content: Uint8Array | string): void {
  const { target, draft, mode } = planWrite(path)
  try {
    // Unlike `writeSync`, this goes on after a short write, and so meets the error that caused it.
    writeFileSync(draft, content, { flush: true, mode })
    renameSync(draft, target)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** A link is written through and stays a link, and a file that was private stays private. */
function planWrite(path: string): { target: string; draft: string; mode?: number } {
  const found = statSync(path, { throwIfNoEntry: false })
  const target = found ? realpathSync(path) : path
  return { target, draft: join(dirname(target), `.lockbench-${OWNER}.${randomUUID()}.tmp`), mode: found?.mode }
}

export function isDraft(name: string): boolean {
  return DRAFT.test(name)
}

/** Removes the drafts that killed processes left in `folder`. */
export function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder).filter(isDraft)) {
    const owner = DRAFT.exec(name)?.[1]
    if (!owner || !isHeld(join(folder, name), owner)) rmSync(join(folder, name), { force: true })
  }
}
