import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { NO_USAGE } from '#core/session/session.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { createEngine } from '#main/host/store/engine.ts'
import { createItemTable } from '#main/host/store/item-table.ts'
import { openReader } from '#main/host/store/reader.ts'
import { createIndexer } from '#main/host/store/search/indexer.ts'
import { createStatements } from '#main/host/store/statements.ts'
import { scratchFolder } from '../../../support/scratch.ts'
import { WORKSPACE_WRITES } from '../../../support/workspace.ts'

const BLANK = {
  agent: 'a',
  folder: '/f',
  workspace: '/f',
  title: '',
  nativeId: null,
  mode: 'ask',
  model: null,
  archived: false,
}

/** A store whose index is built only as far as a test says. */
export function openEngine(file = join(scratchFolder(), 'test.db')) {
  const db = openDatabase(file, 'write').value
  onTestFinished(() => db.isOpen && db.close())
  const engine = createEngine(db)
  engine.commit('workspace', WORKSPACE_WRITES)
  const sql = createStatements(db)
  const commit = (...writes) => engine.commit(crypto.randomUUID(), writes)
  const append = (session, stream, texts) =>
    commit({ op: 'append', session, lines: texts.map((text) => ({ stream, ts: 1000, text })) })

  return {
    file,
    db,
    engine,
    commit,
    indexer: createIndexer(db, sql, createItemTable(sql)),
    count: (table) => db.prepare(`SELECT count(*) AS n FROM ${table}`).get().n,
    print: (session, ...texts) => append(session, 'stdout', texts),
    prompt: (session, text) => append(session, 'console', [JSON.stringify({ type: 'prompt', text })]),
    end: (session) => commit({ op: 'end-run', session, exit: { type: 'exit', reason: 'idle' }, ts: 1000 }),

    begin(id, format, more) {
      const record = { ...BLANK, id, createdAt: 0, updatedAt: 0, usage: NO_USAGE, failure: null, ...more }
      commit({ op: 'session', record }, { op: 'begin-run', session: id, format })
    },

    /** Every hit, as the window would get them. */
    async find(text, filters) {
      const hits = []
      for (let query = { text, ...filters }, done = false; !done; query = undefined) {
        const found = await engine.search('test', 7, query)
        hits.push(...found.hits)
        done = found.done
      }
      return hits
    },

    /** Every hit, as the command line would get them. */
    async read(text, filters) {
      const reader = openReader(file).value
      const hits = await Array.fromAsync(reader.search({ text, ...filters }))
      reader.close()
      return hits.filter(Boolean)
    },
  }
}
