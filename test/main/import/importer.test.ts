import { appendFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { createImporter } from '#main/host/history/import/importer.ts'
import { openReader } from '#main/host/store/reader.ts'
import { command, fixture, jsonLines, longConversation, reply, user } from '../../adapters/openhands/events.ts'
import { startOwner } from '../../support/services.ts'

const ID = '0a1b2c3d-0000-4000-8000-123456789abc'
const events = fixture('current')

async function setUp() {
  const owner = await startOwner({})
  const importer = createImporter(owner)

  function write(name, content) {
    const file = join(owner.folder, name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  function read(what) {
    const reader = openReader(owner.paths.database).value
    try {
      return what(reader)
    } finally {
      reader.close()
    }
  }

  return {
    ...owner,
    importer,
    write,
    run: (...paths) => importer.run(paths, new AbortController().signal),
    stored: () => read((reader) => reader.sessions()),
    items: (id) => read((reader) => [...reader.items(id)]),
    logged: (id) =>
      read((reader) =>
        [...reader.lines(id)]
          .flat()
          .filter(({ stream }) => stream === 'stdout')
          .map(({ text }) => JSON.parse(text)),
      ),

    conversation(name, all, { state, first = 0, encode = JSON.stringify } = {}) {
      for (const [index, each] of all.entries()) {
        write(`${name}/events/event-${String(first + index).padStart(5, '0')}-${each.id}.json`, encode(each))
      }
      if (state) write(`${name}/base_state.json`, JSON.stringify(state))
      return join(owner.folder, name)
    },
  }
}

test('a conversation becomes a session with its own id, title, folder, times and usage', async () => {
  const box = await setUp()
  const metrics = {
    accumulated_cost: 0.25,
    accumulated_token_usage: { prompt_tokens: 100, completion_tokens: 7, cache_read_tokens: 60 },
  }
  const state = {
    id: ID,
    workspace: { working_dir: 'C:\\work' },
    stats: { usage_to_metrics: { agent: metrics, condenser: metrics } },
  }
  const folder = box.conversation('one', events, { state })
  const snapshot = () =>
    readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs])
  const before = snapshot()

  const report = await box.run(folder)
  expect(report).toMatchObject({
    sessions: [{ status: 'created', added: 14, known: 0, note: undefined }],
    findings: [],
    interrupted: false,
  })
  expect(box.stored()).toMatchObject([
    {
      agent: 'openhands_local',
      nativeId: ID,
      title: 'Fix the café cart’s total',
      folder: 'C:\\work',
      createdAt: new Date(2026, 2, 4, 10, 0, 2, 120).getTime(),
      updatedAt: new Date(2026, 2, 4, 10, 0, 28, 120).getTime(),
      usage: { inputTokens: 80, cachedTokens: 120, outputTokens: 14, costUsd: 0.5 },
    },
  ])
  expect(box.logged(report.sessions[0].id)).toEqual(events)
  expect(box.items(report.sessions[0].id).at(-1)).toMatchObject({
    kind: 'turn',
    outcome: 'completed',
    durationMs: 22_000,
  })
  expect(snapshot()).toEqual(before)
})

test('the folder comes from a command when the workspace is relative, and else the report says what stands in', async () => {
  const box = await setUp()
  const relative = box.conversation('one', events, { state: { workspace: { working_dir: 'workspace/project' } } })
  expect((await box.run(relative, box.write('chat.jsonl', jsonLines([user('Hi')])))).sessions).toMatchObject([
    { folder: '/srv/storefront', note: undefined },
    { folder: box.folder, note: `Its records name no folder, so its folder is ${box.folder}.` },
  ])
})

test('a time that the log cannot hold is replaced by its neighbour’s, and reported once', async () => {
  const box = await setUp()
  const stamps = [
    '2026-03-04T10:00:00Z',
    '0001-01-01T00:00:00',
    '+275760-09-13T00:00:00',
    'step 1',
    '2026-13-45T00:00',
    undefined,
  ]
  const { sessions, findings } = await box.run(
    box.write('a.jsonl', jsonLines(stamps.map((timestamp) => user('Hi', { timestamp })))),
  )
  expect(box.items(sessions[0].id).map(({ ts }) => ts)).toEqual(stamps.map(() => Date.UTC(2026, 2, 4, 10)))
  expect(findings).toMatchObject([{ line: 2, message: expect.stringContaining('This time is not in the form') }])
})

describe('importing again', () => {
  test('finds the same session by every way in, and at the same moment', async () => {
    const box = await setUp()
    const folder = box.conversation(`all/${ID.replaceAll('-', '')}`, events)
    const eachFile = readdirSync(join(folder, 'events')).map((name) => join(folder, 'events', name))
    const ways = [
      [box.write('copy.jsonl', jsonLines(events))],
      [folder],
      [join(folder, 'events')],
      [dirname(folder)],
      eachFile,
    ]
    const reports = await Promise.all(ways.map((paths) => box.run(...paths)))
    expect(reports.map(({ sessions }) => sessions.map(({ status }) => status).join())).toEqual([
      'created',
      ...Array(4).fill('unchanged'),
    ])
    expect(box.stored()).toHaveLength(1)
  })

  test('finds a conversation’s session without going through all the others', async () => {
    const box = await setUp()
    const list = vi.spyOn(box.sessions, 'list')
    const [{ id }] = (await box.run(box.write('first.jsonl', jsonLines(events)))).sessions
    expect((await box.run(box.write('second.jsonl', jsonLines(events)))).sessions).toMatchObject([{ id }])
    expect(list).not.toHaveBeenCalled()
  })

  test('adds only what is new, and keeps the user’s title', async () => {
    const box = await setUp()
    const file = box.write('a.jsonl', jsonLines(events))
    const [{ id }] = (await box.run(file)).sessions
    box.sessions.get(id).value.update({ title: 'Mine' })
    const more = [user('And?'), ...command('ls'), reply('Nothing.')]
    appendFileSync(file, jsonLines([events[3], ...more]))
    expect((await box.run(file)).sessions).toMatchObject([
      { id, title: 'Mine', status: 'updated', added: 4, known: 15 },
    ])
    expect(box.logged(id)).toEqual([...events, ...more])
  })

  test('keeps events that only look alike', async () => {
    const box = await setUp()
    const delta = { kind: 'StreamingDeltaEvent', content: 'ha' }
    const file = box.write(
      'a.jsonl',
      jsonLines([user('a', { id: '1' }), user('b', { id: '1', timestamp: '2026-03-05T00:00' }), delta, delta]),
    )
    expect((await box.run(file)).sessions).toMatchObject([{ added: 4 }])
    expect((await box.run(file)).sessions).toMatchObject([{ added: 0 }])
  })

  test('keeps a fork apart, and brings back a deleted session', async () => {
    const box = await setUp()
    for (const id of ['one', 'two']) box.conversation(id, events, { state: { id } })
    const { sessions } = await box.run(box.folder)
    await box.sessions.remove(sessions[1].id)
    expect((await box.run(box.folder)).sessions).toMatchObject([
      { status: 'unchanged' },
      { status: 'created', added: 14 },
    ])
  })
})

describe('a long import', () => {
  const long = longConversation(1500)

  test('holds one batch at a time, and carries on after a stop with nothing lost or doubled', async () => {
    const box = await setUp()
    const file = box.write('long.jsonl', jsonLines(long))
    const stop = new AbortController()
    box.store.onTranscriptUpdate(() => stop.abort())
    const stopped = await box.importer.run([file], stop.signal)
    const [{ id, added }] = stopped.sessions
    expect(stopped.interrupted).toBe(true)
    expect(added).toBeLessThan(long.length / 4)

    expect((await box.run(file)).sessions).toMatchObject([{ id, added: long.length - added, known: added }])
    expect(box.logged(id)).toEqual(long)
    expect(box.items(id).map((item) => item.outcome ?? item.state ?? item.kind)).toEqual(
      Array(1500).fill(['user', 'done', 'assistant', 'completed']).flat(),
    )
  })

  test('keeps its run whole when a rewind leaves a notice meanwhile', async () => {
    const box = await setUp()
    const notice = { type: 'notice', level: 'info', text: 'Rewound.' }
    box.store.onTranscriptUpdate(
      vi.fn().mockImplementationOnce(({ session }) => box.sessions.get(session).value.note(notice)),
    )
    const [{ id }] = (await box.run(box.write('long.jsonl', jsonLines(long)))).sessions
    await box.store.settled()
    const [imported, noted] = (await box.store.read('outline', id)).value
    expect(noted.first).toBe(imported.end)
    expect(box.items(id).slice(4 * 1500)).toMatchObject([{ text: 'Rewound.' }])
  })

  test('ends when its session is deleted, and leaves the store working', async () => {
    const box = await setUp()
    const remove = vi.fn().mockImplementationOnce(({ session }) => box.sessions.remove(session))
    box.store.onTranscriptUpdate(remove)
    const report = await box.run(box.write('long.jsonl', jsonLines(long)))
    expect(report).toMatchObject({
      sessions: [],
      findings: [{ message: 'Its session was deleted during the import.' }],
    })
    await box.store.settled()
    expect(box.stored()).toEqual([])
  })
})

describe('files as people save them', () => {
  const text = jsonLines(events)
  const utf16 = (content) => Buffer.from(content, 'utf16le')

  test.each([
    ['a BOM, CRLF and blank lines', `\ufeff\r\n${text.replaceAll('\n', '\r\n \r\n')}`],
    ['carriage returns alone', text.replaceAll('\n', '\r')],
    ['UTF-16', utf16(`\ufeff${text}`)],
    ['big-endian UTF-16', utf16(`\ufeff${text}`).swap16()],
    ['an array', JSON.stringify(events, null, 2)],
    ['event files run together', text.replaceAll('\n', '')],
  ])('%s', async (_, content) => {
    const box = await setUp()
    const { sessions, findings } = await box.run(box.write('Events.TXT', content))
    expect(findings).toEqual([])
    expect(box.logged(sessions[0].id)).toEqual(events)
  })

  test('a bad byte spoils its own character only', async () => {
    const box = await setUp()
    const [before, ...after] = text.split('’')
    const bytes = Buffer.concat([Buffer.from(`${before}é`), Buffer.of(0x92), Buffer.from(after.join('’'))])
    const { sessions } = await box.run(box.write('events.jsonl', bytes))
    expect(box.logged(sessions[0].id)).toEqual(JSON.parse(JSON.stringify(events).replace('’', 'é\uFFFD')))
  })

  test('pretty-printed event files whose indexes pass 99999', async () => {
    const box = await setUp()
    const encode = (each) => utf16(`\ufeff${JSON.stringify(each, null, 2).replaceAll('\n', '\r\n')}`)
    const { sessions } = await box.run(box.conversation('one', events, { first: 99_995, encode }))
    expect(box.logged(sessions[0].id)).toEqual(events)
  })
})

describe('what cannot be imported', () => {
  test('a bad line costs that line alone', async () => {
    const box = await setUp()
    const lines = [
      '{"id":"to',
      jsonLines(events.slice(0, 2)),
      'Traceback:',
      '{"kind":"Pod"}',
      '{"a":nope}',
      jsonLines(events.slice(2)),
    ]
    const path = box.write('a.jsonl', lines.join('\n'))
    const { sessions, findings } = await box.run(path)
    expect(findings).toEqual([
      { path, line: 1, message: expect.stringContaining('cut short') },
      { path, line: 5, message: expect.stringContaining('not a JSON object') },
      { path, line: 6, message: expect.stringContaining('not an OpenHands event') },
      { path, line: 7, message: expect.stringContaining('not valid JSON') },
    ])
    expect(box.logged(sessions[0].id)).toEqual(events)
  })

  test('an empty event file is named', async () => {
    const box = await setUp()
    const path = box.write('one/events/event-00020-x.json', '')
    expect(await box.run(box.conversation('one', events))).toMatchObject({
      sessions: [{ added: 14 }],
      findings: [{ path, message: 'This file is empty.' }],
    })
  })

  test('a line past the limit is refused, and a flood of findings is counted', async () => {
    const box = await setUp()
    const path = box.write(
      'a.jsonl',
      jsonLines([user('a'), user('x'.repeat(MAX_LINE_BYTES)), reply('b')]) + 'junk\n'.repeat(1200),
    )
    const report = await box.run(path)
    expect(report).toMatchObject({ sessions: [{ added: 2 }], moreFindings: 201 })
    expect(report.findings[0]).toEqual({
      path,
      line: 2,
      message: 'This record is larger than 64 MB, and was left out.',
    })
  })

  test('a path that holds no events gets a sentence, and no session', async () => {
    const box = await setUp()
    for (const [path, message] of [
      [join(box.folder, 'nothing'), /no such file or folder/],
      [box.write('empty.jsonl', '\n'), /is empty/],
      [dirname(box.write('docs/a.md', '')), /no history of/],
      [box.write('package.json', '{"name":"a"}'), /no history of/],
      [box.write('a.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff])), /no history of/],
      [box.write('agent-a1.jsonl', '{"type":"user","sessionId":"1","isSidechain":true}\n'), /a subagent’s file/],
      [box.write('rollout.jsonl', '{"type":"session_meta","payload":{}}\n'), /no history of/],
      [box.write('old.jsonl', '{"id":"1"}\n{"record_type":"state"}\n'), /Codex before September 2025/],
      [box.write('trajectory.json', '[{"id":0,"action":"run","args":{}}]'), /OpenHands 0\.x/],
    ]) {
      expect((await box.run(path)).findings.at(-1)).toMatchObject({ path, message: expect.stringMatching(message) })
    }
    expect(box.stored()).toEqual([])
  })
})
