import { expect, onTestFinished, test, vi } from 'vitest'
import { createConnection } from '#main/host/api/connection.ts'
import { createLayerLeases } from '#main/host/api/layer-leases.ts'

function setUp() {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [first, second] = [1, 2].map(() => createConnection({ kind: 'app', deliver: vi.fn() }))
  for (const { transcripts } of [first, second]) transcripts.watch(['s'])
  const leases = createLayerLeases()
  expect(leases.claim('s', first)).toBe('taken')
  leases.noteProgress('s', true)
  return { leases, first, second }
}

test('the window that parses a session keeps it for as long as it keeps up', () => {
  const { leases, first, second } = setUp()
  vi.advanceTimersByTime(60_000)
  expect(leases.claim('s', second)).toBe('refused')
  leases.noteLines('s')
  expect([leases.claim('s', second), leases.claim('s', first)]).toEqual(['refused', 'held'])
  leases.noteProgress('s', true)
  vi.advanceTimersByTime(60_000)
  expect(leases.claim('s', second)).toBe('refused')
})

test('another window is woken to take over from one that has stopped parsing', () => {
  const { leases, first, second } = setUp()
  leases.noteLines('s')
  expect(leases.claim('s', second)).toBe('refused')
  vi.advanceTimersByTime(1100)
  expect(second.peer.deliver).toHaveBeenCalledWith('transcript', { session: 's', patches: [] })
  expect([leases.claim('s', second), leases.claim('s', first)]).toEqual(['taken', 'refused'])
})

test.each([
  ['closes', (connection) => connection.close()],
  ['shows another session', (connection) => connection.transcripts.watch([])],
])('a window that %s gives the session up at once', (_, leave) => {
  const { leases, first, second } = setUp()
  leave(first)
  expect(leases.claim('s', second)).toBe('taken')
})
