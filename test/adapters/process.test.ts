import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { adaptersFor } from '#adapters/registry.ts'
import { frame, framing } from '#core/framing.ts'

test('a plain command’s output streams as it was printed, and its prompts do not', () => {
  const adapter = adaptersFor({ own: { command: ['own'], artifacts: true } }).at(-1)
  const events = []
  const driver = adapter.createDriver({ write() {}, emit: (event) => events.push(event) }, {})
  driver.prompt('Go')
  for (const line of ['  one\r', '', 'two']) driver.receive(line)
  expect(adapter.artifacts).toBe(true)
  expect(events.map(({ delta = '' }) => delta).join('')).toBe('  one\r\n\ntwo\n')
})

test('whatever a message holds, a JSON framing writes it whole on one line', () => {
  const own = { op: 'say', parts: [{ body: `> ${'$'}{prompt}` }] }
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\u2028', '"', '\\', '$&', '\0', '完') })
  const isWhole = (message) => {
    const [plain, shaped] = [frame('json', message), frame(own, message)]
    expect(plain + shaped).not.toMatch(/[\n\r\u2028]/)
    expect(JSON.parse(plain)).toEqual({ type: 'prompt', text: message })
    expect(JSON.parse(shaped)).toEqual({ op: 'say', parts: [{ body: `> ${message}` }] })
  }
  fc.assert(fc.property(text, isWhole), { seed: 1 })
  expect(framing.safeParse({ op: 'say' }).error.issues[0].message).toMatch(/where the message goes/)
})
