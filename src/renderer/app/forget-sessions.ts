import { getDefaultStore } from 'jotai'
import { forgetCommentsAtom } from '../features/changes/comments.tsx'
import { forgetDraft } from '../features/composer/draft.ts'
import { onSessionRemoved } from '../state/events.ts'

/** Drops the draft and the review comments of each session that is deleted. */
export function forgetRemovedSessions(): void {
  onSessionRemoved((session) => {
    getDefaultStore().set(forgetCommentsAtom, session)
    forgetDraft(session)
  })
}
