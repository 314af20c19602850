import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { run } from '#main/cli/workstreams/run.ts'
import { workstreams } from '#main/cli/workstreams.ts'
import { serveCalls } from '#main/host/api/workstream-calls.ts'
import { pathsFor } from '#main/system/paths.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { spec, startYard } from '../workstreams/harness.ts'

vi.mock('#main/cli/interrupt.ts', () => ({ interruption: () => new AbortController().signal }))

/** Gives the function that reads the JSON on stdout. */
function capture() {
  const [stdout] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true))
  onTestFinished(() => void vi.restoreAllMocks())
  return () => JSON.parse(stdout.mock.lastCall[0])
}

test('a check that nobody could be asked about tells the user how to run it', async () => {
  const yard = await startYard()
  const serve = serveCalls(yard)
  const { signal } = new AbortController()
  const owner = { call: (name, args) => serve({ name, ...args }, signal), interrupted: signal }
  const printed = capture()
  yard.write({ 'specs/a.md': spec({ verify: 'touch checked' }, 'build: echo a > a.txt') })
  await run(owner, { place: { folder: yard.folder }, agent: 'scripted', mode: 'edits', atOnce: 1 }, true)
  expect(printed().workstreams[0].problem).toMatch(/was not run\. There was no terminal.*--mode auto\.$/)
})

test('a run asks for one inspection, and names every problem of the specs and of the default agent', async () => {
  const yard = await startYard()
  const serve = serveCalls(yard)
  const { signal } = new AbortController()
  const call = vi.fn((name, args) => serve({ name, ...args }, signal))
  const request = { place: { folder: yard.folder }, agent: 'scripted', mode: 'auto', atOnce: 1 }
  const printed = capture()

  yard.write({ 'specs/a.md': 'build: echo a > a.txt' })
  expect(await run({ call, interrupted: signal }, request, true)).toBe(0)
  expect(printed()).toMatchObject({ state: 'merged' })
  expect(call.mock.calls.filter(([name]) => name === 'inspect')).toHaveLength(1)

  yard.write({
    'specs/b.md': spec({ dependsOn: 'absent' }, 'Build.'),
    'specs/c.md': spec({ requiredCapabilities: 'web_fetch' }, 'Fetch.'),
  })
  expect(await run({ call, interrupted: signal }, { ...request, agent: 'codex_local' }, true)).toBe(1)
  expect(printed().error).toMatch(/^Nothing was started\.\nb\.md: .*\nc\.md: Codex lacks web_fetch/)
})

test('a command that cannot open the data says so as JSON', async () => {
  const home = scratchFolder()
  const paths = pathsFor({}, process.platform, home)
  mkdirSync(paths.data, { recursive: true })
  writeFileSync(paths.database, 'This is no database.'.repeat(100))
  const bundle = { script: () => join(import.meta.dirname, '../../../src/main/host/store/worker.ts') }
  const printed = capture()
  expect(await workstreams(paths, bundle, { action: 'cleanup', place: { folder: home } }, true)).toBe(1)
  expect(printed()).toEqual({ error: expect.stringContaining('database') })
})
