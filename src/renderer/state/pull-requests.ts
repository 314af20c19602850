import { atom, getDefaultStore } from 'jotai'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { startupAtom } from './app.ts'
import { bridge } from './bridge.ts'
import { hostsAtom } from './hosts.ts'

/** The host decides how often the forge is asked. This only tells it that someone is looking. */
const LOOK_MS = 10_000

const localPromptsAtom = atom<CredentialPrompt[]>([])
export const credentialPromptsAtom = atom((get) => [
  ...get(localPromptsAtom),
  ...get(hostsAtom).flatMap(({ prompts }) => prompts),
])

export function followPullRequests(): void {
  const store = getDefaultStore()
  function look(): void {
    if (!document.hidden && store.get(startupAtom).state === 'ready') void bridge.refreshPullRequests({ now: false })
  }
  bridge.on('credentialPrompts', (prompts) => store.set(localPromptsAtom, prompts))
  store.sub(startupAtom, look)
  addEventListener('focus', look)
  setInterval(look, LOOK_MS)
}
