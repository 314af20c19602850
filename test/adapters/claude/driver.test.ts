import { setImmediate as settled } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { requestFor } from '#adapters/claude/subjects.ts'
import { itemsOf, looseDriver } from './recorded.ts'

const request = (body) => ({ type: 'control_request', request_id: 'r', request: body })
const replyTo = (sent, response) => ({
  type: 'control_response',
  response: { request_id: sent.request_id, ...response },
})
const TOUCH = { subtype: 'can_use_tool', tool_name: 'Bash', input: { command: 'touch a' } }

async function answerTo(body) {
  const { receive, written } = looseDriver()
  receive(request(body))
  await settled()
  return written.at(-1).response
}

test('the hook covers every tool and blocks when it fails', () => {
  const [hook, ...others] = looseDriver().written[0].request.hooks.PreToolUse
  expect(hook).toEqual({ hookCallbackIds: [expect.any(String)], timeout: expect.any(Number), onFailure: 'block' })
  expect(others).toEqual([])
})

test('a model or an id cannot pass for an option', () => {
  const { args } = claudeAdapter.launch({ folder: '/', mode: 'auto', env: {}, model: '--help', resume: '--version' })
  expect(args.slice(-2)).toEqual(['--model=--help', '--resume=--version'])
  expect(args).toContain('--permission-mode=default')
})

test('no prompt is sent to a Claude that refused the hook, and the next one tries again', () => {
  const { driver, receive, written, events } = looseDriver()
  driver.prompt('First')
  const refusal = replyTo(written[0], { subtype: 'error', error: 'Unknown hook' })
  receive(refusal)
  expect(events).toEqual([
    { type: 'failed', failure: { kind: 'other', message: expect.stringContaining('Unknown hook') } },
  ])
  expect(itemsOf([refusal])).toMatchObject([{ outcome: 'failed', text: events[0].failure.message }])

  driver.prompt('Second')
  receive(replyTo(written[1], { subtype: 'success' }))
  receive(replyTo(written[2], { subtype: 'success' }))
  expect(written.map((line) => line.request?.subtype ?? line.message.content[0].text)).toEqual([
    'initialize',
    'initialize',
    'get_hooks_listing',
    'Second',
  ])
})

test('a refused change of model is a warning', () => {
  const { driver, receive, written, events } = looseDriver()
  driver.setModel('nope')
  receive(replyTo(written.at(-1), { subtype: 'error', error: 'No such model.' }))
  expect(events).toEqual([
    { type: 'notice', level: 'warning', text: 'Claude Code did not change its model. No such model.' },
  ])
})

test.each([{ subtype: 'novel' }, null])('the unknown request %j gets an error', async (body) => {
  expect(await answerTo(body)).toMatchObject({ subtype: 'error', request_id: 'r' })
})

test.each([
  undefined,
  { tool_name: 'Bash' },
  { tool_name: 'Bash', tool_input: { command: ['touch', 'a'] } },
  { tool_name: 'Monitor', tool_input: { command: 1 } },
  { tool_name: 'Write', tool_input: { content: 'x' } },
  { tool_name: 'MultiEdit', tool_input: { file_path: '/a', edits: [] } },
])('the unreadable step %j is denied', async (input) => {
  const screened = await answerTo({ subtype: 'hook_callback', input })
  expect(screened.response.hookSpecificOutput.permissionDecision).toBe('deny')
  const asked = await answerTo({ subtype: 'can_use_tool', tool_name: input?.tool_name, input: input?.tool_input })
  expect(asked.response.behavior).toBe('deny')
})

test("the hook has no opinion on what the policy allows, so the user's own rules still apply", async () => {
  const input = { tool_name: 'Bash', tool_input: { command: 'ls' } }
  expect(await answerTo({ subtype: 'hook_callback', input })).toEqual({
    subtype: 'success',
    request_id: 'r',
    response: {},
  })
})

test("a compound command is asked about when the user's rules cannot be listed", async () => {
  const asked = []
  const { receive, written } = looseDriver({ host: { ask: (request) => new Promise(() => asked.push(request)) } })
  receive(request({ ...TOUCH, decision_reason_type: 'subcommandResults' }))
  receive(replyTo(written.at(-1), { subtype: 'error', error: 'Unsupported' }))
  await settled()
  expect(asked).toMatchObject([{ insisted: true }])
})

