import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { NO_USAGE } from '#core/session/session.ts'
import { openStore } from '#main/host/store/store.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner } from '../../support/services.ts'

const WORKER = fileURLToPath(new URL('../../../src/main/host/store/worker.ts', import.meta.url))
const times = { createdAt: 0, updatedAt: 0 }
const blank = { title: '', nativeId: null, model: null, archived: false, usage: NO_USAGE, failure: null }
const record = { id: 's', agent: 'a', folder: '/f', mode: 'ask', ...times, ...blank }
const line = (text) => ({ stream: 'stdout', ts: 1000, text })
const append = (text) => ({ op: 'append', session: 's', lines: [line(text)] })

test('a read that comes after the close does not open the database again', async () => {
  const store = (await openStore(WORKER, join(scratchFolder(), 'test.db'))).value
  onTestFinished(store.close)
  await store.close()
  expect(await store.read('sessions')).toEqual({ ok: false, error: 'Signalbox is closing.' })
})

async function open() {
  const store = (await openStore(WORKER, join(scratchFolder(), 'test.db'))).value
  onTestFinished(store.close)
  await store.write({ op: 'session', record }, { op: 'begin-run', session: 's', format: 'lines' })
  return store
}

test.each([
  ['for a session that is gone', { op: 'draft', session: 'gone', text: 'a' }, /FOREIGN KEY/],
  ['to a log with no open run', { op: 'append', session: 'gone', lines: [line('a')] }, /no open run/],
  ['of a value that no column takes', { op: 'session', record: { ...record, createdAt: 'soon' } }, /created_at/],
  ['that cannot be sent to the thread', { op: 'state', key: 'a', value: () => {} }, /cloned/],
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

test('odd rows of state stop no start, are kept, and cost only themselves', async () => {
  const rule = { id: 'r', folder: '/f', grant: { kind: 'edit' }, createdAt: 1 }
  const odd = {
    rules: JSON.stringify([null, rule, { ...rule, grant: { kind: 'command' } }]),
    models: '{"cut',
    jobs: '["a", "b", "gone"]',
    'job:a': 'null',
    'job:b': JSON.stringify({ id: 'b', repository: '/f', folder: '/w', options: {}, workstreams: ['one'] }),
    'job:b:one': '7',
  }
  const file = join(scratchFolder(), 'test.db')
  const opening = openStore(WORKER, file)
  await (await opening).value.write(...Object.entries(odd).map(([key, value]) => ({ op: 'state', key, value })))
  const owner = await startOwner({}, { opening })
  expect(owner.rules.list()).toEqual([rule])
  expect(owner.store.warning()).toMatch(/could not read its record/)

  await owner.store.settled()
  const db = new DatabaseSync(file, { readOnly: true })
  onTestFinished(() => db.close())
  const kept = db.prepare("SELECT value FROM state WHERE key LIKE 'unreadable:%' ORDER BY key").all()
  expect(kept.map(({ value }) => value)).toEqual([odd['job:a'], odd['job:b:one'], odd.models, odd.rules])
})
