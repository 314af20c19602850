// The shapes of these records are those of real histories. Their content is made up.
import { describe, expect, test } from 'vitest'
import { formatOf } from '#adapters/registry.ts'
import { claudeRecords } from '../support/claude-records.ts'
import { call, event, output } from '../support/codex-records.ts'
import { outlineOf } from '../support/outline.ts'
import { record, transcriptOf } from '../support/transcript.ts'

const itemsOf = (agent, records) =>
  transcriptOf(formatOf(`${agent}-history`), [
    ...records.map((each) => ({ stream: 'stdout', text: JSON.stringify(each) })),
    record({ type: 'exit', reason: 'exited' }),
  ])
const outline = (agent, records) => outlineOf(itemsOf(agent, records))

describe('Claude Code', () => {
  const { user, reply, call, result, record } = claudeRecords()
  const queue = (operation, content, more) => ({ type: 'queue-operation', operation, content, ...more })
  const attached = (prompt) => record('attachment', { attachment: { type: 'queued_command', prompt } })
  const during = (...records) => outline('claude', [user('Go'), ...records, reply('Done.')]).slice(1, -2)

  test.each([
    ["The user doesn't want to proceed with this tool use. The tool use was rejected (eg. …).", ''],
    ['Permission for this tool use was denied.', "\n\nNote: The user's next message may contain a correction."],
  ])('a refused step has the words that the user typed: %s', (lead, note) => {
    const content = `${lead} To tell you how to proceed, the user said:\nUse pnpm.\n\nNot npm.${note}`
    const refusal = user([{ type: 'tool_result', tool_use_id: 'a', is_error: true, content }])
    expect(during(call('a', 'Bash', { command: 'npm i' }), refusal)).toEqual([
      'TerminalAction denied: Use pnpm.\n\nNot npm.',
    ])
  })

  test.each([
    ['only in the queue', () => [queue('enqueue', 'Also b'), queue('remove')]],
    [
      'named by its removal',
      () => [queue('enqueue', 'Not yet'), queue('enqueue', 'Also b'), queue('remove', 'Also b')],
    ],
    ['with a record after', () => [queue('enqueue', 'Also b'), queue('remove'), attached('Also b')]],
    ['with a record before', () => [queue('enqueue', 'Also b'), attached('Also b'), queue('remove')]],
    ['behind a slash command', () => [queue('enqueue', '/compact'), queue('enqueue', 'Also b'), queue('remove')]],
    [
      'after one was taken back',
      () => [queue('enqueue', 'No'), queue('popAll', 'No'), queue('enqueue', 'Also b'), queue('remove')],
    ],
    ['after one was dropped', () => [queue('remove', 'No', { reason: 'cancelled' }), queue('remove', 'Also b')]],
  ])('a message typed during a turn is shown once: %s', (_, records) => {
    expect(during(...records())).toEqual(['user: Also b'])
  })

  test('a message that waited for the next turn is shown once, and the same words twice are two messages', () => {
    const next = [reply('One.'), queue('enqueue', 'Again'), queue('dequeue'), user('Again')]
    const same = [queue('enqueue', 'Again'), queue('remove')]
    expect(during(...next, ...same).filter((line) => line.startsWith('user'))).toEqual(['user: Again', 'user: Again'])
  })

  test('a background result finds its step by the task, or else stands alone', () => {
    const notice = (id) =>
      `<task-notification><task-id>${id}</task-id><status>completed</status><summary>Agent done</summary><result>Found ${id}.</result></task-notification>`
    const started = [
      call('a', 'Agent', { prompt: 'Look' }),
      result('a', 'Launched', { status: 'async_launched', agentId: 'one' }),
    ]
    const ends = [
      queue('enqueue', notice('one')),
      queue('remove'),
      queue('remove', notice('two')),
      attached(notice('two')),
    ]
    expect(during(...started, ...ends)).toEqual(['TaskAction done: Found one.', 'notice: Agent done\n\nFound two.'])
  })

  test('a prompt that takes the place of another is marked', () => {
    const prompts = [user('Use red', { parentUuid: 'p' }), reply('Red.'), user('Use blue', { parentUuid: 'p' })]
    expect(outline('claude', [...prompts, reply('Blue.'), user('Thanks', { parentUuid: 'q' })]).slice(2, -1)).toEqual([
      'turn completed',
      expect.stringMatching(/^notice: .*rewound to before “Use red”/),
      'user: Use blue',
      'assistant: Blue.',
      'turn completed',
      'user: Thanks',
    ])
  })

  test('what an editor adds is not among the user’s words', () => {
    const blocks = [
      '<ide_opened_file>a.ts is open</ide_opened_file>',
      '<ide_selection>b</ide_selection>\nFix <b>it</b>',
    ]
    expect(outline('claude', [user(blocks.map((text) => ({ type: 'text', text })))])[0]).toBe('user: Fix <b>it</b>')
  })
})

