import { expect, test } from 'vitest'
import { adaptersFor } from '#adapters/registry.ts'

test('a plain command’s output streams as it was printed, and its prompts do not', () => {
  const adapter = adaptersFor({ own: { command: ['own'], artifacts: true } }).at(-1)
  const events = []
  const driver = adapter.createDriver({ write() {}, emit: (event) => events.push(event) }, {})
  driver.prompt('Go')
  for (const line of ['  one\r', '', 'two']) driver.receive(line)
  expect(adapter.artifacts).toBe(true)
  expect(events.map(({ delta = '' }) => delta).join('')).toBe('  one\r\n\ntwo\n')
})
