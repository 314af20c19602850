// @vitest-environment happy-dom
import { getDefaultStore } from 'jotai'
import { beforeEach, expect, test, vi } from 'vitest'
import { openTerminal } from '#renderer/features/dock/actions.tsx'
import { toggleTerminal } from '#renderer/features/dock/toggle.ts'
import { shownTabAtom } from '#renderer/features/handoff/actions.ts'

vi.mock('#renderer/features/dock/actions.tsx', () => ({ openTerminal: vi.fn() }))
vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))
vi.mock('#renderer/state/app.ts', async () => ({ appAtom: (await import('jotai')).atom({ agents: [] }) }))

const session = { id: 's', agent: 'builder' }
const shownTab = () => getDefaultStore().get(shownTabAtom)(session)

beforeEach(() => {
  getDefaultStore().set(shownTabAtom, session, 'raw')
  document.body.innerHTML = `
    <div class="command-pane">
      <div class="command-bar"><button></button></div>
      <div class="command-screen"><section class="terminal-view"><textarea></textarea></section></div>
    </div>`
})

test('the key leaves a command’s terminal in the workbench', () => {
  document.querySelector('textarea').focus()
  toggleTerminal(session)
  expect(document.activeElement.tagName).toBe('BUTTON')
  expect(shownTab()).toBe('raw')
})

test('the key enters the session’s terminal, not a command’s', () => {
  toggleTerminal(session)
  expect(document.activeElement.tagName).toBe('BODY')
  expect(openTerminal).toHaveBeenCalledExactlyOnceWith(session)
})
