// @vitest-environment happy-dom
import { render } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { AgentStatus } from '#renderer/features/composer/agent-status.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

test('a usage limit whose end is no date is shown without one', () => {
  const { container, unmount } = render(<AgentStatus session={{ id: 'one', live: { limitResetsAt: 1e18 } }} />)
  expect(container.textContent).toBe('Usage limit reached.')
  unmount()
})
