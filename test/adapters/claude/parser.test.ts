import { expect, test } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { itemsOf } from './recorded.ts'

const says = (id, ...content) => ({ type: 'assistant', message: { id, content } })
const text = (text) => ({ type: 'text', text })
const uses = (id, name, input) => says('m', { type: 'tool_use', id, name, input })
const gives = (id, content, details?, is_error = false) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id: id, content, is_error }] },
  tool_use_result: details,
})
const start = (id) => ({ type: 'stream_event', event: { type: 'message_start', message: { id } } })
const delta = (text) => ({ type: 'stream_event', event: { type: 'content_block_delta', index: 0, delta: { text } } })
const system = (subtype, fields) => ({ type: 'system', subtype, ...fields })
const kinds = (lines) => itemsOf(lines).map((item) => item.kind)

test('a line that is not JSON is output, and unknown JSON is nothing', () => {
  const lines = ['Warning: old Node', '{"cut', { type: 'novel' }, system('novel'), '42', 'null', '[]']
  expect(itemsOf(lines)).toMatchObject([{ kind: 'stdout', text: 'Warning: old Node\n{"cut' }])
})

test('odd fields and blocks cost only themselves', () => {
  const odd = {
    type: 'assistant',
    error: null,
    message: { id: 7, usage: 'no', content: [null, { type: 'new' }, text('Kept')] },
  }
  const result = {
    type: 'result',
    errors: 'no',
    duration_ms: 'soon',
    modelUsage: [],
    usage: { input_tokens: 5, output_tokens: null },
  }
  expect(itemsOf([odd, result])).toMatchObject([
    { text: 'Kept' },
    { outcome: 'completed', usage: { inputTokens: 5, outputTokens: 0 } },
  ])
})

test('blank text makes no message', () => {
  expect(itemsOf([start('m'), delta('\n\n'), says('m', text('\n\n'), { type: 'thinking', thinking: '' })])).toEqual([])
})

test.each([
  ['streamed again', [start('b'), delta('Hello there')]],
  ['fetched whole', []],
  ['retried twice', [system('api_retry'), system('api_retry'), start('b'), delta('Hello')]],
])('a broken answer that is %s shows once', (_name, again) => {
  const items = itemsOf([start('a'), delta('Hello'), ...again, says('b', text('Hello there'))])
  expect(items).toMatchObject([{ kind: 'notice' }, { kind: 'assistant', text: 'Hello there' }])
})

test('a finished block that Claude abandons shows once', () => {
  const stop = { type: 'stream_event', event: { type: 'message_stop' }, abandoned_blocks: { from_block_index: 0 } }
  const attempt = (id) => [start(id), delta('Hi'), says(id, text('Hi'))]
  expect(kinds([...attempt('a'), stop, ...attempt('b')])).toEqual(['notice', 'assistant'])
})

test('what a failed turn half wrote stays', () => {
  expect(kinds([start('a'), delta('Half'), { type: 'result', is_error: true }, start('b')])).toEqual([
    'assistant',
    'turn',
  ])
})

test('each turn has its own retry warning', () => {
  const turn = [system('api_retry', { attempt: 1 }), system('api_retry', { attempt: 2 }), { type: 'result' }]
  expect(kinds([...turn, ...turn])).toEqual(['notice', 'turn', 'notice', 'turn'])
})

test('a usage limit says when it resets', () => {
  const [turn] = itemsOf([
    { type: 'result', is_error: true, api_error_status: 429, result: 'Limit reached · resets 3pm' },
  ])
  expect(turn.text).toMatch(/usage limit.*resets 3pm$/)
})

test('a stop is known on a CLI that gives no reason for it', () => {
  const marker = { type: 'user', message: { content: [text('[Request interrupted by user]')] } }
  expect(itemsOf([marker, { type: 'result', subtype: 'error_during_execution' }])).toMatchObject([
    { outcome: 'interrupted' },
  ])
})

test('a failed compaction says so in place', () => {
  const lines = [
    system('status', { status: 'compacting' }),
    system('status', { compact_result: 'failed', compact_error: 'Too short.' }),
  ]
  expect(itemsOf(lines)).toMatchObject([
    { level: 'warning', text: 'The conversation could not be compacted. Too short.' },
  ])
})

