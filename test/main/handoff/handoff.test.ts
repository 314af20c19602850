import { appendFileSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { createBookmarks } from '#main/host/sessions/handoff/bookmarks.ts'
import { MAX_ADDED_BYTES } from '#main/host/sessions/handoff/history-file.ts'
import { startOwner, until } from '../../support/services.ts'

const SAMPLE = readFileSync(new URL('../../fixtures/history/claude.jsonl', import.meta.url), 'utf8')
const [BEFORE, AFTER] = SAMPLE.split(/(?=\{"type":"file-history-snapshot")/)

/** A Claude session with one turn behind it, whose program only waits. The test writes the history in its place. */
async function setUp(more = {}) {
  const owner = await startOwner((home) => ({
    agents: {
      claude_local: {
        path: '/bin/sh',
        args: ['-c', 'read line'],
        env: { CLAUDE_CONFIG_DIR: join(home, 'elsewhere') },
      },
    },
  }))
  const file = join(owner.home, 'elsewhere/projects/-project/abc-1.jsonl')
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, BEFORE)
  const session = owner.sessions.adopt({
    id: 's',
    agent: 'claude_local',
    folder: owner.folder,
    nativeId: 'abc-1',
    ...more,
  })
  return {
    ...owner,
    file,
    session,
    handOver: () => session.handOver('conversation'),
    takeBack: () => session.takeBack().then(() => owner.store.unlessStalled()),
    texts: (kind) => owner.items('s').flatMap((item) => (item.kind === kind ? item.text : [])),
    notes: async () => [...(await owner.store.read('bookmarks')).value],
  }
}

test('only what follows the noted length comes back, once, with its tokens', async () => {
  const { file, session, handOver, takeBack, texts, notes } = await setUp()
  const [first, second] = await Promise.all([handOver(), handOver()])
  expect([first.ok, second.error]).toEqual([true, expect.stringContaining('already')])
  expect(await notes()).toEqual([['s', { file, length: Buffer.byteLength(BEFORE), format: 'claude-history' }]])
  expect(session.hasProcess()).toBe(true)
  appendFileSync(file, AFTER)
  await Promise.all([takeBack(), takeBack()])
  await handOver()
  await takeBack()
  expect(texts('user')).toEqual(['[[resumed]] Remember?', '[[back]] And now?'])
  expect(texts('notice')).toHaveLength(1)
  expect(session.view().usage.outputTokens).toBe(84)
  expect(await notes()).toEqual([])
})

test('notes that could not be read at first are not written over', async () => {
  const { file, session, store, texts } = await setUp()
  const note = { file, length: Buffer.byteLength(BEFORE), format: 'claude-history' }
  await createBookmarks(store).put('s', note)
  appendFileSync(file, AFTER)
  const read = vi.fn(store.read).mockResolvedValueOnce({ ok: false, error: 'The store stopped.' })
  const bookmarks = createBookmarks({ ...store, read })
  await bookmarks.catchUp(session)
  await bookmarks.put('s', { ...note, length: Buffer.byteLength(SAMPLE) })
  await bookmarks.catchUp(session)
  await until(() => texts('user')).toHaveLength(2)
})

test('a quit ends the program and stores its turns', async () => {
  const { file, sessions, store, terminals, handOver, texts, notes } = await setUp()
  await handOver()
  const guest = terminals.guestOf('s')
  await until(() => guest.state().type).toBe('running')
  appendFileSync(file, AFTER)
  await sessions.close()
  await store.settled()
  expect(guest.state().type).toBe('stopped')
  expect(texts('user')).toHaveLength(2)
  expect(await notes()).toEqual([])
})

test('a program that fails gives its turns back, and its screen stays until the next message', async () => {
  const { file, session, terminals, handOver, texts } = await setUp()
  await handOver()
  appendFileSync(file, AFTER)
  terminals.guestOf('s').write('\x04')
  await until(() => session.view().handoff.problem).toBe('It exited with code 1.')
  await until(() => texts('user')).toHaveLength(2)
  session.submit('Hello')
  expect([session.view().handoff, terminals.guestOf('s')]).toEqual([undefined, undefined])
})

test('deleting a session that is away leaves no note, and the store working', async () => {
  const { file, sessions, store, handOver, notes } = await setUp()
  await handOver()
  appendFileSync(file, AFTER)
  await sessions.remove('s')
  expect([await notes(), store.problem()]).toEqual([[], undefined])
})

test.each([
  ['could not be read', (file) => rmSync(file)],
  ['has become shorter', (file) => truncateSync(file, 10)],
  ['more than 256 MB', (file) => truncateSync(file, 2 * MAX_ADDED_BYTES)],
])('the transcript names a history that %s', async (words, spoil) => {
  const { file, handOver, takeBack, texts } = await setUp()
  await handOver()
  spoil(file)
  await takeBack()
  expect(texts('notice')).toEqual([expect.stringContaining(words)])
})

test.each([
  [{ nativeId: null }, 'Send a message first'],
  [{ nativeId: 'other' }, 'history is not in'],
  [{ nativeId: '*' }, 'history is not in'],
  [{ agent: 'gemini_local' }, 'Only a Claude Code or Codex session'],
])('a session with %j is refused, and stays here', async (more, words) => {
  const { session, handOver } = await setUp(more)
  expect((await handOver()).error).toContain(words)
  await until(session.hasProcess).toBe(false)
  expect(session.view().handoff).toBeUndefined()
})

test('a session at work is refused', async () => {
  const { session, handOver } = await setUp()
  session.submit('Hello')
  expect((await handOver()).error).toContain('still at work')
})
