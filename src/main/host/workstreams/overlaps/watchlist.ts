import type { TranscriptUpdate } from '#core/contract/contract.ts'
import type { SessionStatus } from '#core/session/session.ts'
import { changesOf } from '#core/transcript/changes.ts'
import type { Item } from '#core/transcript/item.ts'
import { placeInside } from '../../../system/files/folder.ts'
import type { Checkout, Work } from './checkout.ts'

/** An agent edits files one step at a time; more than these come from a loop gone wrong. */
const MAX_EDITED_FILES = 5000

/** A session that has been at work since Signalbox started. */
export interface Watched {
  id: string
  folder: string
  status: SessionStatus
  /** Missing until it is looked up, and `null` where there is nothing to watch. */
  checkout?: Checkout | null
  /** Missing when the files may have changed since the last look. */
  work?: Work
  /** Likewise, from the top: in a worktree the files of its own commits, elsewhere its uncommitted ones. */
  changed?: string[]
  /** The files that its edit steps named, as they named them. */
  named: Set<string>
  /** Those that have been traced to a place in the checkout. */
  edited: Set<string>
}

const mayHaveWritten = (item: Item) =>
  item.kind === 'step' ? item.state !== 'running' : item.kind === 'stdout' || item.kind === 'stderr'

/** Notes the files that an update names as edited. Says whether any file may have changed, as a command can change any. */
export function takeUpdates({ named, edited }: Watched, { patches }: TranscriptUpdate): boolean {
  if (patches === null) return true
  const items = patches.flatMap((patch) => (patch.op === 'put' ? [patch.item] : []))
  for (const item of items) {
    if (item.kind !== 'step' || item.state !== 'done' || named.size + edited.size >= MAX_EDITED_FILES) continue
    for (const { path, moved_to } of changesOf(item.action, item.observation)) named.add(path).add(moved_to ?? path)
  }
  return items.some(mayHaveWritten)
}

export async function traceEdits({ folder, named, edited }: Watched, { top, prefix }: Checkout): Promise<void> {
  for (const path of named) {
    named.delete(path)
    const within = await placeInside(folder, path)
    const fromTop = within === undefined ? await placeInside(top, path) : prefix + within
    if (fromTop !== undefined) edited.add(fromTop)
  }
}
