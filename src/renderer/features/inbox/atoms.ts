import { atom } from 'jotai'
import { type Dismissed, inboxItems } from '#core/inbox/items.ts'
import { bridge } from '../../state/bridge.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { attempt } from '../../ui/toast.tsx'

/** `null` until main has said. */
const dismissedAtom = atom<Dismissed | null>(null)
dismissedAtom.onMount = (set) => {
  void bridge.dismissedFailures({}).then((stored) => set(stored.ok ? stored.value : {}))
}

export const dismissAtom = atom(null, async (_, set, failure: { session: string; at: number }) => {
  const dismissed = await attempt(bridge.dismissFailure(failure))
  if (dismissed.ok) set(dismissedAtom, dismissed.value)
})

export const inboxAtom = atom((get) => {
  const dismissed = get(dismissedAtom)
  const items = inboxItems(get(sessionsAtom).values(), dismissed ?? {})
  return dismissed ? items : items.filter(({ kind }) => kind !== 'failure')
})
