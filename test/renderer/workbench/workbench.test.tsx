// @vitest-environment happy-dom
import { act, fireEvent, render, screen } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { Workbench } from '#renderer/features/workbench/workbench.tsx'
import { bridge } from '#renderer/state/bridge.ts'
import { workbenchAtom } from '#renderer/state/workbench.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))
vi.mock('#renderer/features/workbench/file-pane.tsx', () => ({ FilePane: ({ path }) => <article>{path}</article> }))

const drafts = [{ id: 'write-a', path: 'a.js', state: 'streaming', length: 0 }]
getDefaultStore().set(workbenchAtom, { session: 'one', opened: 1, settled: 0, drafts, commands: [] })

test('asking for the same action again goes back to its file', async () => {
  bridge.listFiles = async () => ok({ paths: ['b.js'], more: false })
  const { rerender } = render(<Workbench onChoice={() => {}} request={{ action: 'write-a' }} />)
  await act(async () => {})
  for (const key of ['ArrowDown', 'Enter']) fireEvent.keyDown(screen.getByRole('tree'), { key })
  expect(screen.getByRole('article').textContent).toBe('b.js')
  rerender(<Workbench onChoice={() => {}} request={{ action: 'write-a' }} />)
  expect(screen.getByRole('article').textContent).toBe('a.js')
})

test('a folder that cannot be listed says why', async () => {
  bridge.listFiles = async () => fail('The folder is gone.')
  render(<Workbench onChoice={() => {}} />)
  expect((await screen.findByRole('alert')).textContent).toContain('The folder is gone.')
})
