import { setImmediate as settled } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { action, observation } from '#core/transcript/tools.ts'
import { looseDriver, RECORDINGS, recorded } from './recorded.ts'

const RUNS = { seed: 20_358, numRuns: 400 }

/** Every place in a value where another could be put. */
function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
}

function mangle(lines, { how, line, place, value }) {
  const at = line % lines.length
  if (how === 'cut') return lines.with(at, lines[at].slice(0, place % (lines[at].length + 1)))
  if (how === 'drop') return lines.with(at, '{}')
  if (how === 'repeat') return lines.toSpliced(place % lines.length, 0, lines[at])
  if (!isJson(lines[at])) return lines
  const message = JSON.parse(lines[at])
  const slots = slotsOf(message)
  const [holder, key] = slots[place % slots.length] ?? [{}, '']
  holder[key] = value
  return lines.with(at, JSON.stringify(message))
}

function isJson(line) {
  try {
    return JSON.parse(line) !== undefined
  } catch {
    return false
  }
}

const damage = fc.record({
  how: fc.constantFrom('cut', 'drop', 'repeat', 'replace', 'replace', 'replace', 'replace'),
  line: fc.nat(),
  place: fc.nat(),
  value: fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
})
const mangledRun = fc
  .tuple(fc.constantFrom(...RECORDINGS.map(recorded)), fc.array(damage, { minLength: 10, maxLength: 60, size: 'max' }))
  .map(([lines, damages]) => damages.reduce(mangle, lines))

test('the parser gives only well-formed entries for mangled lines', async () => {
  await fc.assert(
    fc.property(mangledRun, (lines) => {
      const parser = claudeAdapter.format.createParser()
      for (const entry of lines.flatMap((line) => parser.parse(line, 'stdout', '2026-01-01T00:00:00.000Z'))) {
        if ('text' in entry) expect(entry.text).toBeTypeOf('string')
        if (entry.kind === 'tool_call') action.parse(entry.action)
        if (entry.kind === 'tool_result') observation.parse(entry.observation)
        if (entry.kind === 'result') expect(entry.costUsd + entry.inputTokens).toBeGreaterThanOrEqual(0)
      }
    }),
    RUNS,
  )
})

test('the driver survives mangled lines, and allows nothing that the user denies', async () => {
  await fc.assert(
    fc.asyncProperty(mangledRun, async (lines) => {
      const { driver, receive, written } = looseDriver({
        host: { ask: async () => ({ verdict: 'deny', reason: 'No.' }) },
      })
      driver.prompt('Hello')
      receive(...lines)
      await settled()
      expect(JSON.stringify(written)).not.toContain('"allow"')
    }),
    RUNS,
  )
})
