import { randomUUID } from 'node:crypto'
import { type FSWatcher, watch } from 'node:fs'
import { isMissing } from '../../../system/files/folder.ts'
import type { GitRunner } from '../git/git-runner.ts'
import { foldersToWatch } from './watched-folders.ts'

/** For all workspaces together. Some Linux systems give a user only 8,192 watches, which their editor and servers need too. */
export const MAX_WATCHED_FOLDERS = 4000
/** A client that shows a workspace asks every few seconds. After this long without a question, none does. */
const UNASKED_MS = 30_000

/** Lets a client that shows a workspace leave git alone while nothing changes there. */
export interface ChangeMarks {
  /**
   * A value that stays the same only while the workspace's files, index and refs do. For one that cannot be watched, it
   * differs each time.
   */
  markOf(workspace: string): Promise<string>
  close(): void
}

interface Watch {
  /** `undefined` if the workspace cannot be watched. */
  mark: Promise<string | undefined>
  watchers: FSWatcher[]
  expiry: NodeJS.Timeout
}

/** A watch ends at the first change, which may have added folders. The next question begins another. */
export function createChangeMarks(gitRunner: Pick<GitRunner, 'at'>): ChangeMarks {
  const watches = new Map<string, Watch>()

  const countWatchers = () => [...watches.values()].reduce((sum, { watchers }) => sum + watchers.length, 0)

  function end(workspace: string): void {
    const ending = watches.get(workspace)
    watches.delete(workspace)
    clearTimeout(ending?.expiry)
    for (const watcher of ending?.watchers ?? []) watcher.close()
  }

  function begin(workspace: string): Watch {
    const watchers: FSWatcher[] = []
    const isCurrent = () => watches.get(workspace)?.watchers === watchers
    const onChange = () => isCurrent() && end(workspace)

    async function watchAll(): Promise<string> {
      for await (const { path, recursive } of foldersToWatch(gitRunner.at(workspace), workspace)) {
        if (!isCurrent()) break
        if (countWatchers() >= MAX_WATCHED_FOLDERS) throw new Error('There are too many folders to watch.')
        watchers.push(watch(path, { recursive, persistent: false }, onChange).on('error', onChange))
      }
      return randomUUID()
    }

    function giveUp(error: unknown): undefined {
      for (const watcher of watchers.splice(0)) watcher.close()
      // A folder that has just gone is a change like any other, and the next try may work.
      if (isMissing(error)) onChange()
    }

    const begun = { watchers, expiry: setTimeout(end, UNASKED_MS, workspace).unref(), mark: watchAll().catch(giveUp) }
    watches.set(workspace, begun)
    return begun
  }

  return {
    async markOf(workspace) {
      const current = watches.get(workspace) ?? begin(workspace)
      const mark = await current.mark
      // One that could not be watched is left to expire, and is then tried again.
      if (mark === undefined) return randomUUID()
      if (watches.get(workspace) === current) current.expiry.refresh()
      return mark
    },

    close() {
      for (const workspace of watches.keys()) end(workspace)
    },
  }
}
