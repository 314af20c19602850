import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import type { KeyedQueue } from '../../system/keyed-queue.ts'
import type { BaseServices } from '../services.ts'
import type { Gits } from './gits.ts'

/** What all batches share. */
export interface Yard {
  services: BaseServices
  gits: Gits
  queue: KeyedQueue
}

/** One phase of one workstream, while it runs. A phase gives the event that ends it, or throws a sentence. */
export interface Step extends Yard {
  batch(): Batch
  workstream(): Workstream
  /** Resolves when the change is committed. */
  save(changes: Partial<Workstream>): Promise<void>
  /** Says what is happening now, in a few words. */
  say(doing: string): void
  /** Its reason is `stopped` or `quit`. */
  signal: AbortSignal
}
