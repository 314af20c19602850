import { createElement } from 'react'
import { showOverlay } from '../../state/app.ts'
import { showError } from '../../ui/toast.tsx'

export const loadQuickOpen = () => import('./quick-open.tsx').catch(() => undefined)

/** Asks which of a session's files to open. */
export async function openQuickly(session: string): Promise<void> {
  const loaded = await loadQuickOpen()
  // Chromium remembers a failed import for as long as the page lives.
  if (!loaded) return showError('Quick open could not be loaded. Reload the window, from the View menu.')
  showOverlay((onClose) => createElement(loaded.QuickOpen, { session, onClose }))
}
