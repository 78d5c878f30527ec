// Reads Parquet. Corrupt bytes in a page can send the decoder round for ever, so it runs under a deadline.
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { parquetMetadata } from 'hyparquet'
import { messageOf, UserError } from '../../shared/errors'
import { checkCount, checkSize } from './limits'

export async function parquetRecords(bytes: Buffer, name: string): Promise<unknown[]> {
  const file = Uint8Array.from(bytes).buffer
  try {
    const metadata = parquetMetadata(file)
    const unpacked = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0)
    const rows = Number(metadata.num_rows)
    checkCount(rows, name)
    checkSize(unpacked, `${name}, once unpacked,`)
    const records = await decode(file, 3 + Math.max(0, unpacked) / 2e6 + Math.max(0, rows) / 5000)
    if (records.length !== rows) throw new Error(`it holds ${records.length} rows, and its footer says ${rows}`)
    return records
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${name} is not valid Parquet: ${messageOf(error)}`)
  }
}

async function decode(file: ArrayBuffer, seconds: number): Promise<unknown[]> {
  const worker = new Worker(join(import.meta.dirname, 'parquet-worker.js'), { workerData: file, transferList: [file] })
  let deadline: NodeJS.Timeout | undefined
  try {
    return await new Promise((resolve, reject) => {
      const late = (): void => reject(new Error(`its pages did not decode in ${Math.round(seconds)} s`))
      worker.on('error', reject).on('message', (message) => {
        if (message === 'started') deadline = setTimeout(late, 1000 * seconds)
        else resolve(message)
      })
    })
  } finally {
    clearTimeout(deadline)
    await worker.terminate()
  }
}
