// @vitest-environment happy-dom
import { getDefaultStore } from 'jotai'
import { beforeEach, expect, test, vi } from 'vitest'
import { openTerminal } from '#renderer/features/dock/actions.tsx'
import { focusComposer } from '#renderer/features/dock/layout.ts'
import { toggleTerminal } from '#renderer/features/dock/toggle.ts'
import { shownTabAtom } from '#renderer/features/handoff/actions.ts'

vi.mock('#renderer/features/dock/actions.tsx', () => ({ openTerminal: vi.fn() }))
vi.mock('#renderer/features/dock/layout.ts', async (original) => ({ ...(await original()), focusComposer: vi.fn() }))
vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))
vi.mock('#renderer/state/app.ts', async () => ({ appAtom: (await import('jotai')).atom({ agents: [] }) }))

const session = { id: 's', agent: 'builder' }
const shownTab = () => getDefaultStore().get(shownTabAtom)(session)

beforeEach(() => {
  getDefaultStore().set(shownTabAtom, session, 'raw')
  document.body.innerHTML =
    '<div class="terminal-dock"><section class="terminal-view"><textarea></textarea></section></div>'
})

test('the key leaves a terminal of the dock for the composer', () => {
  document.querySelector('textarea').focus()
  toggleTerminal(session)
  expect(focusComposer).toHaveBeenCalledExactlyOnceWith(session.id)
  expect(shownTab()).toBe('raw')
})

test('the key opens a terminal where the session has none', () => {
  toggleTerminal(session)
  expect(document.activeElement.tagName).toBe('BODY')
  expect(openTerminal).toHaveBeenCalledExactlyOnceWith(session)
})
