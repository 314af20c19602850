import { setImmediate as settled } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { action, observation } from '#core/transcript/tools.ts'
import { mangledRuns } from '../../support/mangle.ts'
import { looseDriver, RECORDINGS, recorded } from './recorded.ts'

const RUNS = { seed: 20_358, numRuns: 400 }

const mangledRun = mangledRuns(RECORDINGS.map(recorded))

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
