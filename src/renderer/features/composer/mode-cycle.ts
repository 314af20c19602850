import { atom, getDefaultStore } from 'jotai'
import type { Mode } from '#core/policy/request.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { attempt } from '../../ui/toast.tsx'

/** A mode that the user only cycles through must not let a step run, so a choice counts only after a pause. */
const REST_MS = 1000

/** `auto` is left out of the cycle, so that a stray key cannot choose it. */
const NEXT_MODE: Record<Mode, Mode> = { ask: 'edits', edits: 'plan', plan: 'ask', auto: 'ask' }

const store = getDefaultStore()
let timer: number | undefined

/** The mode that the user has cycled to, until it is sent to main. */
export const pendingModeAtom = atom<{ session: string; mode: Mode } | null>(null)

export async function setMode(session: string, mode: Mode): Promise<void> {
  clearTimeout(timer)
  timer = undefined
  const pending = store.get(pendingModeAtom)
  await attempt(bridge.setMode({ session, mode }))
  if (store.get(pendingModeAtom) === pending) store.set(pendingModeAtom, null)
}

/** Makes the pending choice count now, as before a message is sent. */
export function settleMode(): void {
  const pending = store.get(pendingModeAtom)
  if (pending && timer !== undefined) void setMode(pending.session, pending.mode)
}

export function cycleMode({ id, mode }: SessionView): void {
  const pending = store.get(pendingModeAtom)
  if (pending?.session !== id) settleMode()
  store.set(pendingModeAtom, { session: id, mode: NEXT_MODE[pending?.session === id ? pending.mode : mode] })
  clearTimeout(timer)
  timer = window.setTimeout(settleMode, REST_MS)
}
