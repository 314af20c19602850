import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { createSearchRun } from '#renderer/features/search/search-run.ts'
import { bridge } from '#renderer/state/bridge.ts'
import { openEngine } from '../../main/store/search/support.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))

/** A scan of ten prompts, in which each slice ends at its first hit. */
function start() {
  const { engine, begin, prompt } = openEngine()
  begin('s', 'lines')
  for (let index = 0; index < 10; index++) prompt('s', `q${index}`)
  bridge.search = vi.fn(({ search, query }) => engine.search(search, 1, query).then(ok, ({ message }) => fail(message)))
  bridge.endSearch = ({ search }) => engine.endSearch(search)
  const seen = []
  const run = createSearchRun({ text: 'q' }, (results) => seen.push(results))
  const until = (state) => expect.poll(() => seen.at(-1)?.state).toBe(state)
  return {
    engine,
    run,
    seen,
    until,
    found: () =>
      seen
        .at(-1)
        .hits.map(({ after }) => after)
        .join(''),
  }
}

test('a scan stops within a slice, and goes on from where it was', async () => {
  const { run, until, found } = start()
  run.want(5)
  run.stop()
  await until('paused')
  expect([found(), bridge.search.mock.calls.length]).toEqual(['9', 1])
  run.want(4)
  await until('paused')
  expect(found()).toBe('9876')
  run.want(50)
  await until('done')
  expect(found()).toBe('9876543210')
})

test('a search that was left says no more, and main lets go of it', async () => {
  const { engine, run, seen } = start()
  run.want(5)
  run.close()
  await bridge.search.mock.results[0].value
  await expect(engine.search(bridge.search.mock.calls[0][0].search, 1)).rejects.toThrow('interrupted')
  expect([seen, bridge.search.mock.calls.length]).toEqual([[], 1])
})

test('a search that main has lost says so, and keeps its hits', async () => {
  const { engine, run, seen, until, found } = start()
  run.want(2)
  await until('paused')
  engine.endSearch(bridge.search.mock.calls[0][0].search)
  run.want(4)
  await until('failed')
  expect([found(), seen.at(-1).error]).toEqual(['98', 'This search was interrupted. Start it again.'])
})