test('an exit withdraws open questions, and nothing more is written', async () => {
  const answer = Promise.withResolvers()
  const signals = []
  const { driver, receive, written } = looseDriver({
    host: { ask: (_request, signal) => signals.push(signal) && answer.promise },
  })
  receive(request(TOUCH))
  await settled()
  driver.dispose()
  answer.resolve({ verdict: 'allow' })
  await settled()
  expect(signals.map((signal) => signal.aborted)).toEqual([true])
  expect(written).toHaveLength(1)
})

test('an exit ends the wait for what Claude has not answered, and is no refusal', async () => {
  const { driver, events } = looseDriver()
  const stopped = vi.fn()
  driver.setModel('haiku')
  void driver.stopTask('task').then(stopped)
  driver.dispose()
  await settled()
  expect(stopped).toHaveBeenCalledWith({ ok: false, error: expect.stringContaining('exited') })
  expect(events).toEqual([])
})

describe('subjects', () => {
  const subjectOf = (tool, input, env = { HOME: '/home/ada' }) =>
    requestFor({ tool, input, cwd: '/project' }, env).subject

  test.each([
    ['PowerShell', { command: 'dir' }, { kind: 'command', command: 'dir', cwd: '/project' }],
    ['Monitor', { command: 'tail -f log' }, { kind: 'command', command: 'tail -f log' }],
    ['Monitor', { ws: {} }, { kind: 'tool' }],
    [
      'Edit',
      { file_path: '/a', old_string: 'x', new_string: 'y' },
      { kind: 'edit', changes: [{ path: '/a', old_text: 'x', new_text: 'y' }] },
    ],
    [
      'NotebookEdit',
      { notebook_path: '/n', new_source: 'y' },
      { kind: 'edit', changes: [{ path: '/n', new_text: 'y' }] },
    ],
    ['Grep', { pattern: 'x' }, { kind: 'read', paths: ['/project'] }],
    ['Glob', { pattern: 'src/*.js' }, { kind: 'read', paths: ['/project'] }],
    ['Glob', { pattern: '/elsewhere/*.js' }, { kind: 'read', paths: ['/project', '/elsewhere/*.js'] }],
    ['Glob', { pattern: '../*', path: '/project/a' }, { kind: 'read', paths: ['/project/a', '/project/a/../*'] }],
    ['WebSearch', { query: 'otters' }, { kind: 'web', target: 'otters' }],
    ['ToolSearch', {}, { kind: 'bookkeeping' }],
    ['constructor', { a: 1 }, { kind: 'tool', input: { a: 1 } }],
  ])('%s %j', (tool, input, subject) => {
    expect(subjectOf(tool, input)).toMatchObject(subject)
  })

  test.each([
    ['/home/ada/.claude/plans/calm-otter.md', undefined, 'bookkeeping'],
    ['/config/plans/a.md', { HOME: '/home/ada', CLAUDE_CONFIG_DIR: '/config/' }, 'bookkeeping'],
    ['C:\\Users\\Ada\\.claude\\plans\\a.md', { USERPROFILE: 'C:\\Users\\Ada' }, 'bookkeeping'],
    ['/home/ada/.claude/plans/../CLAUDE.md', undefined, 'edit'],
    ['/home/ada/.claude/plans/..\\CLAUDE.md', undefined, 'edit'],
    ['/home/ada/.claude\\plans\\a.md', undefined, 'edit'],
    ['/home/ada/.claude/plans/run.sh', undefined, 'edit'],
    ['/home/ada/.claude/plans-old/a.md', undefined, 'edit'],
    ['/project/.claude/plans/a.md', undefined, 'edit'],
    ['/.claude/plans/a.md', {}, 'edit'],
  ])('writing %s with the environment %j is %s', (file_path, env, kind) => {
    expect(subjectOf('Write', { file_path, content: '' }, env).kind).toBe(kind)
  })
})

test.each([
  [1_800_000_000, 1_800_000_000_000],
  [1e300, undefined],
  [-1, undefined],
])('a usage limit that resets at %d seconds is reported as %s', (resetsAt, limitResetsAt) => {
  const { receive, events } = looseDriver()
  receive({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } })
  expect(events.at(-1)).toEqual({ type: 'live', facts: { limitResetsAt } })
})