test.each([
  [
    'WebFetch',
    { url: 'https://example.test', prompt: 'Read' },
    'Page',
    { kind: 'WebFetchAction', url: 'https://example.test' },
    { kind: 'WebFetchObservation' },
  ],
  [
    'WebSearch',
    { query: 'otters' },
    'Links',
    { kind: 'WebSearchAction', query: 'otters' },
    { kind: 'WebSearchObservation' },
  ],
  [
    'Grep',
    { pattern: 'x', glob: '*.js' },
    'Found 2 files\na.js\nb.js',
    { include: '*.js' },
    { matches: ['a.js', 'b.js'] },
  ],
  ['Grep', { pattern: 'x', path: 'a.js' }, '3:x:1:', {}, { matches: ['a.js'] }],
  ['Grep', { pattern: 'x' }, 'No matches found', {}, { matches: [] }],
  ['Glob', { pattern: '*' }, 'No files found', {}, { files: [] }],
  [
    'Read',
    { file_path: '/a', offset: 9 },
    '     9→x\n\n<system-reminder>\nMind\n</system-reminder>\n',
    { view_range: [9, -1] },
    { content: [{ text: '     9\tx' }] },
  ],
  [
    'MultiEdit',
    { file_path: '/a', edits: [{ old_string: 'a', new_string: 'b' }] },
    'Ok',
    { changes: [{ path: '/a', old_text: 'a', new_text: 'b' }] },
    { kind: 'PatchObservation' },
  ],
  ['mcp__my_server__get__all', {}, 'Ok', { server: 'my_server', tool_name: 'get__all' }, { tool_name: 'get__all' }],
  ['Bash', { command: 7 }, 'Ok', { kind: 'OtherAction', data: { command: 7 } }, { kind: 'OtherObservation' }],
  ['Bash', { command: 'cat log' }, 'Exit code 3\nx', {}, { exit_code: 0, content: [{ text: 'Exit code 3\nx' }] }],
])('%s %j is typed from its text alone, as inside a subagent', (name, input, output, action, observation) => {
  expect(itemsOf([uses('1', name, input), gives('1', output)])).toMatchObject([{ state: 'done', action, observation }])
})

test('the task list follows additions, failures, deletions and listings', () => {
  const items = itemsOf([
    uses('a', 'TaskCreate', { subject: 'One' }),
    uses('b', 'TaskCreate', { subject: 'Two' }),
    gives('a', 'Task #1 created'),
    gives('b', 'Task #2 created'),
    uses('c', 'TaskUpdate', { taskId: '9', status: 'completed' }),
    gives('c', 'Task not found', { success: false }),
    uses('d', 'TaskUpdate', { taskId: '1', status: 'deleted' }),
    gives('d', 'Updated'),
    uses('e', 'TaskList', {}),
    gives('e', 'Listed', { tasks: [{ id: '3', subject: 'Earlier', status: 'pending' }] }),
  ])
  const titles = items.map((step) => step.observation.task_list.map((task) => task.title).join())
  expect(titles).toEqual(['One', 'One,Two', 'One,Two', 'Two', 'Earlier'])
})

test('a background command that ends before its launch is reported still gets its result', () => {
  const [step] = itemsOf([
    uses('1', 'Bash', { command: 'true', run_in_background: true }),
    system('task_started', { tool_use_id: '1', is_backgrounded: true }),
    system('task_notification', { tool_use_id: '1', status: 'completed', summary: 'It completed (exit code 0)' }),
    gives('1', 'Running in background', { stdout: 'early', backgroundTaskId: 'b' }),
  ])
  expect(step).toMatchObject({ state: 'done', background: true, observation: { exit_code: 0 } })
  expect(textOf(step.observation.content)).toBe('early\nIt completed (exit code 0)')
})

test.each([
  [{ terminal_reason: 'hook_stopped' }, 'hooks stopped the turn'],
  [{ terminal_reason: 'something_new' }, '“something_new”'],
  [{ terminal_reason: 'completed', stop_reason: 'max_tokens' }, 'length limit'],
])('a result with %j is no success', (more, words) => {
  expect(itemsOf([{ type: 'result', subtype: 'success', is_error: false, ...more }])).toMatchObject([
    { outcome: 'failed', text: expect.stringContaining(words) },
  ])
})

test.each([
  [{ subtype: 'model_refusal_fallback', fallback_model: 'other', content: 'Flagged.' }, /went on with other.*Flagged/],
  [{ subtype: 'model_refusal_no_fallback', api_refusal_explanation: 'Not this.' }, /refused to answer.*Not this/],
  [{ subtype: 'session_writes_lost', error_code: 'ENOSPC', lost: ['transcript'] }, /this conversation.*disk is full/],
])('the event %j is shown', (event, words) => {
  expect(itemsOf([{ type: 'system', ...event }])).toMatchObject([{ text: expect.stringMatching(words) }])
})
