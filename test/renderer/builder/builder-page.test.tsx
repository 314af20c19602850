// @vitest-environment happy-dom
import { fireEvent, render, screen, waitFor } from '@testing-library/react'
import { getDefaultStore } from 'jotai'
import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { BuilderPage } from '#renderer/features/builder/builder-page.tsx'
import { bootedAppAtom } from '#renderer/state/app.ts'
import { bridge } from '#renderer/state/bridge.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { builderStatus: vi.fn() } }))

test('a status that cannot be read says why, and can be asked for again', async () => {
  getDefaultStore().set(bootedAppAtom, { settings: {} })
  bridge.builderStatus.mockResolvedValueOnce(fail('The disk is busy.')).mockResolvedValue(ok({}))
  render(<BuilderPage />)
  await screen.findByText(/The disk is busy/)
  fireEvent.click(screen.getByText('Try again'))
  await waitFor(() => expect(screen.queryByText(/The disk is busy/)).toBeNull())
})
