// Decodes a Parquet file's rows in a thread that can be stopped. Plain JavaScript, so that it starts as it is from the
// source; the build makes it an entry of the same name.
import { parentPort, workerData } from 'node:worker_threads'
import { parquetReadObjects } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'

parentPort?.postMessage('started')
parentPort?.postMessage(await parquetReadObjects({ file: workerData, compressors }))
