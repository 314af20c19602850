import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { formatOf } from '#adapters/registry.ts'
import { STREAMS } from '#core/log.ts'
import { NO_USAGE } from '#core/session/session.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { createEngine } from '#main/host/store/engine.ts'
import { decodeLines, encodeLines } from '#main/host/store/log-codec.ts'
import { openReader } from '#main/host/store/reader.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { transcriptOf } from '../../support/transcript.ts'
import { WORKSPACE_WRITES } from '../../support/workspace.ts'

const session = 's'
const record = {
  id: session,
  agent: 'a',
  folder: '/f',
  workspace: '/f',
  title: '',
  nativeId: null,
  mode: 'ask',
  model: null,
  createdAt: 0,
  updatedAt: 0,
  archived: false,
  usage: NO_USAGE,
  failure: null,
}
const out = (text) => ({ stream: 'stdout', ts: 1000, text })
const prompt = (text) => ({ stream: 'console', ts: 1000, text: JSON.stringify({ type: 'prompt', text }) })
const exit = { type: 'exit', reason: 'idle' }
const json = (value) => JSON.parse(JSON.stringify(value))

function open(format = 'lines') {
  const file = join(scratchFolder(), 'test.db')
  const db = openDatabase(file, 'write').value
  onTestFinished(() => db.isOpen && db.close())
  const engine = createEngine(db)
  engine.commit('workspace', WORKSPACE_WRITES)
  let batches = 0
  const commit = (...writes) => engine.commit(`batch ${batches++}`, writes)
  commit({ op: 'session', record }, { op: 'begin-run', session, format })
  return {
    file,
    db,
    engine,
    commit,
    append: (...lines) => commit({ op: 'append', session, lines }),
    end: () => commit({ op: 'end-run', session, exit, ts: 1000 }),
    texts: async (from = engine) => (await from.itemPage(session, null, 'end')).rows.map(({ text }) => text),
  }
}

function storedItems(file) {
  const reader = openReader(file).value
  const items = json([...reader.items(session)])
  reader.close()
  return items
}

test('any line comes back from a block exactly', async () => {
  const line = fc.record(
    {
      stream: fc.constantFrom(...STREAMS),
      ts: fc.integer({ min: 0, max: 2 ** 45 }),
      text: fc.string({ unit: 'binary' }),
      replayed: fc.constant(true),
      unterminated: fc.constant(true),
    },
    { requiredKeys: ['stream', 'ts', 'text'] },
  )
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      expect(decodeLines(encodeLines(lines), 7)).toEqual(lines.map((each, index) => ({ ...each, position: 7 + index })))
    }),
    { seed: 1 },
  )
  const bytes = Buffer.from([0xff, 0, 0xc3])
  expect(decodeLines(encodeLines([{ ...out('lossy'), bytes }]), 0)[0].bytes).toEqual(bytes)
})

const recordings = ['claude', 'gemini', 'opencode'].flatMap((agent) => {
  const folder = join(import.meta.dirname, '../../fixtures/recordings', agent)
  const names = readdirSync(folder).filter((name) => /^[\w-]+\.jsonl$/.test(name))
  return names.map((name) => [`${agent}/${name}`, agent === 'claude' ? 'claude-stream' : 'acp', join(folder, name)])
})

test.each(recordings)('%s gives the same items live and rebuilt from the log', async (_, format, path) => {
  expect(formatOf(format).id).toBe(format)
  const lines = [prompt('Go'), ...readFileSync(path, 'utf8').trimEnd().split('\n').map(out)]
  const { file, db, engine, append, end } = open(format)
  for (const line of lines) append(line)
  end()
  const live = storedItems(file)
  expect(live).toEqual(
    json(transcriptOf(formatOf(format), [...lines, { stream: 'console', ts: 1000, text: JSON.stringify(exit) }])),
  )

  db.exec("UPDATE runs SET parser = 'an older one'; UPDATE items SET preview = '{}'")
  expect(storedItems(file)).toEqual(live)
  await engine.itemPage(session, null, 'end')
  expect(db.prepare('SELECT parser FROM runs').get().parser).toContain(format)
  expect(storedItems(file)).toEqual(live)
})

test('pages join up in both directions, across compressed blocks', async () => {
  const { engine, append } = open()
  const all = Array.from({ length: 1000 }, (_, n) => `${n} ${'.'.repeat(900)}`)
  for (let n = 0; n < all.length; n += 50) append(...all.slice(n, n + 50).map(prompt))

  let page = await engine.itemPage(session, null, 'end')
  const items = [...page.rows]
  while (page.hasOlder) {
    page = await engine.itemPage(session, null, { before: items[0].id })
    items.unshift(...page.rows)
  }
  expect(items.map(({ text }) => text)).toEqual(all)

  let raw = engine.rawPage(session, 'start')
  const lines = [...raw.rows]
  while (raw.hasNewer) {
    raw = engine.rawPage(session, { after: lines.at(-1).position })
    lines.push(...raw.rows)
  }
  expect(lines.map(({ text }) => JSON.parse(text).text)).toEqual(all)
})

