import { useEffect, useSyncExternalStore } from 'react'
import { createSignal } from '#core/signal.ts'
import { bridge } from '../bridge.ts'

export const promptSent = createSignal()

/** What the user has typed in one session. It is stored at every change, one write at a time. */
function createDraft(session: string) {
  const changed = createSignal()
  let text = ''
  let touched = false
  let saving = false

  async function save(): Promise<void> {
    saving = true
    for (let saved: string | undefined; saved !== text; ) {
      saved = text
      await bridge.saveDraft({ session, text })
    }
    saving = false
  }

  function set(next: string): void {
    text = next
    changed.emit()
    if (!saving) void save()
  }

  return {
    get: () => text,
    subscribe: changed.subscribe,
    set,
    async load(): Promise<void> {
      if (touched) return
      touched = true
      const stored = await bridge.loadDraft({ session })
      if (stored.ok && stored.value) set(stored.value + text)
    },
    /** Puts a text back, before whatever has been typed since. */
    restore: (earlier: string) => set(text ? `${earlier}\n\n${text}` : earlier),
  }
}

const drafts = new Map<string, ReturnType<typeof createDraft>>()

export function draftOf(session: string) {
  const draft = drafts.get(session) ?? createDraft(session)
  drafts.set(session, draft)
  return draft
}

export function useDraft(session: string): string {
  const draft = draftOf(session)
  useEffect(() => void draft.load(), [draft])
  return useSyncExternalStore(draft.subscribe, draft.get)
}
