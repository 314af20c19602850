import { atom } from 'jotai'
import { hostOf } from '#core/hosts.ts'
import { type Dismissed, inboxItems } from '#core/inbox/items.ts'
import { bridge } from '../../state/bridge.ts'
import { hostsAtom } from '../../state/hosts.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { attempt } from '../../ui/toast.tsx'

/** `null` until main has said. */
const dismissedAtom = atom<Dismissed | null>(null)
dismissedAtom.onMount = (set) => {
  void bridge.dismissedFailures({}).then((stored) => set(stored.ok ? stored.value : {}))
}

export const dismissAtom = atom(null, async (_, set, failure: { session: string; at: number }) => {
  const dismissed = await attempt(bridge.dismissFailure(failure))
  // Another host's come with its view.
  if (dismissed.ok && hostOf(failure.session) === undefined) set(dismissedAtom, dismissed.value)
})

export const inboxAtom = atom((get) => {
  const dismissed = get(dismissedAtom)
  const all: Dismissed = Object.assign({}, dismissed, ...get(hostsAtom).map((host) => host.dismissed))
  const items = inboxItems(get(sessionsAtom).values(), all)
  return dismissed ? items : items.filter(({ kind }) => kind !== 'failure')
})
