// @vitest-environment happy-dom
import { render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { describeStatus } from '#renderer/features/sessions/status.ts'
import { RunOptionFields } from '#renderer/features/workstreams/run-options.tsx'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { on: () => () => {}, checkAgents() {} } }))

test('a builder with no address is “not set up” in the sidebar and on the board', () => {
  const wordsFor = (agent) => describeStatus({ agent, status: 'failed', failure: { kind: 'not-found' } }).words
  expect(['builder', 'codex_local'].map(wordsFor)).toEqual(['not set up', 'not found'])

  const agents = [
    { id: 'builder', name: 'Builder', availability: { state: 'missing', unset: 'Give it an address.' } },
    { id: 'codex_local', name: 'Codex', availability: { state: 'missing' } },
  ]
  render(<RunOptionFields agents={agents} draft={{}} onChange={() => {}} />)
  expect(screen.getByRole('combobox', { name: 'Agent' }).textContent).toBe('Builder (not set up)Codex (not found)')
})
