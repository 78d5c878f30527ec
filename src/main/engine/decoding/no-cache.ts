// A cache that keeps nothing, for prompts that will not come again. They would fill the disk, and evict a study's work.
import { Cache } from '../scoring/cache'

export class NoCache extends Cache {
  constructor() {
    super({ diskBytes: Infinity, memoryBytes: 1 })
  }

  override has(): boolean {
    return false
  }

  override get(): undefined {}

  override set(): void {}
}
