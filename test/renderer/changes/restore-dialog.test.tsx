// @vitest-environment happy-dom
import { act, render, screen } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { beforeEach, expect, test, vi } from 'vitest'
import { askToRestoreAtom, RestoreDialog } from '#renderer/features/changes/restore-dialog.tsx'
import { screenAtom } from '#renderer/state/app.ts'

vi.mock('#renderer/state/bridge.ts', () => ({
  bridge: { previewRestore: async ({ restoration }) => ({ ok: true, value: { paths: [restoration.path] } }) },
}))

const store = getDefaultStore()
const show = (id) => store.set(screenAtom, { name: 'session', id })
const revert = (path) =>
  store.set(askToRestoreAtom, { session: 'one', restoration: { kind: 'revert', scope: 'session', path } })

beforeEach(() => {
  show('one')
  render(<RestoreDialog />)
})

test('a question about one session is not asked over another', async () => {
  const asking = revert('a.ts')
  show('two')
  await act(() => asking)
  expect(screen.queryByRole('dialog')).toBeNull()
})

test('a question that is being read is not replaced by a later one', async () => {
  await act(() => Promise.all([revert('a.ts'), revert('b.ts')]))
  expect(screen.getByLabelText('Files to put back').textContent).toBe('a.ts')
})
