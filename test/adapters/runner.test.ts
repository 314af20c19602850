import { expect, test, vi } from 'vitest'
import { createRunner } from '#adapters/runs/runner.ts'
import { ok } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'

/** A session whose every turn says these texts. */
function sessionSaying(texts) {
  const events = createSignal()
  return {
    id: 's',
    onEvent: events.subscribe,
    close: vi.fn(),
    async run() {
      for (const text of texts) events.emit({ type: 'said', text })
      return { outcome: 'completed' }
    },
  }
}

test('a session is closed also when the caller’s own code throws', async () => {
  const session = sessionSaying([])
  function onSession() {
    throw new Error('The window is gone.')
  }
  const { error } = await createRunner(async () => ok(session), { cwd: '/', prompt: 'Go', onSession }).wait()
  expect(session.close).toHaveBeenCalledOnce()
  expect(error).toBe('The window is gone.')
})

test('only the end of a flood is kept to look for the answer in', async () => {
  const session = sessionSaying([...Array(100).fill('x'.repeat(100_000)), 'The end'])
  const expected = { schema: {}, read: (reply) => ok(JSON.stringify(reply)) }
  const { data } = await createRunner(async () => ok(session), { cwd: '/', prompt: 'Go' }, expected).wait()
  expect(data.length).toBeLessThan(3_000_000)
  expect(data.includes('The end')).toBe(true)
})
