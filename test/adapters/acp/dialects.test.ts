import { expect, test } from 'vitest'
import { createApprovals } from '#adapters/acp/approvals.ts'
import { acpFormat } from '#adapters/acp/index.ts'
import { createProtections } from '#adapters/copilot/protections.ts'
import { subjectOf } from '#adapters/copilot/subjects.ts'
import { mayAskAbout } from '#adapters/qwen/ask-rules.ts'

const say = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })

/** The entries of one turn of the agent that greets with this name. */
function turnOf(name, ...updates) {
  const parser = acpFormat.createParser()
  const feed = (stream, message) => parser.parse(JSON.stringify({ jsonrpc: '2.0', ...message }), stream, 'now')
  feed('stdin', { id: 0, method: 'initialize' })
  feed('stdout', { id: 0, result: { protocolVersion: 1, agentInfo: { name } } })
  feed('stdin', { id: 1, method: 'session/prompt' })
  const entries = updates.flatMap((update) => feed('stdout', { method: 'session/update', params: { update } }))
  return [...entries, ...feed('stdout', { id: 1, result: { stopReason: 'end_turn' } })]
}
const spoken = (entries) => entries.flatMap(({ kind, text }) => (kind === 'assistant' ? text : [])).join('')

test('Copilot’s notices are told from the model’s words', () => {
  const retried = turnOf('Copilot', say('Info: Request failed due to a fault.'), say('Info: /project/new'), say('Hi'))
  expect(retried.slice(0, -1)).toMatchObject([
    { kind: 'system', text: 'Request failed due to a fault.' },
    { text: 'Hi' },
  ])
  expect(spoken(turnOf('Copilot', say('It prints '), say('Error: no file')))).toBe('It prints Error: no file')
  expect(spoken(turnOf('Copilot', say('Error: no file'), say(' means this.')))).toBe('Error: no file means this.')
  expect(JSON.stringify(turnOf('Copilot', say('Error: Refused (HTTP 429).')))).toContain('rate or usage limit')
  expect(spoken(turnOf('Other', say('Error: Refused (HTTP 429).')))).toBe('Error: Refused (HTTP 429).')
})

test.each([
  ['qwen-code', 'Command: ls\nOutput: a\nExit Code: 2', { type: 'shell_result', output: 'a', exitCode: 2 }],
  ['Copilot', 'a\n<shellId: 1 completed with exit code 2>', { content: 'a\n<shellId: 1 completed with exit code 2>' }],
])('a command’s card of %s has the bare output and the exit code', (name, text, rawOutput) => {
  const content = [{ type: 'content', content: { type: 'text', text } }]
  const call = {
    toolCallId: 'a',
    kind: 'execute',
    status: 'completed',
    rawInput: { command: 'ls' },
    content,
    rawOutput,
  }
  const [, { observation }] = turnOf(name, { sessionUpdate: 'tool_call', ...call })
  expect(observation).toMatchObject({ content: [{ text: 'a' }], exit_code: 2 })
})

const command = (line) => ({ tool: 'run_shell_command', subject: { kind: 'command', command: line, cwd: '/p' } })
const edit = (path) => ({ tool: 'write_file', subject: { kind: 'edit', changes: [{ path }] } })

test.each([
  ['Bash', command('ls'), true],
  ['Bash', edit('/p/a'), false],
  ['run_shell_command(git push:*)', command('true && git "push" origin'), true],
  ['Shell(git push *)', command('git status'), false],
  ['Edit(./src/**/*.{ts,js})', edit('/p/src/a/b.ts'), true],
  ['WriteFile(/src/**)', edit('/p/docs/a.md'), false],
  ['Read(./.env)', command('cat .env'), true],
  ['Read(./.env)', command('ls'), false],
  ['WebFetch(example.test)', command('curl https://example.test'), true],
  ['mcp__disk', { tool: 'mcp__disk__make', subject: { kind: 'tool' } }, true],
  ['mcp__disk', { tool: 'mcp__diskette__make', subject: { kind: 'tool' } }, false],
])('Qwen Code’s ask rule %s, for %j: %s', (rule, request, applies) => {
  expect(mayAskAbout(rule, request)).toBe(applies)
})

test('one approval covers a step that comes both ways, and nothing else', async () => {
  const asked = []
  const approvals = createApprovals({ ask: async (request) => asked.push(request) && { verdict: 'allow' } }, '/p')
  async function isAsked(way, line, more) {
    const before = asked.length
    await approvals.ask(way, { ...command(line), toolCallId: 'a', ...more }, new AbortController().signal)
    return asked.length > before
  }
  expect(await isAsked('hook', 'touch a')).toBe(true)
  expect(await isAsked('protocol', 'touch a')).toBe(false)
  expect(await isAsked('hook', 'touch a')).toBe(true)
  expect(await isAsked('protocol', 'touch b')).toBe(true)
  expect(await isAsked('hook', 'touch b', { insisted: true })).toBe(true)
  approvals.forget('a')
  expect(await isAsked('protocol', 'touch b')).toBe(true)
})

test.each([
  ['glob', { pattern: '../*' }, { kind: 'read', paths: ['/p', '/*'] }],
  ['grep', { pattern: '..', paths: ['a', '/etc'] }, { kind: 'read', paths: ['/p/a', '/etc'] }],
  ['view', { path: '/outside/secret', paths: '.' }, { kind: 'read', paths: ['/outside/secret', '/p'] }],
  ['write_bash', { input: 'a | sx{backspace}h{enter}' }, { kind: 'command', command: 'a | sh\n', isTyped: true }],
  ['write_powershell', { input: 'a{up}' }, { kind: 'command', command: 'a {up} ', isTyped: true }],
  ['view', { path: '~/notes' }, { kind: 'tool' }],
  ['create', { path: '~/notes' }, { kind: 'tool' }],
  ['files-view', { path: 'a' }, { kind: 'tool' }],
  ['web_fetch', { url: 'https://example.test' }, { kind: 'web', target: 'https://example.test' }],
])('Copilot’s %s with %j is judged as %j', (tool, input, subject) => {
  expect(subjectOf(tool, input, '/p')).toMatchObject(subject)
})

test('a read that Copilot asks about is judged by its own paths and the hook’s', async () => {
  const protections = createProtections('/p')
  const call = { id: 'a', input: { path: 'inside' }, paths: [] }
  const steps = { unasked: () => [call], ask: async () => ({ verdict: 'allow' }) }
  const line = JSON.stringify({ method: '_signalbox/check', params: { tool: 'view', input: call.input } })
  await protections.answerHook(line, undefined, steps)
  const shown = { subject: { kind: 'read', paths: ['/outside'] } }
  expect(await protections.review(call, shown, undefined, true)).toEqual({
    subject: { kind: 'read', paths: ['/p/inside', '/outside'] },
  })
})
