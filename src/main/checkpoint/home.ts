// Where the product keeps what it stores.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export function homePath(...parts: string[]): string {
  return resolve(process.env.LOCKBENCH_HOME || join(homedir(), '.lockbench'), ...parts)
}