test('a page of huge results holds previews, and each body loads on demand', async () => {
  const { engine, append } = open('claude-stream')
  const result = (n, content) =>
    out(
      JSON.stringify({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: `t${n}`, content }] } }),
    )
  for (let n = 0; n < 100; n++) append(result(n, 'r'.repeat(100_000)))
  append(result(100, 'R'.repeat(50_000_000)))
  const page = await engine.itemPage(session, null, 'end')
  expect(JSON.stringify(page).length).toBeLessThan(100_000)
  const whole = await engine.wholeItem(session, page.rows.at(-1).id)
  expect(whole.observation.content[0].text).toHaveLength(50_000_000)
})

test('a delta writes no more after 50,000 items and 200 kB of one message than at the start', () => {
  const { db, file, append } = open('acp')
  const chunk = (text) =>
    out(
      JSON.stringify({
        jsonrpc: '2.0',
        method: 'session/update',
        params: { sessionId: 'x', update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } } },
      }),
    )
  function bytesFor200Deltas() {
    db.exec('PRAGMA wal_autocheckpoint = 0; PRAGMA wal_checkpoint(TRUNCATE)')
    for (let n = 0; n < 200; n++)
      expect(append(chunk('word ')).committed.get(session)).toMatchObject([{ op: 'append' }])
    return statSync(`${file}-wal`).size
  }
  append(chunk('Start '))
  const early = bytesFor200Deltas()
  append(...Array.from({ length: 50_000 }, (_, n) => prompt(`message ${n}`)), chunk('x'.repeat(200_000)))
  expect(bytesFor200Deltas()).toBeLessThan(early * 1.5)
})

test('a message that was still growing at a crash is whole afterwards', async () => {
  const { db, append, texts } = open()
  append(out('one'))
  append(out('two'))
  expect(await texts()).toEqual(['one\ntwo'])
  const next = createEngine(db)
  next.recover()
  expect(await texts(next)).toEqual(['one\ntwo', 'Signalbox ended unexpectedly while it ran.'])
})

test('a new worker takes up an open run, and applies a repeated batch once', async () => {
  const { db, engine, texts } = open()
  const writes = [{ op: 'append', session, lines: [out('once')] }]
  engine.commit('lost answer', writes)
  const next = createEngine(db)
  expect(next.commit('lost answer', writes).committed.get(session)).toBeNull()
  next.commit('next', [{ op: 'append', session, lines: [out('then')] }])
  expect(await texts(next)).toEqual(['once\nthen'])
})

test('a batch that meets a full disk leaves no trace, and fits later', async () => {
  const { db, append, texts } = open()
  append(out('before'))
  db.exec('PRAGMA max_page_count = 1')
  const lines = [out('during'), prompt('p'.repeat(7000))]
  expect(() => append(...lines, ...lines)).toThrow(/full/)
  expect(await texts()).toEqual(['before'])
  db.exec('PRAGMA max_page_count = 100000')
  append(...lines)
  expect(await texts()).toEqual(['before\nduring', 'p'.repeat(7000)])
})

test('input nested too deeply to store costs that step alone', async () => {
  const { append, texts } = open('claude-stream')
  const input = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`
  append(
    out(
      `{"type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"t","name":"X","input":${input}}]}}`,
    ),
    prompt('after'),
  )
  expect((await texts()).at(-1)).toBe('after')
})

test('deleting a session removes all of it and gives the space back', async () => {
  const { db, engine, append, end, commit } = open()
  const pages = () => db.prepare('PRAGMA page_count').get().page_count
  const empty = pages()
  append(...Array.from({ length: 5000 }, () => prompt(crypto.randomUUID())))
  end()
  commit({ op: 'draft', session, text: 'unsent' }, { op: 'delete', session })
  expect([engine.sessions(), engine.draft(session), engine.rawPage(session, 'end').rows]).toEqual([[], '', []])
  await engine.giveBack()
  expect(pages()).toBe(empty)
})

test('a native id belongs to one session of an agent', () => {
  const { engine, commit } = open()
  commit(
    { op: 'session', record: { ...record, nativeId: 'n' } },
    { op: 'session', record: { ...record, id: 'later', nativeId: 'n' } },
  )
  expect(engine.sessions().filter(({ nativeId }) => nativeId === 'n')).toMatchObject([{ id: 'later' }])
})
