import { atom, getDefaultStore } from 'jotai'
import type { Scope } from '#core/changes/changes.ts'
import { screenAtom } from './app.ts'

export type SidePanelTab = 'changes' | 'files' | 'preview' | 'workbench' | 'plan'

export interface SidePanelRequest {
  session: string
  tab: SidePanelTab
  /** Without it, the review shows the scope that suits the session. */
  scope?: Scope
}

/** Waits here until that session's panel is mounted and takes it. */
export const sidePanelRequestAtom = atom<SidePanelRequest | undefined>(undefined)

/** Shows a session with its side panel open on a tab. */
export function openSidePanel(request: SidePanelRequest): void {
  const store = getDefaultStore()
  store.set(screenAtom, { name: 'session', id: request.session })
  store.set(sidePanelRequestAtom, request)
}
