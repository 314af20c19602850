import { getDefaultStore } from 'jotai'
import { forgetCommentsAtom } from '../features/changes/comments.tsx'
import { forgetDraft } from '../features/composer/draft.ts'
import { forgetUnsaved } from '../features/files/unsaved.ts'
import { onSessionRemoved } from '../state/events.ts'

/** Drops the draft, the review comments and the unsaved edits of each session that is deleted. */
export function forgetRemovedSessions(): void {
  onSessionRemoved((session) => {
    getDefaultStore().set(forgetCommentsAtom, session)
    forgetDraft(session)
    forgetUnsaved(session)
  })
}
