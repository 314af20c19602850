import { hash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { geminiHistoryFormat } from '#adapters/gemini/history.ts'
import { opencodeHistoryFormat } from '#adapters/opencode/history.ts'
import { fixture, setUp } from '../../support/importing.ts'
import { PIXEL_URL } from '../../support/pixel.ts'

const recordsOf = (name) =>
  fixture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const viewOf = (box, id) => box.sessions.get(id).value.view()

describe('Gemini', () => {
  const [header] = recordsOf('gemini')
  const [{ sessionId: subagent }] = recordsOf('gemini-subagent')
  const CHAT = '.gemini/tmp/demo/chats/session-2026-12-31T16-42-e0c0659c.jsonl'
  const OUTLINE = [
    'user: [[g]] Fix the list',
    'thinking: **Plan**\n\nLook first.',
    'assistant: I will look.',
    'TerminalAction failed: hello',
    'FileEditorAction done: one\ntwo',
    expect.stringMatching(/^PatchAction done/),
    expect.stringMatching(/^PatchAction done/),
    'FileEditorAction failed: File not found: /tmp/demo-repo/none.txt',
    expect.stringMatching(/^TaskAction done: Subagent 'generalist' failed/),
    '  OtherAction failed: params/result must be object',
    'assistant: All done.',
    'turn completed',
    'user: [[more]] And again',
    'assistant: Again.',
    'turn completed',
  ]
  const said = (id, type, content, more = {}) => ({ id, type, content, timestamp: header.startTime, ...more })

  async function withProject() {
    const box = await setUp()
    box.add('.gemini/tmp/demo/.project_root', '\ufeff/tmp/demo-repo\r\n')
    box.add(`.gemini/tmp/demo/chats/${header.sessionId}/${subagent}.jsonl`, fixture('gemini-subagent'))
    return box
  }

  test('its own folder gives each message once, with its steps, its subagent and its tokens', async () => {
    const box = await withProject()
    box.add(CHAT, fixture('gemini'))
    const { sessions, findings } = await box.run()
    expect({ sessions, findings }).toMatchObject({ sessions: [{ agent: 'gemini_local' }], findings: [] })
    const [{ id }] = sessions
    expect(box.outline(id)).toEqual(OUTLINE)
    expect(box.items(id).find(({ action }) => action?.kind === 'PatchAction').action.changes).toMatchObject([
      { path: '/tmp/demo-repo/a.txt', old_text: 'one\ntwo\n', new_text: 'one\nthree\n' },
    ])
    expect(viewOf(box, id)).toMatchObject({
      title: '[[g]] Fix the list',
      folder: '/tmp/demo-repo',
      nativeId: header.sessionId,
      usage: { inputTokens: 900, outputTokens: 180 },
    })
  })

  test('imported at every length, it reads as if it had been imported once', async () => {
    const box = await withProject()
    for (const line of fixture('gemini').split(/(?<=\n)/)) await box.run(box.add(CHAT, line))
    const [{ id }, ...others] = box.sessions.list()
    expect(others).toEqual([])
    expect(box.outline(id)).toEqual(OUTLINE)
    expect(viewOf(box, id).usage).toMatchObject({ inputTokens: 900 })
  })

  test('an older file finds its project by the hash, and its newer copy adds only what is new', async () => {
    const box = await setUp()
    const chats = `.gemini/tmp/${hash('sha256', '/tmp/older')}/chats`
    const [, data] = PIXEL_URL.split(',')
    const image = { inlineData: { mimeType: 'image/png', data } }
    const messages = [
      said('1', 'user', [{ text: 'See @a.txt: all of it' }, image], { displayContent: 'See @a.txt' }),
      said('2', 'gemini', 'Seen.', { tokens: { input: 50, cached: 20, output: 5, thoughts: 2 } }),
    ]
    box.add('.gemini/projects.json', JSON.stringify({ projects: { '/tmp/other': 'other', '/tmp/older': 'older' } }))
    box.add(`${chats}/session-2025-09-01T10-00-e0c0659c.json`, JSON.stringify({ ...header, messages }, null, 2))
    const [{ id, folder }] = (await box.run()).sessions
    expect(folder).toBe('/tmp/older')

    const summary = said('5', 'user', '<state_snapshot>All so far</state_snapshot>')
    box.add(`${chats}/session-2025-09-01T10-00-e0c0659c.jsonl`, [
      header,
      ...messages,
      said('3', 'user', 'Wrong'),
      { $rewindTo: '3' },
      said('4', 'error', 'No quota.'),
      { $set: { summary: 'A picture', messages: [summary, said('2', 'gemini', 'Masked.')] } },
    ])
    expect((await box.run()).findings).toEqual([])
    expect(box.outline(id)).toEqual([
      'user: See @a.txt [image]',
      'assistant: Seen.',
      'turn completed',
      'user: Wrong',
      expect.stringContaining('rewound'),
      expect.stringContaining('No quota.'),
      expect.stringContaining('compacted'),
      'turn interrupted',
    ])
    const usage = { inputTokens: 30, cachedTokens: 20, outputTokens: 7 }
    expect(viewOf(box, id)).toMatchObject({ title: 'A picture', usage })
  })
})

describe('opencode', () => {
  const rows = recordsOf('opencode-rows')
  const OUTLINE = [
    'user: "[[o]] Fix the list"',
    'thinking: Look first.',
    'assistant: I will look.',
    'TerminalAction failed: hello',
    expect.stringMatching(/^FileEditorAction done:\s+1\s+one/),
    'PatchAction done',
    'PatchAction done',
    'FileEditorAction failed: File not found: /tmp/demo-repo/none.txt',
    expect.stringMatching(/^TaskTrackerAction done/),
    expect.stringMatching(/^TaskAction done.*Three files/s),
    expect.stringMatching(/^ {2}GlobAction done/),
    '  assistant: Three files.',
    'assistant: All done.',
    'turn completed',
  ]

  function database(box, content = rows) {
    mkdirSync(join(box.home, '.local/share/opencode'), { recursive: true })
    const file = join(box.home, '.local/share/opencode/opencode.db')
    using db = new DatabaseSync(file)
    db.exec(`
      CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, time_created, time_archived);
      CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
      CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, time_updated, data);
      CREATE TABLE IF NOT EXISTS account AS SELECT 'secret-token' AS access_token; BEGIN`)
    for (const { table, ...row } of content) {
      const values = Object.values(row).map((value) =>
        value && typeof value === 'object' ? JSON.stringify(value) : value,
      )
      db.prepare(`REPLACE INTO ${table} (${Object.keys(row)}) VALUES (${values.map(() => '?')})`).run(...values)
    }
    db.exec('COMMIT')
    return file
  }

  test('its database gives a session with its subagent and its cost, and is left as it was', async () => {
    const box = await setUp()
    const file = database(box)
    const before = readFileSync(file)
    const { sessions, findings } = await box.run()
    expect({ sessions, findings }).toMatchObject({ sessions: [{ agent: 'opencode_local' }], findings: [] })
    expect(box.outline(sessions[0].id)).toEqual(OUTLINE)
    expect(viewOf(box, sessions[0].id)).toMatchObject({
      title: '"[[o]] Fix the list"',
      folder: '/tmp/demo-repo',
      nativeId: rows[0].id,
      usage: { inputTokens: 1000, outputTokens: 200, costUsd: expect.closeTo(0.006, 6) },
    })
    expect((await box.run()).sessions).toMatchObject([{ status: 'unchanged' }])
    expect(readFileSync(file).equals(before)).toBe(true)
  })

  test('a conversation is read again only once its own rows or its subagent’s have changed', async () => {
    const box = await setUp()
    database(box)
    const [{ id }] = (await box.run()).sessions
    const answer = rows.find(({ data }) => data?.text === 'Three files.')
    const damaged = { ...answer, data: 'x'.repeat(JSON.stringify(answer.data).length) }

    // opencode notes the time of each write, so a row that keeps its time and its size is taken to be the same.
    database(box, [damaged, { ...rows[0], id: 'other' }])
    expect(await box.run()).toMatchObject({ sessions: [{ id, status: 'unchanged' }], findings: [] })
    database(box, [{ ...damaged, time_updated: 1 }])
    expect((await box.run()).findings).toMatchObject([{ message: expect.stringContaining('is damaged') }])

    database(box, [{ ...answer, data: { ...answer.data, text: 'Three files, or four.' } }])
    expect((await box.run()).sessions).toMatchObject([{ id, status: 'updated' }])
    expect(box.outline(id).join()).toContain('or four.')

    database(box, [{ ...rows[0], title: 'Renamed' }])
    await box.run()
    expect(viewOf(box, id).title).toBe('Renamed')
  })

  test('the folder of older releases reads the same, and is the same conversation', async () => {
    const box = await setUp()
    for (const { table, id, data, ...row } of rows) {
      const session = { ...row, parentID: row.parent_id ?? undefined, time: { created: row.time_created } }
      const folder = row.message_id ?? row.session_id ?? 'global'
      box.add(
        `.local/share/opencode/storage/${table}/${folder}/${id}.json`,
        JSON.stringify({ id, ...(data ?? session) }, null, 2),
      )
    }
    const [{ id }] = (await box.run()).sessions
    expect(box.outline(id)).toEqual(OUTLINE)
    expect((await box.run(database(box))).sessions).toMatchObject([{ id, status: 'unchanged' }])
    const path = box.add('.local/share/opencode/storage/session/global/torn.json', '{"id":')
    expect((await box.run()).findings).toMatchObject([{ path, message: expect.stringContaining('cut short') }])
  })

  test('a later import finishes what was under way; a failure keeps its message alone, and a fork costs nothing again', async () => {
    const box = await setUp()
    const session = (id, time_created) => ({ table: 'session', id, directory: '/tmp/p', title: 'Named', time_created })
    const message = (id, session_id, created, data) => ({
      table: 'message',
      id,
      session_id,
      time_created: created,
      data: { time: { created }, ...data },
    })
    const part = (id, message_id, data) => ({ table: 'part', id, message_id, data })
    const turn = (name, text, status, more = {}) => [
      message(`${name}1`, name, 1000, { role: 'user' }),
      part(`${name}a`, `${name}1`, { type: 'text', text: 'Go' }),
      message(`${name}2`, name, 2000, { role: 'assistant', ...more }),
      part(`${name}b`, `${name}2`, { type: 'text', text }),
      part(`${name}c`, `${name}2`, { type: 'tool', tool: 'bash', state: { status, input: { command: 'ls' } } }),
      part(`${name}d`, `${name}2`, { type: 'step-finish', tokens: { input: 7 }, cost: 1 }),
    ]
    const [{ id }] = (await box.run(database(box, [session('s', 500), ...turn('s', 'Ha', 'running')]))).sessions
    const error = { name: 'APIError', data: { message: 'Overloaded', responseHeaders: { cookie: 'secret-token' } } }
    const broken = part('se', 's2', 'torn')
    const later = [
      ...turn('s', 'Half', 'completed', { error }),
      broken,
      session('f', 9000),
      ...turn('f', 'Half', 'completed'),
    ]
    const { sessions, findings } = await box.run(database(box, later))
    expect(findings).toMatchObject([{ message: 'The row se is damaged or too large, and was left out.' }])
    expect(box.outline(id)).toEqual([
      'user: Go',
      'assistant: Half',
      'TerminalAction done',
      expect.stringMatching(/^turn failed/),
    ])
    expect(sessions.map((each) => viewOf(box, each.id))).toMatchObject([
      { title: 'Named', usage: { costUsd: 1 } },
      { usage: { costUsd: 0 } },
    ])
    const blocks = Array.from({ length: 20 }, (_, from) => box.store.read('outputBlock', id, from, 100))
    const log = JSON.stringify(await Promise.all(blocks))
    expect(log).toContain('Overloaded')
    expect(log).not.toContain('secret-token')
  })

  test('a file that is no such database is named, with the reason', async () => {
    const box = await setUp()
    writeFileSync(join(box.home, 'notes.db'), 'Some notes, and no database at all.')
    const { findings } = await box.run(join(box.home, 'notes.db'))
    expect(findings).toMatchObject([{ message: expect.stringContaining('not a database') }])
  })
})

test('a record with any one value changed never makes a parser throw', () => {
  const messages = new Map(recordsOf('opencode-rows').map(({ id, data }) => [id, { id, ...data }]))
  const cases = [
    ...recordsOf('gemini')
      .flatMap((record) => [record, ...(record.toolCalls ?? []).map((toolCall) => ({ toolCall }))])
      .map((record) => [geminiHistoryFormat, record]),
    ...recordsOf('opencode-rows')
      .filter(({ table }) => table === 'part')
      .map(({ id, message_id }) => [
        opencodeHistoryFormat,
        { message: messages.get(message_id), parts: [messages.get(id)] },
      ]),
  ]
  const changed = fc.property(
    fc.constantFrom(...cases),
    fc.nat(40),
    fc.jsonValue(),
    ([format, record], place, value) => {
      let at = 0
      const line = JSON.stringify(record, (_, kept) => (at++ === place ? value : kept))
      expect(format.createParser().parse(line, 'stdout', '2026-01-01T00:00:00.000Z')).toBeInstanceOf(Array)
    },
  )
  fc.assert(changed, { seed: 1, numRuns: 1000 })
})
