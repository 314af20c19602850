import { posix } from 'node:path'
import { BoundedMap } from '#core/bounded-map.ts'
import type { Draft } from '#core/contract/artifacts.ts'

/** More files than a model writes in one answer. Older ones are on the disk by then. */
const MAX_DRAFTS = 300

interface Kept extends Omit<Draft, 'length'> {
  text: string
  replaced?: string | null
}

/** The files of the latest turn's artifacts, for the workbench to show before and after they are written. */
export interface Drafts {
  /** `named` is the path as the model wrote it. */
  begin(id: string, named: string): void
  update(id: string, changes: Partial<Kept>): void
  forget(id: string): void
  clear(): void
  text(id: string): string | undefined
  /** What a file held before the turn first wrote it: `null` if it was new. */
  replaced(path: string): string | null | undefined
  list(): Draft[]
}

export function createDrafts(onChange: () => void): Drafts {
  const drafts = new BoundedMap<string, Kept>(MAX_DRAFTS)

  return {
    begin(id: string, named: string): void {
      const path = posix.normalize(named.trim().replaceAll('\\', '/'))
      drafts.set(id, { id, path, state: 'streaming', text: '' })
      onChange()
    },

    update(id: string, changes: Partial<Kept>): void {
      const draft = drafts.get(id)
      if (!draft) return
      Object.assign(draft, changes)
      onChange()
    },

    forget(id: string): void {
      drafts.delete(id)
      onChange()
    },

    clear: () => drafts.clear(),
    text: (id: string) => drafts.get(id)?.text,
    replaced: (path: string) =>
      [...drafts.values()].find((draft) => draft.path === path && draft.state === 'written')?.replaced,

    /** A path that is not plainly inside the folder has no place in a tree until it has been checked. */
    list: (): Draft[] =>
      [...drafts.values()]
        .filter(({ path }) => !/^(\.\.|~)?\//.test(path))
        .map(({ id, path, state, text }) => ({ id, path, state, length: text.length })),
  }
}
