import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { todosOf } from '#core/transcript/todos.ts'
import { FOLDER, outline, printed, stepsIn } from './harness.ts'
import { RECORDINGS, replay } from './replay.ts'

const THOUGHT = 'The user wants a short tour. I will look at the repo first.'
const MARKDOWN =
  'assistant: ## Résumé ✅\n\nHello **wörld** — 日本語 🚀\n\n- one\n- `two`\n\n```js\nconsole.log("ok");\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n'
const GREET = `${FOLDER}/src/greet.js`
const UNASKED = expect.stringMatching(/^warning: The agent ran a command or changed a file without asking/)

const INTERRUPT = [
  'user: [[slow]] Talk slowly',
  'assistant: This answer streams slowly so that it can be interrupted. This answer st',
  'turn interrupted',
  'user: [[second]] Go on',
  'assistant: Second turn answer.',
  'turn completed',
]
const RESUME = ['user: [[resumed]] Remember?', 'assistant: Resumed. Earlier turn in context: true', 'turn completed']
const ALLOWED = [
  'user: [[allow]] Create a file',
  'command done: touch allowed.txt',
  'assistant: Done.',
  'turn completed',
]
const DENIED = ['user: [[deny]] Create another', 'command denied: touch denied.txt']

const TRANSCRIPTS = {
  'gemini/hello': ['user: [[hello]] Say hello', `thinking: **Planning**\n${THOUGHT}`, MARKDOWN, 'turn completed'],
  'gemini/tools': [
    'user: [[tools]] Tour the repo',
    `thinking: **Planning**\n${THOUGHT}`,
    'assistant: Let me look around.',
    'command done: echo "héllo from bash"',
    UNASKED,
    // Gemini reports no exit code.
    'command done: ls no-such-file',
    `read done: ${GREET}`,
    `edit done: ${FOLDER}/notes.md`,
    `edit done: ${GREET}`,
    'search done: TODO',
    'search done: **/*.js',
    'tool done: Set 2 todo(s)',
    'skill done: demo-skill',
    'tool done: demo · kubectl_apply',
    MARKDOWN,
    'turn completed',
  ],
  'gemini/approvals': [...ALLOWED, ...DENIED, 'assistant: Understood, skipped.', 'turn completed'],
  'gemini/subagent': [
    'user: [[subagent]] Delegate',
    'agent failed: a task',
    'assistant: The subagent finished.',
    'turn completed',
  ],
  'gemini/interrupt': INTERRUPT,
  'gemini/resume': RESUME,
  'gemini/error-401': ['user: [[e401]] Hi', 'turn failed'],
  'gemini/error-429': [
    'user: [[e429]] Hi',
    'warning: A request to the model failed. Trying again (1 of 2).',
    'turn failed',
  ],
  'opencode/hello': ['user: [[hello]] Say hello', `thinking: ${THOUGHT}`, MARKDOWN, 'turn completed'],
  'opencode/tools': [
    'user: [[tools]] Tour the repo',
    `thinking: ${THOUGHT}`,
    'assistant: Let me look around.',
    'command done: echo "héllo from bash"',
    'command failed: ls no-such-file',
    `read done: ${GREET}`,
    `edit done: ${FOLDER}/notes.md`,
    `edit done: ${GREET}`,
    'search failed: TODO',
    'search failed: **/*.js',
    'plan done',
    'skill failed: demo-skill',
    'tool done: demo · kubectl_apply',
    MARKDOWN,
    'turn completed',
  ],
  'opencode/approvals': [...ALLOWED, ...DENIED, 'turn completed'],
  'opencode/defaults': ALLOWED.toSpliced(2, 0, UNASKED),
  'opencode/subagent': [
    'user: [[subagent]] Delegate',
    'agent interrupted: Inspect repo',
    'assistant: The subagent finished.',
    'turn interrupted',
  ],
  'opencode/interrupt': INTERRUPT,
  'opencode/resume': RESUME,
  'opencode/error-401': ['user: [[e401]] Hi', 'turn failed'],
}

const recordings = ['gemini', 'opencode'].flatMap((agent) =>
  readdirSync(join(RECORDINGS, agent))
    .filter((file) => !file.includes('.stdin.'))
    .map((file) => `${agent}/${file.replace('.jsonl', '')}`),
)

test.for(recordings)('%s gives its transcript, and the driver agrees with it', async (name) => {
  const run = await replay(name)
  expect(outline(run.items())).toEqual(TRANSCRIPTS[name])

  const turns = run.items().filter(({ kind }) => kind === 'turn')
  const ends = run.endings().map(({ outcome = 'failed', failure }) => [outcome, failure?.message])
  expect(ends).toEqual(turns.map(({ outcome, text }) => [outcome, text]))
  expect(run.events('usage').map(({ usage }) => usage)).toEqual(turns.map(({ usage }) => usage))
  expect(run.events('tool-ended').map(({ tool }) => tool)).toEqual(run.events('tool-started').map(({ tool }) => tool))

  const gist = (replies) => replies.map(({ id, result, error }) => [id, result, error?.code]).sort()
  expect(gist(run.sent.filter(({ method }) => !method))).toEqual(gist(run.recordedReplies))
})

