// A session, or a part of one, as bytes: a signature, the format's version, a checksum, then the packed value.
import { createHash } from 'node:crypto'
import { parseOrExplain, UserError } from '../../shared/errors'
import { pack, unpack } from '../../shared/packing'
import { sessionSchema, type Session } from '../../shared/session'

export const SESSION_FORMAT = 1

const SIGNATURE = Buffer.from('\x89Lockbench\n', 'latin1')
const CHECKSUM_AT = SIGNATURE.length + 1
const BODY_AT = CHECKSUM_AT + 32

const checksumOf = (body: Uint8Array): Buffer => createHash('sha256').update(body).digest()

export function checkFormat(format: number, known: number, source: string): void {
  if (format > known) throw new UserError(`${source} is from a newer version of Lockbench. Update to open it.`)
}

export function isSealed(bytes: Uint8Array): boolean {
  return SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length))
}

export function seal(value: unknown): Uint8Array {
  const body = pack(value)
  return Buffer.concat([SIGNATURE, Buffer.of(SESSION_FORMAT), checksumOf(body), body])
}

export function unseal(bytes: Uint8Array, source: string): unknown {
  if (!isSealed(bytes)) throw new UserError(`${source} is damaged, or is not a Lockbench session.`)
  checkFormat(bytes[SIGNATURE.length], SESSION_FORMAT, source)
  const body = bytes.subarray(BODY_AT)
  if (!checksumOf(body).equals(bytes.subarray(CHECKSUM_AT, BODY_AT))) {
    throw new UserError(`${source} is damaged: it is cut short, or its bytes have changed.`)
  }
  return unpack(body)
}

/** Someone else may have made the file, so every field is checked. */
export function parseSessionFile(bytes: Uint8Array, source: string): Session {
  return parseOrExplain(sessionSchema, unseal(bytes, source), `${source} is damaged`)
}
