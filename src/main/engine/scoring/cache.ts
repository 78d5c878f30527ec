// The activation cache: arrays of floats on disk, with the latest also in memory. It is disposable, so a write that
// fails or an entry that is lost only means recomputing. Several processes may share it. Its arrays must not be changed.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  utimesSync,
  writeFileSync,
  appendFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { LRUCache } from 'lru-cache'
import { digest } from '../../files/file-hash'
import { homePath, SPARE_DISK_BYTES } from '../../files/home'
import { ANY_OWNER, isHeld, OWNER } from '../../files/owner'

/** Entries above this size leave the last tenth of the cap to logits, from which a run resumes. */
const SMALL_BYTES = 2 ** 16
const PART = new RegExp(String.raw`\.(${ANY_OWNER})\.part$`)

interface Entry {
  name: string
  bytes: number
  usedAt: number
}

/** Lists the entries, and sweeps away what dead processes left half written. */
function scan(folder: string): Entry[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const writer = PART.exec(name)?.[1]
    if (writer && !isHeld(join(folder, name), writer)) rmSync(join(folder, name), { force: true })
    const stats = statSync(join(folder, name), { throwIfNoEntry: false })
    return stats && !writer ? [{ name, bytes: stats.size, usedAt: stats.mtimeMs }] : []
  })
}

const total = (entries: Entry[]): number => entries.reduce((sum, { bytes }) => sum + bytes, 0)

export function cacheSize(): number {
  return total(scan(homePath('cache')))
}

export function clearCache(): void {
  for (const { name } of scan(homePath('cache'))) rmSync(homePath('cache', name), { force: true })
}

export class Cache {
  private readonly folder = homePath('cache')
  private readonly memory: LRUCache<string, Float32Array>
  /** What the running job has used, which eviction spares. */
  private readonly pinned = new Set<string>()
  /** The folder as it was at this job's first write, oldest last, and its size since. */
  private disk?: { entries: Entry[]; bytes: number }

  constructor(private readonly limits: { diskBytes: number; memoryBytes: number }) {
    this.memory = new LRUCache({ maxSize: limits.memoryBytes, sizeCalculation: (values) => values.byteLength + 256 })
  }

  has(key: string): boolean {
    return this.memory.has(key) || existsSync(this.pin(key))
  }

  get(key: string): Float32Array | undefined {
    const path = this.pin(key)
    const values = this.memory.get(key) ?? this.read(key, path)
    if (values) this.memory.set(key, values)
    return values
  }

  /** An entry is its floats, then a checksum of them and of its key. */
  set(key: string, values: Float32Array): void {
    this.memory.set(key, values)
    const path = this.pin(key)
    const part = `${path}.${OWNER}.part`
    try {
      if (existsSync(path) || !this.makeRoom(values.byteLength + 4)) return
      writeFileSync(part, values)
      appendFileSync(part, new Uint8Array(Uint32Array.of(crc32(values, crc32(key))).buffer))
      renameSync(part, path)
    } catch {
      if (existsSync(part)) rmSync(part)
    }
  }

  endJob(): void {
    this.pinned.clear()
    this.disk = undefined
  }

  private pin(key: string): string {
    const name = digest(key)
    this.pinned.add(name)
    return join(this.folder, name)
  }

  private read(key: string, path: string): Float32Array | undefined {
    try {
      const { buffer } = new Uint8Array(readFileSync(path))
      const length = Math.max(0, Math.floor(buffer.byteLength / 4) - 1)
      const values = new Float32Array(buffer, 0, length)
      if (length > 0 && new Uint32Array(buffer, 4 * length, 1)[0] === crc32(values, crc32(key))) {
        utimesSync(path, new Date(), new Date())
        return values
      }
      rmSync(path)
    } catch {
      // It is not there, or another process has just evicted it.
    }
    return undefined
  }

  /** Evicts the entries longest unused until `bytes` more fit under the cap and on the disk. */
  private makeRoom(bytes: number): boolean {
    mkdirSync(this.folder, { recursive: true })
    if (!this.disk) {
      const entries = scan(this.folder).sort((a, b) => b.usedAt - a.usedAt)
      this.disk = { entries, bytes: total(entries) }
    }
    const { disk } = this
    const { bavail, bsize } = statfsSync(this.folder)
    const cap = Math.min(this.limits.diskBytes, disk.bytes + bavail * bsize - SPARE_DISK_BYTES)
    while (disk.bytes + bytes > (bytes > SMALL_BYTES ? 0.9 * cap : cap)) {
      const oldest = disk.entries.pop()
      if (!oldest) return false
      const path = join(this.folder, oldest.name)
      const usedSince = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
      if (this.pinned.has(oldest.name) || usedSince > oldest.usedAt) continue
      rmSync(path, { force: true })
      disk.bytes -= oldest.bytes
    }
    disk.bytes += bytes
    return true
  }
}
