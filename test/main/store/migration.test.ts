import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { ok } from '#core/result.ts'
import { openDatabase } from '#main/host/store/database.ts'
import { createEngine } from '#main/host/store/engine.ts'
import { FORMAT_1 } from '#main/host/store/migrations/format-1.ts'
import { openReader } from '#main/host/store/reader.ts'
import { SCHEMA_STEPS } from '#main/host/store/schema.ts'
import { initRepository } from '../../support/git.ts'
import { openStoreAt, writeOldDatabase } from '../../support/old-database.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner } from '../../support/services.ts'

const RELEASE = join(import.meta.dirname, '../../fixtures/releases/0.1.0')
const PROJECT = '/tmp/sb-OzFcnD/storefront'

function copyOfRelease() {
  const file = join(scratchFolder(), 'signalbox.db')
  copyFileSync(join(RELEASE, 'signalbox.db'), file)
  return file
}

function query(file, sql) {
  const db = new DatabaseSync(file, { readOnly: true })
  try {
    return db.prepare(sql).all()
  } finally {
    db.close()
  }
}

/** Every row of every table. */
function contentsOf(file) {
  const tables = query(file, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
  return JSON.stringify(tables.map(({ name }) => [name, query(file, `SELECT * FROM ${name}`)]))
}

async function migrate(file) {
  const store = await openStoreAt(file)
  onTestFinished(store.close)
  return { store, read: async (...call) => (await store.read(...call)).value }
}

test('what 0.1.0 stored is all in the tables', async () => {
  const file = copyOfRelease()
  const old = new Map(query(file, 'SELECT * FROM state').map(({ key, value }) => [key, value]))
  const json = (key) => JSON.parse(old.get(key))
  const { store, read } = await migrate(file)

  const batch = json('job:adda8932')
  expect(await read('batches')).toEqual([
    { ...batch, workstreams: batch.workstreams.map((id) => json(`job:adda8932:${id}`)) },
  ])
  expect(await read('rules')).toEqual(json('rules'))
  expect([...(await read('models'))]).toEqual(json('models'))
  expect(await read('slashCommands', 'claude_local', PROJECT)).toEqual(json(`commands:claude_local:${PROJECT}`))
  expect(await read('lastViewed')).toBe(old.get('selected'))
  expect(await read('draft', old.get('selected'))).toBe('An unsent draft')
  const ledgers = [...old.keys()].filter((key) => key.startsWith('checkpoints:'))
  expect(ledgers).toHaveLength(10)
  for (const key of ledgers) {
    const { turns, ...state } = json(key)
    const checkpoints = turns.map((id) => ({ id, isTurn: true }))
    expect(await read('ledger', key.split(':')[1])).toEqual({ ...state, checkpoints })
  }
  const forks = await read('forkHistory', '1bda2705a7ef')
  expect({ points: Object.fromEntries(forks.points), ends: Object.fromEntries(forks.ends) }).toMatchObject(
    json('forks:1bda2705a7ef'),
  )
  expect([query(file, 'SELECT * FROM unreadable_records'), store.warning()]).toEqual([[], undefined])
})

test('its search index is to be made again, for every item', () => {
  const file = copyOfRelease()
  // A whole store would start its indexer, which moves this on.
  openDatabase(file, 'write').value.close()
  const keysOf = (table) => query(file, `SELECT session, position, ordinal FROM ${table} ORDER BY 1, 2, 3`)
  expect(keysOf('items').length).toBeGreaterThan(50)
  expect(keysOf('search_pending')).toEqual(keysOf('items'))
})

test('its sessions belong to their projects, although every folder is gone', async () => {
  const { read } = await migrate(copyOfRelease())
  const sessions = await read('sessions')
  const whereIs = (title) => {
    const { project, branch } = sessions.find((session) => session.title === title)
    return [project.folder, project.name, branch]
  }
  expect(sessions).toHaveLength(11)
  expect(whereIs('Make two files')).toEqual([PROJECT, 'storefront', null])
  expect(whereIs('Round the total once')).toEqual([PROJECT, 'storefront', 'signalbox/rounding-adda8932'])
  expect(whereIs('Verify: Round the total once')).toEqual([PROJECT, 'storefront', null])
  expect(whereIs('Fix the total')).toEqual(['/srv/storefront', 'storefront', null])
  expect(await read('workspaces')).toContainEqual(
    expect.objectContaining({ kind: 'worktree', branch: 'signalbox/rounding-adda8932', base: 'main' }),
  )
})

test('a reader sees the same before the migration as after it, and changes nothing', async () => {
  const file = copyOfRelease()
  async function look() {
    const reader = openReader(file).value
    const sessions = reader.sessions()
    const hits = await Array.fromAsync(reader.search({ text: 'GRÖSSE' }))
    const items = sessions.map(({ id }) => [...reader.items(id)])
    const seen = { sessions, items, batches: reader.batches(), hits: hits.filter(Boolean) }
    reader.close()
    return seen
  }
  const before = await look()
  expect([before.sessions.length, before.batches.length, before.hits.length > 0]).toEqual([11, 1, true])
  expect(readFileSync(file).equals(readFileSync(join(RELEASE, 'signalbox.db')))).toBe(true)
  openDatabase(file, 'write').value.close()
  expect(await look()).toEqual(before)
})

test('a release that knows only the first format refuses the new one, and opens the backup', () => {
  const file = copyOfRelease()
  const original = contentsOf(file)
  openDatabase(file, 'write').value.close()
  expect(openDatabase(file, 'write', [FORMAT_1]).error).toMatch(/written by a newer Signalbox/)
  openDatabase(`${file}.v1.backup`, 'write', [FORMAT_1]).value.close()
  expect(contentsOf(`${file}.v1.backup`)).toBe(original)
})

const spec = { id: 'one', file: '', title: 'One', body: '', requiredCapabilities: [], dependsOn: [] }
const workstream = {
  ...{ spec, agent: 'demo', phase: 'merging', branch: 'mine', worktree: '/w/one', checkout: 'none', copied: ['.env'] },
  ...{ halt: { kind: 'waiting', problem: 'A conflict.' }, unticked: ['a'], hooked: ['c0ffee'], feedback: 'A \0 in it' },
  ...{ session: 's', sideSessions: [], told: true, repairs: 1, retired: true },
}
const batch = {
  ...{ id: 'b', repository: '/f', root: 'c0ffee', base: 'main', folder: '/w', createdAt: 1 },
  options: { agent: 'demo', mode: 'ask', atOnce: 1, review: true },
}

test('a workstream whose agent changed nothing is still told from one that failed', async () => {
  const problem = 'The agent changed nothing. Read its session to see why, then tell it more or retry.'
  const unchanged = { ...workstream, halt: { kind: 'failed', problem } }
  const file = writeOldDatabase({
    sessions: [{ id: 's', folder: '/w/one' }],
    state: { 'cleaned-job:s': { ...batch, workstreams: [unchanged] } },
  })
  const { read } = await migrate(file)
  expect((await read('cleanedBatchOf', 's')).workstreams[0].halt).toEqual({ kind: 'unchanged', problem })
})

test('the records that the release’s own file lacks are moved too', async () => {
  const answered = { state: 'answered', session: 's', digest: 'd' }
  const plan = {
    specsFolder: '/f/a:b',
    running: false,
    proposal: { ...answered, answer: { workstreams: [{ id: 'one', dependsOn: [], reason: 'First' }], advice: [] } },
    reviews: [{ ...answered, id: 'one', answer: { ready: false, summary: 'Vague', openQuestions: ['Why?'] } }],
  }
  const bookmark = { file: '/h.jsonl', length: 3, format: 'claude-history' }
  const forks = {
    points: { c1: { nativeId: 'n', at: 'm1', alone: true } },
    ends: { n: 'm2' },
    chosen: { nativeId: 'n', at: 'm1' },
    jumps: [{ to: '1.0', at: '5.0' }],
  }
  const moves = { firstFolder: '/f', folders: { c2: '/w/one', undo: '/w/one' } }
  const file = writeOldDatabase({
    sessions: [{ id: 's', folder: '/w/one/web' }],
    state: {
      trust: ['/f', '/elsewhere'],
      dismissed: { s: 2, deleted: 1 },
      handoffs: [['s', bookmark]],
      'cleaned-job:s': { ...batch, workstreams: [workstream] },
      'plan:/f/a:b': plan,
      'plan-order:/f/a:b': ['two', 'one'],
      'checkpoints:s': { turns: ['c1', 'c2'], untold: ['Reverted.'], skipped: true, warned: 'Large.', moves },
      'checkpoints:deleted': '',
      'forks:s': forks,
      'checkpoint-refs-moved': 'true',
    },
  })
  const queue = [{ id: 'p', text: 'Next', held: true }]
  const db = new DatabaseSync(file)
  db.prepare("INSERT INTO unsent VALUES ('s', 'queue', ?)").run(JSON.stringify(queue))
  db.close()
  const { store, read } = await migrate(file)

  expect(await read('sessions')).toMatchObject([
    { queue, workspace: '/w/one', project: { folder: '/f' }, branch: 'mine' },
  ])
  expect(await read('projects')).toMatchObject([
    { folder: '/f', trusted: true },
    { folder: '/elsewhere', trusted: true },
  ])
  expect(await read('dismissedFailures')).toEqual({ s: 2 })
  expect([...(await read('bookmarks'))]).toEqual([['s', bookmark]])
  expect([await read('batches'), await read('cleanedBatchOf', 's')]).toEqual([
    [],
    { ...batch, workstreams: [workstream] },
  ])
  expect([await read('planAnswers', '/f/a:b'), await read('planOrder', '/f/a:b')]).toEqual([plan, ['two', 'one']])
  expect(await read('ledger', 's')).toEqual({
    ...{ firstFolder: '/f', untold: ['Reverted.'], skipped: true, warned: 'Large.' },
    checkpoints: [
      { id: 'c1', isTurn: true },
      { id: 'c2', isTurn: true, folder: '/w/one' },
      { id: 'undo', isTurn: false, folder: '/w/one' },
    ],
  })
  expect(await read('forkHistory', 's')).toEqual({
    ...forks,
    points: new Map(Object.entries(forks.points)),
    ends: new Map(Object.entries(forks.ends)),
  })
  expect([query(file, 'SELECT * FROM upgrade_tasks'), store.warning()]).toEqual([[], undefined])

  await store.write({ op: 'delete', session: 's' })
  expect(query(file, 'SELECT id FROM batches UNION ALL SELECT id FROM workstreams')).toEqual([])
})

test('sessions and rules in a worktree of the user’s own go to its repository’s project', async () => {
  const home = scratchFolder()
  const [app, copy] = [join(home, 'app'), join(home, 'copy')]
  mkdirSync(app)
  const repository = initRepository(app, home)
  repository.commit({ 'web/a': '1' })
  repository.git('worktree', 'add', '--quiet', '-b', 'topic', copy)
  const rule = { id: 'r', folder: join(copy, 'web'), grant: { kind: 'web', site: null }, createdAt: 1 }
  const { read } = await migrate(
    writeOldDatabase({ sessions: [{ id: 's', folder: rule.folder }], state: { rules: [rule] } }),
  )
  expect(await read('sessions')).toMatchObject([
    { workspace: copy, project: { folder: app, name: 'app' }, branch: 'topic' },
  ])
  expect(await read('rules')).toEqual([{ ...rule, folder: join(app, 'web') }])
})

test('records that cannot be read stop no start, are kept, cost only themselves, and are reported once', async () => {
  const rule = { id: 'r', folder: '/f', grant: { kind: 'edit' }, createdAt: 1 }
  const noPrefix = { ...rule, id: 'q', grant: { kind: 'command' } }
  const odd = {
    'checkpoints:s': '{"turns":3}',
    'commands:demo:/f': '["compact"]',
    'job:a': 'null',
    'job:b': JSON.stringify({ ...batch, workstreams: ['one', 'two'] }),
    'job:b:one': JSON.stringify(workstream),
    'job:b:two': '7',
    models: '{"cut',
    unknown: 'x',
  }
  const sound = { 'job:c': { ...batch, id: 'c', workstreams: ['one'] }, 'job:c:one': workstream }
  const file = writeOldDatabase({
    state: { ...odd, ...sound, rules: [null, rule, noPrefix], jobs: ['a', 'b', 'gone', 'c'] },
  })
  const host = await startOwner({}, { opening: openStoreAt(file).then(ok) })
  expect(host.rules.list()).toEqual([rule])
  expect(host.workstreams.list()).toMatchObject([{ id: 'c' }])
  expect(host.store.warning()).toMatch(/could not read its records .*“models”.*unreadable_records/)

  const kept = query(file, 'SELECT key, value FROM unreadable_records ORDER BY key, rowid')
  const expected = [...Object.entries(odd), ['rules', 'null'], ['rules', JSON.stringify(noPrefix)]]
  expect(kept.map(({ key, value }) => [key, value])).toEqual(expected.sort(([a], [b]) => a.localeCompare(b)))
  await host.close()
  expect((await migrate(file)).store.warning()).toBeUndefined()
})

/** Migrates in a process that is killed as it is about to make its Nth call to SQLite. Gives how many calls it made. */
async function migrateAndKill(file, nth) {
  const script = join(import.meta.dirname, 'killed-migration.ts')
  const child = spawn(process.execPath, [script, file, String(nth)], { stdio: ['ignore', 'pipe', 'ignore'] })
  const [printed, [, signal]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')])
  return { signal, calls: JSON.parse(printed.join('') || '[]') }
}

test('a kill at any point of the migration loses nothing', async () => {
  const whole = copyOfRelease()
  const original = contentsOf(whole)
  const { calls } = await migrateAndKill(whole, 0)
  const migrated = contentsOf(whole)
  const callTo = (start) => calls.findLastIndex((sql) => sql.includes(start)) + 1
  const landmarks = ['VACUUM INTO', 'foreign_keys = OFF', 'INTO workstreams', 'INTO rules', 'user_version =', 'COMMIT']
  const points = [...landmarks.map(callTo), callTo('foreign_keys = ON')]
  expect(points).not.toContain(0)

  const found = []
  for (const nth of points) {
    const file = copyOfRelease()
    expect((await migrateAndKill(file, nth)).signal).toBe('SIGKILL')
    found.push([original, migrated].indexOf(contentsOf(file)))
    openDatabase(file, 'write').value.close()
    expect(contentsOf(file)).toBe(migrated)
    expect(contentsOf(`${file}.v1.backup`)).toBe(original)
    expect(readdirSync(dirname(file)).filter((name) => name.endsWith('.partial'))).toEqual([])
  }
  expect(found).toEqual([0, 0, 0, 0, 0, 0, 1])
})

test('a store of format 2 keeps its rules in order, and its projects, for a reader and for the host', () => {
  const file = join(scratchFolder(), 'signalbox.db')
  const old = openDatabase(file, 'write', SCHEMA_STEPS.slice(0, 2)).value
  old.exec(`INSERT INTO projects (folder, name, trusted) VALUES ('/f', 'f', 1);
            INSERT INTO workspaces VALUES ('/f', '/f', 'checkout', NULL, NULL);
            INSERT INTO sessions (id, agent, folder, title, mode, created_at, updated_at, archived, usage, workspace, pinned, unread)
              VALUES ('s', 'demo', '/f', 'A task', 'ask', 1, 1, 0, '{}', '/f', 0, 0);
            INSERT INTO rules VALUES ('z', '/f', '/f', 'command', '["make"]', 1, NULL, NULL, 1),
                                     ('a', '/f', '/f', 'web', NULL, 0, 'example.com', NULL, 2)`)
  old.close()
  const reader = openReader(file).value
  expect(reader.sessions()).toMatchObject([{ title: 'A task', project: { name: 'f' } }])
  reader.close()

  const engine = createEngine(openDatabase(file, 'write').value)
  expect(engine.rules().map(({ grant }) => grant)).toEqual([
    { kind: 'command', prefix: ['make'], wide: true },
    { kind: 'web', site: 'example.com' },
  ])
  expect(engine.projects()).toMatchObject([{ trusted: true, sandbox: null, mayRunUnconfined: false }])
  engine.close()
})
