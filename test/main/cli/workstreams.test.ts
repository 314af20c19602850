import { expect, onTestFinished, test, vi } from 'vitest'
import { run } from '#main/cli/workstreams/run.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { spec, startRepository } from '../workstreams/harness.ts'

async function connectTo(project) {
  const client = await (await serveContract(project))({ kind: 'subcommand' })
  await client.must('subscribe', { topics: ['sessions', 'workstreams'] })
  const connected = { client, interrupted: new AbortController().signal, acrossDrops: (follow) => follow(connected) }
  return connected
}

/** Gives the function that reads the JSON on stdout. */
function capture() {
  const [stdout] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true))
  onTestFinished(() => void vi.restoreAllMocks())
  return () => JSON.parse(stdout.mock.lastCall[0])
}

test('a check that nobody could be asked about tells the user how to run it', async () => {
  const project = await startRepository()
  const connected = await connectTo(project)
  const printed = capture()
  project.write({ 'specs/a.md': spec({ verify: 'touch checked' }, 'build: echo a > a.txt') })
  await run(connected, { place: { folder: project.folder }, agent: 'scripted', mode: 'edits', atOnce: 1 }, true)
  expect(printed().workstreams[0].problem).toMatch(/was not run\. There was no terminal.*--mode auto\.$/)
})

test('a run asks for one inspection, and names every problem of the specs and of the default agent', async () => {
  const project = await startRepository()
  const connected = await connectTo(project)
  const call = vi.spyOn(connected.client, 'call')
  const request = { place: { folder: project.folder }, agent: 'scripted', mode: 'auto', atOnce: 1 }
  const printed = capture()

  project.write({ 'specs/a.md': 'build: echo a > a.txt' })
  expect(await run(connected, request, true)).toBe(0)
  expect(printed()).toMatchObject({ state: 'merged' })
  expect(call.mock.calls.filter(([name]) => name === 'inspectSpecs')).toHaveLength(1)

  project.write({
    'specs/b.md': spec({ dependsOn: 'absent' }, 'Build.'),
    'specs/c.md': spec({ requiredCapabilities: 'web_fetch' }, 'Fetch.'),
  })
  expect(await run(connected, { ...request, agent: 'codex_local' }, true)).toBe(1)
  expect(printed().error).toMatch(/^Nothing was started\.\nb\.md: .*\nc\.md: Codex lacks web_fetch/)
})

test.runIf(IS_FULL)('a host that nobody could be asked about is refused, and named in the result', async () => {
  const project = await startRepository(undefined, 'in-auto')
  const connected = await connectTo(project)
  const printed = capture()
  project.write({ 'specs/a.md': 'build: curl --silent http://unlisted.test/ --fail || echo refused > a.txt' })
  await run(connected, { place: { folder: project.folder }, agent: 'scripted', mode: 'auto', atOnce: 1 }, true)
  expect(printed()).toMatchObject({ state: 'merged', denied: [{ about: 'a', request: 'Connect to unlisted.test' }] })
  expect(project.read('a.txt')).toBe('refused\n')
})
