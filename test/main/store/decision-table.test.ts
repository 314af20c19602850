import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { consoleLine } from '#core/log.ts'
import { NO_USAGE } from '#core/session/session.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { createEngine } from '#main/host/store/engine.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { WORKSPACE_WRITES } from '../../support/workspace.ts'

const blank = {
  agent: 'a',
  folder: '/f',
  workspace: '/f',
  nativeId: null,
  mode: 'ask',
  model: null,
  createdAt: 0,
  updatedAt: 0,
}
const named = (id, title) => ({
  op: 'session',
  record: { ...blank, id, title, archived: false, usage: NO_USAGE, failure: null },
})
const line = (summary, more) =>
  consoleLine({ type: 'decision', decision: { verdict: 'allow', by: 'user', tool: 'Bash', summary, ...more } }, 1000)
const append = (session, ...lines) => ({ op: 'append', session, lines })

function open() {
  const db = openDatabase(join(scratchFolder(), 'test.db'), 'write').value
  onTestFinished(() => db.close())
  const engine = createEngine(db)
  engine.commit('workspace', WORKSPACE_WRITES)
  let batches = 0
  const commit = (...writes) => engine.commit(`batch ${batches++}`, writes)
  for (const session of ['1', '2']) commit(named(session, ''), { op: 'begin-run', session, format: 'lines' })
  const find = (text, more) => engine.decisionPage({ text, ...more }).rows.map(({ summary }) => summary)
  return { db, engine, commit, find }
}

test('a decision is kept with its time, session and decider, and goes with its session', () => {
  const { db, engine, commit, find } = open()
  const refusal = { verdict: 'deny', by: 'guard', reason: 'Not there' }
  commit(append('1', line('first')), append('2', line('second', refusal)))
  expect(engine.decisionPage({ text: '', by: 'guard' }).rows).toEqual([
    { id: 2, session: '2', ts: 1000, tool: 'Bash', summary: 'second', ...refusal },
  ])
  expect(find('')).toEqual(['second', 'first'])
  commit({ op: 'delete', session: '2' })
  expect(db.prepare('SELECT session FROM decisions').all()).toEqual([{ session: '1' }])
})

test('only what the log has committed as a decision is one', () => {
  const { engine, commit, find } = open()
  commit(append('1', { ...line('printed by the agent'), stream: 'stdout' }))
  // The batch is rolled back, and applied again without its invalid write.
  expect(commit(append('1', line('valid')), append('unknown', line('invalid'))).refused).toHaveLength(1)
  for (const _ of [1, 2]) engine.commit('sent twice', [append('1', line('once'))])
  expect(find('')).toEqual(['once', 'valid'])
})

test.each([
  ['ПРИВЕТ', 'echo привет'],
  ['strasse', 'cat Straße.txt'],
  ['οδοσ', 'cat ΟΔΟΣ'],
  ['istanbul', 'cd İSTANBUL'],
  ['cafe\u0301', 'cd CAFÉ'],
  ['本語', 'echo 日本語です'],
  ['%', 'echo 100%'],
  ['_', 'a_b'],
  ['"x" OR *', 'echo "x" or *'],
  ["'; --", "echo '; --"],
  ['  test   npm ', 'npm run test'],
])('%s finds %s and nothing else', (text, summary) => {
  const { commit, find } = open()
  commit(append('1', line(summary), line('plain')))
  expect(find(text)).toEqual([summary])
})

test('words are also looked for in the reason, the outcome and the present title', () => {
  const { commit, find } = open()
  commit(append('1', line('a', { verdict: 'deny', reason: 'use yarn' })), append('2', line('b')))
  commit(named('2', 'Überweisung'))
  expect([find('YARN'), find('denied'), find('überw bash'), find('überw yarn')]).toEqual([['a'], ['a'], ['b'], []])
})

test('any text finds itself', async () => {
  const { commit, find } = open()
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      commit(append('1', line(text)))
      expect(find(text)[0]).toBe(text)
    }),
    { seed: 7 },
  )
})

test('pages give each decision once, even while more arrive', () => {
  const { engine, commit } = open()
  const all = Array.from({ length: 120 }, (_, n) => `step ${n}`)
  commit(append('1', ...all.map((summary) => line(summary))))
  const pages = []
  let before: number | undefined
  do {
    const page = engine.decisionPage({ text: 'step', before })
    pages.push(page.rows.map(({ summary }) => summary))
    before = page.older
    commit(append('2', line('step late')))
  } while (before)
  expect(pages).toHaveLength(3)
  expect(pages.flat()).toEqual(all.toReversed())
})