describe('Codex 0.118', () => {
  const exec = (id, cmd) => call(id, 'exec_command', { cmd })
  const poll = (id, chars = '') => call(id, 'write_stdin', { session_id: 7, chars })
  const told = (id, state, text, cmd = 'make') =>
    output(
      id,
      `Command: /bin/zsh -lc '${cmd}'\nChunk ID: 1f\nWall time: 0.1 seconds\nProcess ${state}\nOutput:\n${text}`,
    )
  const RUNNING = 'running with session ID 7'
  const end = (call_id, exit_code, aggregated_output) =>
    event('exec_command_end', { call_id, exit_code, aggregated_output })
  const steps = (...records) => outline('codex', [event('user_message', { message: 'Go' }), ...records]).slice(1, -1)

  test.each([
    ['in its output', [told('a', 'exited with code 2', 'No rule')]],
    [
      'after a command of many lines',
      [told('a', 'exited with code 2', 'No rule', 'cat <<E\nExit code: 0\nOutput:\nE')],
    ],
    ['in an event before', [end('a', 2), output('a', 'No rule')]],
    ['in an event after', [output('a', 'No rule'), end('a', 2)]],
    [
      'in a poll',
      [
        told('a', RUNNING, 'No '),
        poll('b'),
        told('b', RUNNING, ''),
        poll('c'),
        told('c', 'exited with code 2', 'rule'),
      ],
    ],
    [
      'in an event, while it is polled',
      [told('a', RUNNING, 'No '), poll('b'), end('a', 2, 'No rule'), told('b', 'exited with code 2', 'rule')],
    ],
    [
      'in an event with no output',
      [told('a', RUNNING, 'No '), poll('b'), end('a', 2), told('b', 'exited with code 2', 'rule')],
    ],
  ])('a command fails by an exit code %s', (_, records) => {
    expect(steps(exec('a', 'make'), ...records)).toEqual(['TerminalAction failed: No rule'])
  })

  test('what is typed into a command is a step, and one that never ends keeps its output', () => {
    const records = [exec('a', 'make'), told('a', RUNNING, 'Sure? '), poll('b', 'y\n'), told('b', RUNNING, 'Serving')]
    expect(steps(...records)).toEqual(['TerminalAction interrupted: Sure? Serving', 'TerminalAction done'])
    expect(itemsOf('codex', records)[1].action).toMatchObject({ command: 'y', is_input: true })
  })

  test('a patch or a command that could not be carried out has failed', () => {
    const patch = (id) => call(id, 'apply_patch', { input: '*** Delete File: a\n' })
    expect(
      steps(
        ...[patch('a'), output('a', 'apply_patch verification failed: no a')],
        ...[patch('b'), event('patch_apply_end', { call_id: 'b', success: false }), output('b', 'No')],
        ...[exec('c', 'make'), output('c', 'exec_command failed: no shell')],
      ).map((line) => line.split(':')[0]),
    ).toEqual(['PatchAction failed', 'PatchAction failed', 'TerminalAction failed'])
  })

  test('a review’s prompt is shown once', () => {
    const asked = event('user_message', { message: 'Check it' })
    const records = [event('entered_review_mode'), event('task_started'), asked, asked, event('task_complete'), asked]
    expect(outline('codex', records)).toEqual([
      'user: Check it',
      'turn completed',
      'user: Check it',
      'turn interrupted',
    ])
  })

  test('a rewind is marked, and an editor’s context is left out', () => {
    const message = '# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\nFix it'
    expect(
      outline('codex', [event('thread_rolled_back', { num_turns: 2 }), event('user_message', { message })]),
    ).toEqual([expect.stringMatching(/^notice: .*rewound by 2 turns/), 'user: Fix it', 'turn interrupted'])
  })
})
