// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { ApprovalDock } from '#renderer/features/approvals/approval-dock.tsx'
import { batchesAtom } from '#renderer/state/workstreams.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { on: () => () => {}, answer: async () => ({ ok: true }) } }))
vi.mock('#renderer/state/sessions.ts', () => ({ useAgent: () => ({ name: 'Acme' }) }))
vi.mock('#renderer/features/inbox/atoms.ts', async () => ({ inboxAtom: (await import('jotai')).atom([]) }))

const asking = (command, cwd) => ({ id: command, tool: 'Bash', subject: { kind: 'command', command, cwd } })
const dock = (...approvals) => <ApprovalDock session={{ id: 's', agent: 'acme', folder: '/work/shop', approvals }} />
const card = () => screen.getByLabelText('Approval')
const allow = () => fireEvent.click(screen.getByRole('button', { name: 'Allow' }))

test('a request that is settled elsewhere keeps its place under the pointer', () => {
  const { rerender } = render(dock(asking('one'), asking('two')))
  fireEvent.pointerOver(card())
  rerender(dock(asking('two')))
  expect(card().textContent).toMatch(/No longer open.*one/)
})

test('a request that was clicked does not come back when a later one is answered by key', () => {
  const { rerender } = render(dock(asking('one')))
  fireEvent.pointerOver(card())
  allow()
  rerender(dock())
  rerender(dock(asking('two'), asking('three')))
  allow()
  rerender(dock(asking('three')))
  expect(card().textContent).toContain('three')
})

test.each([
  [undefined, 'shop'],
  ['/work/shop', 'shop'],
  ['/work/shop/api/test', 'api/test'],
  ['/srv/shop', '/srv/shop'],
  ['/work/shop\u200b', '/work/shopU+200B'],
])('a command that would run in %j is said to run in %s', (cwd, place) => {
  render(dock(asking('make', cwd)))
  expect(screen.getByRole('heading').textContent).toBe(`Run this command in ${place}?`)
})

test('a check names its project and branch, and takes no instruction', () => {
  getDefaultStore().set(batchesAtom, [
    { repository: '/work/shop', workstreams: [{ session: 'own', sideSession: 'check', branch: 'fix' }] },
  ])
  render(
    <ApprovalDock
      session={{
        id: 'check',
        agent: 'command',
        folder: '/data/_merge',
        project: { name: 'shop' },
        approvals: [asking('make')],
      }}
    />,
  )
  expect(screen.getByRole('heading').textContent).toBe('Run this command in shop · fix?')
  expect(screen.queryByRole('textbox')).toBeNull()
})
