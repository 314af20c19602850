import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { NO_USAGE } from '#core/session/session.ts'
import { openStore } from '#main/host/store/store.ts'
import { programPath } from '../../support/programs.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { WORKSPACE_WRITES } from '../../support/workspace.ts'

const times = { createdAt: 0, updatedAt: 0 }
const blank = { title: '', nativeId: null, model: null, archived: false, usage: NO_USAGE, failure: null }
const record = { id: 's', agent: 'a', folder: '/f', workspace: '/f', mode: 'ask', ...times, ...blank }
const line = (text) => ({ stream: 'stdout', ts: 1000, text })
const append = (text) => ({ op: 'append', session: 's', lines: [line(text)] })

test('a read that comes after the close does not open the database again', async () => {
  const store = (await openStore({ script: programPath }, join(scratchFolder(), 'test.db'))).value
  onTestFinished(store.close)
  await store.close()
  expect(await store.read('sessions')).toEqual({ ok: false, error: 'Signalbox is closing.' })
})

async function open() {
  const store = (await openStore({ script: programPath }, join(scratchFolder(), 'test.db'))).value
  onTestFinished(store.close)
  await store.write(...WORKSPACE_WRITES, { op: 'session', record }, { op: 'begin-run', session: 's', format: 'lines' })
  return store
}

test.each([
  ['for a session that is gone', { op: 'draft', session: 'gone', text: 'a' }, /FOREIGN KEY/],
  ['to a log with no open run', { op: 'append', session: 'gone', lines: [line('a')] }, /no open run/],
  ['of a value that no column takes', { op: 'session', record: { ...record, createdAt: 'soon' } }, /created_at/],
  ['that cannot be sent to the thread', { op: 'draft', session: 's', text: () => {} }, /cloned/],
])('a write %s costs only itself', async (_, invalid, cause) => {
  const store = await open()
  const heard = []
  store.onTranscriptUpdate(({ session }) => heard.push(session))
  await store.write(append('before'), invalid, append('after'))
  await store.write(append('later'))
  expect((await store.read('itemPage', 's', null, 'end')).value.rows).toMatchObject([{ text: 'before\nafter\nlater' }])
  expect([store.problem(), heard]).toEqual([undefined, ['s', 's']])
  expect(store.warning()).toMatch(cause)
})

test('a listener that throws stops neither the others nor the writes', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => logged.mockRestore())
  const store = await open()
  const heard = []
  store.onTranscriptUpdate(() => {
    throw new Error('A mistake')
  })
  store.onTranscriptUpdate(({ session }) => heard.push(session))
  await store.write(append('one'))
  await store.write(append('two'))
  expect(heard).toEqual(['s', 's'])
  expect(logged).toHaveBeenCalledTimes(2)
})

test('what was viewed, dismissed and sent goes with its session, and is not stored after it', async () => {
  const store = await open()
  const marks = (session, at) => [
    { op: 'viewed', session, at },
    { op: 'dismiss-failure', session, at: 0 },
    { op: 'prompt-id', session, id: `to ${session}` },
  ]
  const sentTo = (session) => ({ session, id: `to ${session}` })
  const read = async () => {
    const reads = [['lastViewed'], ['dismissedFailures'], ['recentPromptIds', 10]]
    return (await Promise.all(reads.map((call) => store.read(...call)))).map(({ value }) => value)
  }
  expect(await read()).toEqual([undefined, {}, []])
  await store.write({ op: 'session', record: { ...record, id: 't' } }, ...marks('t', 5), ...marks('s', 5))
  expect(await read()).toEqual(['s', { s: 0, t: 0 }, [sentTo('t'), sentTo('s')]])

  await store.write({ op: 'delete', session: 's' }, ...marks('s', 6))
  await store.write({ op: 'session', record: { ...record, id: 't', updatedAt: 9 } })
  expect(await read()).toEqual(['t', {}, [sentTo('t')]])
  expect(store.warning()).toBeUndefined()
})