describe('Gemini', () => {
  test('steps carry what the cards draw', async () => {
    const [echo, , , write, edit, grep, glob, , , mcp] = stepsIn((await replay('gemini/tools')).items())
    expect(printed(echo)).toBe('héllo from bash')
    expect(write.action.changes).toEqual([
      { path: `${FOLDER}/notes.md`, change: 'add', new_text: '# Notes\n\nCafé ☕\n' },
    ])
    expect(edit.lines).toEqual({ added: 1, removed: 1 })
    expect([grep.action.kind, glob.action.kind]).toEqual(['GrepAction', 'GlobAction'])
    expect(glob.observation.files).toEqual([])
    expect(mcp.action.data).toBe('manifest: deploy.yaml, context: prod')
    expect(printed(mcp)).toContain('echo: {"manifest"')
  })

  test('requests carry the command, the diff or the arguments', async () => {
    expect((await replay('gemini/approvals')).asked[0]).toEqual({
      tool: 'run_shell_command',
      toolCallId: expect.stringContaining('run_shell_command'),
      description: 'Run a demo command',
      subject: { kind: 'command', command: 'touch allowed.txt', cwd: FOLDER },
    })
    expect((await replay('gemini/tools')).asked.map(({ subject }) => subject)).toMatchObject([
      { kind: 'edit', changes: [{ change: 'add' }] },
      { kind: 'edit', changes: [{ path: GREET, change: 'update', new_text: expect.stringContaining('Hello, ') }] },
      { kind: 'bookkeeping' },
      // A skill, about which Gemini asks in its own terminal too.
      { kind: 'tool' },
      { kind: 'tool', input: 'kubectl_apply(manifest: deploy.yaml, context: prod)' },
    ])
  })

  test('models, tokens, context and messages are reported', async () => {
    const run = await replay('gemini/tools')
    expect(run.events('models')[0].models).toContainEqual({ id: 'gemini-2.5-pro', name: 'gemini-2.5-pro' })
    expect(run.events('usage')[0].usage).toEqual({ inputTokens: 13200, outputTokens: 462, cachedTokens: 0, costUsd: 0 })
    expect(run.events('context').at(-1)).toMatchObject({ used: 1242, size: 1048576 })
    expect(run.events('said').map(({ text }) => `assistant: ${text}`)).toEqual([
      'assistant: Let me look around.',
      MARKDOWN,
    ])
    expect(run.events('tool-started')[0].tool).toBe('run_shell_command')
  })
})

describe('opencode', () => {
  test('steps carry what the cards draw', async () => {
    const items = (await replay('opencode/tools')).items()
    const [echo, ls, read, write, edit, grep, , todos, , mcp] = stepsIn(items)
    expect([printed(echo), echo.observation.exit_code, ls.observation.exit_code]).toEqual(['héllo from bash\n', 0, 2])
    expect(printed(read)).toMatch(/^ {5}1\texport function greet.*\n {5}4\t}$/s)
    expect(write.action.changes).toMatchObject([{ change: 'add', new_text: '# Notes\n\nCafé ☕\n' }])
    expect(edit.action.changes).toMatchObject([{ change: 'update', diff: expect.stringContaining('@@ -1,4 +1,4 @@') }])
    expect(printed(grep)).toBe('ripgrep execution failed')
    expect(todosOf(todos)).toEqual([
      { title: 'Read code', status: 'done' },
      { title: 'Edit greeting', status: 'in_progress' },
    ])
    expect(mcp.action.data).toEqual({ manifest: 'deploy.yaml', context: 'prod' })
    expect(items.at(-1).files).toEqual([`${FOLDER}/notes.md`, GREET])
  })

  test('requests carry the command, the diff or the arguments', async () => {
    expect((await replay('opencode/tools')).asked.map(({ subject }) => subject)).toMatchObject([
      { kind: 'command', command: 'echo "héllo from bash"', cwd: FOLDER },
      { kind: 'command', command: 'ls no-such-file', cwd: FOLDER },
      { kind: 'edit', changes: [{ path: `${FOLDER}/notes.md`, change: 'add' }] },
      { kind: 'edit', changes: [{ path: GREET, diff: expect.stringContaining('+  return `Hello, ') }] },
      { kind: 'tool', input: { manifest: 'deploy.yaml', context: 'prod' } },
    ])
  })

  const costs = (run) => run.events('usage').map(({ usage }) => Number(usage.costUsd.toFixed(6)))

  test('a turn costs its own share of the total', async () => {
    const run = await replay('opencode/approvals')
    expect(costs(run)).toEqual([0.00864, 0.00432])
    expect(run.events('usage')[0].usage).toMatchObject({ inputTokens: 1200, outputTokens: 42, cachedTokens: 300 })
  })

  test('a resumed turn is not charged for earlier runs', async () => {
    const run = await replay('opencode/resume', { spentUsd: 0.00864 })
    expect(costs(run)).toEqual([0.00432])
    expect(run.items().at(-1).usage.costUsd).toBeCloseTo(0.00432, 6)
    expect(costs(await replay('opencode/resume'))).toEqual([0])
  })
})

test.for([
  ['gemini/resume', 6],
  ['opencode/resume', 5],
])('%s flags the history and nothing else', async ([name, count]) => {
  const { log } = await replay(name)
  const flags = log.filter(({ stream }) => stream === 'stdout').map(({ replayed }) => replayed)
  expect(flags).toEqual(flags.map((_, index) => index >= 1 && index <= count))
})

test.for([
  ['gemini/error-401', 'signed-out', /Run it in a terminal and sign in.* It said: Invalid API key$/],
  ['opencode/error-401', 'signed-out', /Run “opencode auth login”.* It said: Invalid API key$/],
  ['gemini/error-429', 'rate-limit', /Wait a while/],
])('%s fails in plain words, and gives no id to resume', async ([name, kind, words]) => {
  const run = await replay(name)
  expect(run.endings()).toEqual([{ type: 'failed', failure: { kind, message: expect.stringMatching(words) } }])
  expect(run.events('identified')).toEqual([])
})
