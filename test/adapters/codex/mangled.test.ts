import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { codexAdapter } from '#adapters/codex/index.ts'
import { action, observation } from '#core/transcript/tools.ts'
import { mangledRuns } from '../../support/mangle.ts'
import { looseDriver, RECORDINGS, recorded } from './recorded.ts'

const RUNS = { seed: 1773, numRuns: 300 }
const mangledRun = mangledRuns(RECORDINGS.map((name) => recorded(name).map(({ text }) => text)))

test('the parser gives only well-formed entries for mangled lines, on either stream', async () => {
  await fc.assert(
    fc.property(mangledRun, (lines) => {
      const parser = codexAdapter.format.createParser()
      const parse = (line) =>
        ['stdin', 'stdout'].flatMap((stream) => parser.parse(line, stream, '2026-01-01T00:00:00.000Z'))
      for (const entry of lines.flatMap(parse)) {
        if ('text' in entry) expect(entry.text).toBeTypeOf('string')
        if (entry.kind === 'tool_call') action.parse(entry.action)
        if (entry.kind === 'tool_result') observation.parse(entry.observation)
        if (entry.kind === 'result') expect(entry.inputTokens).toBeGreaterThanOrEqual(0)
      }
    }),
    RUNS,
  )
})

test('the driver survives mangled lines, and accepts nothing that the user denies', async () => {
  let denials = 0
  await fc.assert(
    fc.asyncProperty(mangledRun, async (lines) => {
      const thread = /"threadId":"([\w-]+)"/.exec(lines.join())?.[1]
      const codex = await looseDriver({ thread, ask: async () => ({ verdict: 'deny', reason: 'No.' }) })
      await codex.prompt('Hello')
      for (const line of lines) await codex.receive(line)
      expect(JSON.stringify(codex.replies())).not.toContain('"accept')
      denials += codex.replies().length
    }),
    RUNS,
  )
  expect(denials).toBeGreaterThan(100)
})
