import type { ChangedFile } from '#core/changes/changes.ts'
import { createKeyedQueue } from '../../../system/keyed-queue.ts'
import { makeScratchFolder, removeScratchFolder } from '../git/repository.ts'

/** A review on screen lists again well within this time. */
const KEPT_MS = 60_000

/** A list of changes, and where the objects that it names are. */
export interface Listing {
  files: ChangedFile[]
  objectFolders: string[]
}

/**
 * Keeps each review's last listing for a while, with the objects that git made for it. Without them, each file that
 * scrolls into view would need the whole folder to be compared again.
 */
export interface KeptListings {
  /** `list` is given an empty folder for its objects. What it gives replaces the listing that had this key. */
  make<T extends Listing>(key: string, list: (scratch: string) => Promise<T>): Promise<T>
  has(key: string): boolean
  /** Gives nothing if no listing is kept. */
  read<T>(key: string, use: (listing: Listing) => Promise<T>): Promise<T | undefined>
  close(): Promise<void>
}

export function createKeptListings(): KeptListings {
  const kept = new Map<string, Listing & { scratch: string; expiry: NodeJS.Timeout }>()
  /** A folder is removed only after the reads that use it. */
  const queue = createKeyedQueue()
  const removals = createKeyedQueue()

  function drop(key: string): void {
    const listing = kept.get(key)
    if (!listing) return
    kept.delete(key)
    clearTimeout(listing.expiry)
    const readsSoFar = queue.settled(key)
    void removals.run(key, () => readsSoFar.then(() => removeScratchFolder(listing.scratch))).catch(() => {})
  }

  return {
    async make(key, list) {
      const scratch = await makeScratchFolder()
      try {
        const listing = await list(scratch)
        const { files, objectFolders } = listing
        drop(key)
        kept.set(key, { files, objectFolders, scratch, expiry: setTimeout(drop, KEPT_MS, key).unref() })
        return listing
      } catch (error) {
        drop(key)
        await removeScratchFolder(scratch)
        throw error
      }
    },

    has: (key) => kept.has(key),

    async read(key, use) {
      const listing = kept.get(key)
      return listing && queue.run(key, () => use(listing))
    },

    close() {
      for (const key of [...kept.keys()]) drop(key)
      return removals.settled()
    },
  }
}
