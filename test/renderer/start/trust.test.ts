// @vitest-environment happy-dom
import { renderHook } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { useTrust } from '#renderer/features/start/trust.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { untrustedFiles: async () => ({ ok: true, value: [] }) } }))

test('a second press while the folder is looked at starts nothing, and a later one does', async () => {
  const { check } = renderHook(useTrust).result.current
  const start = vi.fn()
  await Promise.all([check('/shop', [], start), check('/shop', [], start)])
  expect(start).toHaveBeenCalledOnce()
  await check('/shop', [], start)
  expect(start).toHaveBeenCalledTimes(2)
})
