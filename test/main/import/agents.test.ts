import { appendFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { importConversation } from '#main/host/history/import/conversation.ts'
import { survey } from '#main/host/history/import/survey.ts'
import { jsonLines } from '../../adapters/openhands/events.ts'
import { claudeRecords } from '../../support/claude-records.ts'
import { event, item, meta, output } from '../../support/codex-records.ts'
import { IS_FULL } from '../../support/full.ts'
import { fixture, setUp } from '../../support/importing.ts'
import { PIXEL_URL } from '../../support/pixel.ts'

test('with no path, each agent’s own folder is read, and the records name the session’s folder', async () => {
  const box = await setUp((home) => ({ agents: { codex_local: { env: { CODEX_HOME: join(home, 'elsewhere') } } } }))
  box.add('.claude/projects/-not-the-folder/9b989078-bcff-4f02-a97b-0d835229b660.jsonl', fixture('claude'))
  box.add('.claude/projects/-not-the-folder/opened-and-closed.jsonl', [{ type: 'mode', sessionId: 'a' }])
  box.add('.claude/projects/-not-the-folder/empty.jsonl', '')
  box.add('elsewhere/sessions/2026/12/25/rollout-a.jsonl.zst', zstdCompressSync(fixture('codex')))
  box.add('elsewhere/archived_sessions/rollout-b.jsonl', fixture('codex-eventful'))
  const progress = []
  box.importer.onProgress((step) => progress.push(step))

  expect(await box.run()).toMatchObject({ sessions: Array(3).fill({ status: 'created' }), findings: [] })
  const common = { title: '[[edit]] Improve the greeting', folder: '/tmp/demo-repo', archived: false }
  expect(box.sessions.list().toSorted((a, b) => a.agent.localeCompare(b.agent))).toMatchObject([
    {
      ...common,
      agent: 'claude_local',
      nativeId: '9b989078-bcff-4f02-a97b-0d835229b660',
      usage: { inputTokens: 7200, cachedTokens: 1800, outputTokens: 252, costUsd: expect.closeTo(0.0342) },
    },
    {
      ...common,
      agent: 'codex_local',
      nativeId: '01a2aba0-d035-7b10-8b0d-c9fca1650176',
      usage: { inputTokens: 4500, cachedTokens: 1500, outputTokens: 210 },
    },
    { agent: 'codex_local', archived: true },
  ])
  expect(progress.at(-1)).toMatchObject({ files: 5 })
  expect((await box.run()).sessions).toMatchObject(Array(3).fill({ status: 'unchanged', added: 0 }))
})

test.runIf(IS_FULL)('a history that is imported at every length reads as if it had been imported once', async () => {
  const box = await setUp()
  for (const name of ['claude', 'claude-eventful', 'codex', 'codex-eventful', 'codex-older']) {
    const file = box.add(`${name}.jsonl`, fixture(name))
    const [once] = (await box.run(file)).sessions
    const whole = { items: box.items(once.id), usage: box.sessions.get(once.id).value.view().usage }
    await box.sessions.remove(once.id)

    writeFileSync(file, '')
    for (const line of fixture(name).split(/(?<=\n)/)) {
      appendFileSync(file, line)
      await box.run(file)
    }
    const [{ id }] = (await box.run(file)).sessions
    const withoutIds = (items) => items.map(({ id: _, ...item }) => item)
    expect(withoutIds(box.items(id)), name).toEqual(withoutIds(whole.items))
    expect(box.sessions.get(id).value.view().usage).toMatchObject({ outputTokens: whole.usage.outputTokens })
  }
})

describe('Claude Code', () => {
  test('a subagent that is still at work goes on in its own step at the next import', async () => {
    const box = await setUp()
    const { sessionId, user, call, result, reply, inSubagent } = claudeRecords()
    const [main, child] = [`p/${sessionId}.jsonl`, `p/${sessionId}/subagents/agent-a1.jsonl`]
    const file = box.add(main, [user('Look'), call('task', 'Agent', { prompt: 'Count' })])
    box.add(child.replace('.jsonl', '.meta.json'), '\ufeff{"toolUseId":"task"}')
    box.add(child, inSubagent('a1', [user('Count'), call('ls', 'Bash', { command: 'ls' })]))
    const [{ id }] = (await box.run(dirname(file))).sessions
    expect(box.outline(id)).toEqual([
      'user: Look',
      'TaskAction interrupted',
      '  TerminalAction interrupted',
      'turn interrupted',
    ])

    box.add(child, inSubagent('a1', [result('ls', 'a b')]))
    expect((await box.run(file)).sessions).toMatchObject([{ id, added: 1 }])
    box.add(child, inSubagent('a1', [reply('Two.')]))
    box.add(main, [result('task', 'Two.'), reply('There are two.')])
    await box.run(file)
    const first = [
      'user: Look',
      'TaskAction done: Two.',
      '  TerminalAction done: a b',
      '  assistant: Two.',
      'assistant: There are two.',
    ]
    expect(box.outline(id)).toEqual([...first, 'turn completed'])

    box.add(child, inSubagent('a1', [user('Again'), reply('Still two.')]))
    await box.run(file)
    expect(box.outline(id), 'its step is over').toEqual([
      ...first,
      'TaskAction done',
      '  assistant: Still two.',
      'turn completed',
    ])
  })

  test('an import that is stopped inside a subagent stores nothing that comes after it', async () => {
    const box = await setUp()
    const { sessionId, user, call, result, reply, inSubagent } = claudeRecords()
    const child = `p/${sessionId}/subagents/agent-a1.jsonl`
    const before = [user('x'.repeat(200_000)), call('task', 'Agent', { prompt: 'Count' })]
    const file = box.add(`p/${sessionId}.jsonl`, [...before, result('task', 'Two.'), reply('y'.repeat(40_000))])
    box.add(child.replace('.jsonl', '.meta.json'), '{"toolUseId":"task"}')
    const inside = inSubagent('a1', [user('z'.repeat(30_000)), user('z'.repeat(600_000)), reply('Two.')])
    box.add(child, `${jsonLines(inside.slice(0, 1))}torn\n${jsonLines(inside.slice(1))}`)
    const stop = new AbortController()
    const reading = { ...box, signal: stop.signal, onFinding: () => stop.abort(), onBytes() {} }
    await importConversation((await survey({ path: file, files: [file] }, stop.signal)).value, reading)

    const [{ id }] = (await box.run(file)).sessions
    expect(box.outline(id).slice(1, 3)).toEqual(['TaskAction done: Two.', '  assistant: Two.'])
  })

  test('subagents of earlier releases are found beside the conversation, and inside it', async () => {
    const box = await setUp()
    const { user, call, result, reply, inSubagent } = claudeRecords()
    box.add('p/agent-b2.jsonl', inSubagent('b2', [user('One'), reply('Beside.')]))
    const file = box.add('p/main.jsonl', [
      user('Look'),
      call('one', 'Task', { prompt: 'One' }),
      result('one', 'First', { agentId: 'b2' }),
      call('two', 'Task', { prompt: 'Two' }),
      ...inSubagent(undefined, [user('Two'), reply('Inside.')]),
      result('two', 'Second'),
    ])
    const { sessions, findings } = await box.run(dirname(file))
    expect([sessions.length, findings]).toEqual([1, []])
    expect(box.outline(sessions[0].id).slice(1, -1)).toEqual([
      'TaskAction done: First',
      '  assistant: Beside.',
      'TaskAction done: Second',
      '  assistant: Inside.',
    ])
  })

  test('a torn or unknown line costs itself and is reported, and a line that was being written comes later', async () => {
    const box = await setUp()
    const { user, reply, record } = claudeRecords()
    const [opening, last] = [user('One'), jsonLines([reply('Three')])]
    const odd = [record('hologram'), record('hologram'), record('user'), { no: 'type' }]
    const path = box.add(
      'a.jsonl',
      `${jsonLines([opening])}{"type":"assi\n${jsonLines([...odd, user('Two')])}${last.slice(0, 50)}`,
    )
    const { sessions, findings } = await box.run(path)
    expect(findings.map(({ line, message }) => `${line} ${message}`)).toEqual([
      expect.stringMatching(/^2 .*cut short/),
      expect.stringMatching(/^3 .*“hologram”/),
      expect.stringMatching(/^5 .*“user”/),
      expect.stringMatching(/^6 .*not a Claude Code record/),
      expect.stringMatching(/^8 .*cut short/),
    ])
    box.add('a.jsonl', last.slice(50))
    expect((await box.run(path)).sessions).toMatchObject([{ added: 1 }])
    expect(box.outline(sessions[0].id)).toEqual([
      'user: One',
      'turn interrupted',
      'user: Two',
      'assistant: Three',
      'turn completed',
    ])
  })

  test('the title is the name that it was given, or else the first message that is no command', async () => {
    const box = await setUp()
    const { user, record } = claudeRecords()
    const file = box.add('a.jsonl', [user('<command-name>/model</command-name>'), user('Fix the cart')])
    expect((await box.run(file)).sessions).toMatchObject([{ title: 'Fix the cart' }])
    box.add('a.jsonl', [
      record('custom-title', { customTitle: 'Cart' }),
      record('ai-title', { aiTitle: 'No' }),
      user('Go'),
    ])
    expect((await box.run(file)).sessions).toMatchObject([{ title: 'Cart' }])
    box.add('a.jsonl', [record('custom-title', { customTitle: 'Basket' }), user('On')])
    expect((await box.run(file)).sessions).toMatchObject([{ title: 'Basket' }])
  })

  test('a summary is the title if it is of this conversation, and no wrapper or note of the session is', async () => {
    const box = await setUp()
    const { user, sessionId } = claudeRecords()
    const prompt = user('<system_instruction>You are in a workspace.</system_instruction>\nFix the cart')
    const summary = (text, leafUuid) => ({ type: 'summary', summary: text, leafUuid })
    const notes = ['bridge-session', 'next-years-note'].map((type) => ({ type, sessionId }))
    const file = box.add('a.jsonl', [summary('Another talk', 'elsewhere'), prompt, ...notes])
    expect(await box.run(file)).toMatchObject({ sessions: [{ title: 'Fix the cart' }], findings: [] })
    box.add('a.jsonl', [summary('Cart totals', prompt.uuid)])
    expect((await box.run(file)).sessions).toMatchObject([{ title: 'Cart totals' }])

    const other = claudeRecords('other').user('Hello')
    const summarised = box.add('b.jsonl', [summary('A greeting', other.uuid), other])
    expect((await box.run(summarised)).sessions).toMatchObject([{ title: 'A greeting' }])
  })
})

test('Codex before it kept items: a web search, a local command and a subagent', async () => {
  const box = await setUp()
  box.add('day/rollout-2-child.jsonl', [
    meta({ id: 'child', source: { subagent: { thread_spawn: { parent_thread_id: 'main' } } } }),
    event('user_message', { message: 'Count' }),
    event('agent_message', { message: 'Two.' }),
    event('task_complete'),
  ])
  const file = box.add('day/rollout-1-main.jsonl', [
    meta({ id: 'main', cwd: '/srv' }),
    event('user_message', { message: 'Look' }),
    item('web_search_call', { status: 'completed', action: { type: 'search', query: 'okapi' } }),
    item('web_search_call', { status: 'completed', action: { type: 'open_page', url: 'https://zoo.example' } }),
    item('local_shell_call', { call_id: 'ls', action: { type: 'exec', command: ['bash', '-lc', 'ls'] } }),
    item('function_call_output', { call_id: 'ls', output: 'a b' }),
    item('function_call', { call_id: 'task', name: 'spawn_agent', arguments: '{"message":"Count"}' }),
    item('function_call_output', { call_id: 'task', output: '{"agent_id":"child","nickname":"Volta"}' }),
    event('agent_message', { message: 'There are two.' }),
  ])
  const { sessions, findings } = await box.run(dirname(file))
  expect([sessions.length, findings]).toEqual([1, []])
  expect(box.outline(sessions[0].id).slice(1, -2)).toEqual([
    'WebSearchAction done',
    'WebFetchAction done',
    'TerminalAction done: a b',
    'TaskAction done: Two.',
    '  assistant: Two.',
  ])
  expect(box.items(sessions[0].id).flatMap(({ action }) => action ?? [])).toMatchObject([
    { query: 'okapi' },
    { url: 'https://zoo.example' },
    { command: 'ls' },
    { prompt: 'Count' },
  ])
})

test('Codex before it kept items: messages, commands, a patch, an image and usage', async () => {
  const box = await setUp()
  const { sessions, findings } = await box.run(box.add('rollout.jsonl', fixture('codex-older')))
  expect(findings).toEqual([])
  const [{ id }] = sessions
  expect(box.outline(id)).toEqual([
    'user: Fix the total [image]',
    'thinking: Tests first.',
    'TerminalAction failed: expected 900',
    'PatchAction done',
    'assistant: Fixed.',
    'turn completed',
    'user: Check',
    'TerminalAction done: 3 passed',
    'turn interrupted',
  ])
  const [prompt, , command, patch] = box.items(id)
  expect(prompt.attachments).toEqual([{ kind: 'image', url: PIXEL_URL }])
  expect(command).toMatchObject({ action: { command: 'npm test' }, observation: { exit_code: 1 } })
  expect(patch).toMatchObject({
    lines: { added: 2, removed: 1 },
    action: { changes: [{ path: 'cart.js' }, { change: 'add' }] },
  })
  expect(box.sessions.get(id).value.view().usage).toMatchObject({
    inputTokens: 200,
    cachedTokens: 100,
    outputTokens: 30,
  })
})

describe('a forked Codex subagent', () => {
  const tokens = (input_tokens) => ({ input_tokens, cached_input_tokens: 0, output_tokens: 0 })
  const count = (total, last) =>
    event('token_count', { info: { total_token_usage: tokens(total), last_token_usage: last && tokens(last) } })
  const at = (time) => `019f0000-${time}-7000-8000-000000000000`
  const told = [output('task', 'You are the newly spawned agent. The prior conversation history was forked.')]

  test.each([
    ['the times in its ids', { id: at('0002'), turns: [at('0001'), at('0003')], own: count(130, 30) }],
    ['the words that end the copy', { id: 'child', turns: [], ending: told, own: count(130) }],
    ['the turns that its parent had', { id: 'child', turns: ['one', 'two'], own: count(30) }],
    ['the messages that its parent had', { id: 'child', turns: [], own: count(230, 30) }],
  ])('repeats nothing, going by %s', async (_, { id, turns, ending = [], own }) => {
    const box = await setUp()
    const before = [
      meta({ id: 'main', cwd: '/srv' }),
      event('task_started', { turn_id: turns[0] }),
      event('user_message', { message: 'Look' }),
      event('agent_message', { message: 'Looking.' }),
      event('thread_name_updated', { thread_name: 'Okapis' }),
      count(100, 100),
      item('function_call', { call_id: 'task', name: 'spawn_agent', arguments: '{"message":"Count"}' }),
    ]
    box.add(`day/rollout-2-${id}.jsonl`, [
      meta({ id, forked_from_id: 'main', source: { subagent: { thread_spawn: { parent_thread_id: 'main' } } } }),
      ...before,
      ...ending,
      event('task_started', { turn_id: turns[1] }),
      event('user_message', { message: 'Count' }),
      event('agent_message', { message: 'Two.' }),
      event('thread_name_updated', { thread_name: 'Counting' }),
      own,
      event('task_complete'),
    ])
    const after = [output('task', `{"agent_id":"${id}"}`), event('task_complete')]
    const { sessions } = await box.run(dirname(box.add('day/rollout-1-main.jsonl', [...before, ...after])))
    expect(sessions).toMatchObject([{ title: 'Okapis' }])
    expect(box.outline(sessions[0].id)).toEqual([
      'user: Look',
      'assistant: Looking.',
      'TaskAction done: Two.',
      '  assistant: Two.',
      'turn completed',
    ])
    const usages = [box.sessions.list()[0].usage, box.items(sessions[0].id).at(-1).usage]
    expect(usages).toMatchObject([{ inputTokens: 130 }, { inputTokens: 130 }])
  })
})

test('a Codex review whose conversation is not there is a session of its own, and a helper of Codex is none', async () => {
  const box = await setUp()
  const rollout = (id, subagent, more) =>
    box.add(`day/rollout-1-${id}.jsonl`, [
      meta({ id, cwd: '/srv', source: { subagent }, ...more }),
      event('user_message', { message: `Review ${id}` }),
    ])
  rollout('main', undefined)
  rollout('its', 'review', { parent_thread_id: 'main' })
  rollout('helper', 'memory_consolidation')
  const { sessions, findings } = await box.run(dirname(rollout('alone', 'review')))
  expect(findings).toEqual([])
  expect(sessions).toMatchObject([
    { title: 'Review alone', note: expect.stringContaining('a session of its own') },
    { title: 'Review main', note: undefined },
  ])
})
