import { atom, getDefaultStore } from 'jotai'
import { count } from '#core/text.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { nameFiles } from '#core/worktrees/overlap.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { unsavedFilesAtom } from '../files/unsaved.ts'
import { SampleList } from './sample-list.tsx'

/** Gives the function that lists a worktree's files with unsaved edits. Only the window has those, so git sees none. */
export const unsavedInAtom = atom((get) => {
  const sessions = [...get(sessionsAtom).values()]
  const unsavedFiles = get(unsavedFilesAtom)
  return (worktree: string | undefined) =>
    unsavedFiles(sessions.filter(({ workspace }) => workspace === worktree).map(({ id }) => id))
})

/** Why a batch is not cleaned up now, if that would strand unsaved edits. */
export function refuseCleanup({ workstreams }: BatchView): string | undefined {
  const unsavedIn = getDefaultStore().get(unsavedInAtom)
  const files = workstreams.filter(({ state }) => state === 'merged').flatMap(({ worktree }) => unsavedIn(worktree))
  if (files.length === 0) return undefined
  return `You have unsaved edits in ${nameFiles({ files, total: files.length })}. Save or discard them in Files, then clean up.`
}

export function UnsavedEdits({ files, fate }: { files: string[]; fate: 'lost' | 'not merged' }) {
  const heading = `Your unsaved edits in ${count(files.length, 'file')} are ${fate}`
  return <SampleList heading={heading} sample={{ first: files, total: files.length }} mono />
}
