import { describe, expect, test } from 'vitest'
import { claudeAdapter } from '#adapters/claude/index.ts'
import { textOf } from '#core/transcript/content.ts'
import { transcriptOf } from '../../support/transcript.ts'
import { itemsOf, looseDriver, RECORDINGS, recorded } from './recorded.ts'

const THOUGHT = 'thinking: The user wants a short tour. I will look at the repo first.'
const MARKDOWN =
  'assistant: ## Résumé ✅\n\nHello **wörld** — 日本語 🚀\n\n- one\n- `two`\n\n```js\nconsole.log("ok");\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n'
const DONE = ['assistant: Done.', 'turn completed']
const GUARDED = ['Bash done: auto-approved', 'Bash denied: Host guard says deny', 'Bash done: hook-ask', ...DONE]
const CHILD = ['> assistant: Listing.', '> Bash done: greet.js', '> assistant: One file: greet.js']
const like = (pattern) => expect.stringMatching(pattern)

const TRANSCRIPTS = {
  hello: [THOUGHT, MARKDOWN, 'turn completed'],
  tools: [
    THOUGHT,
    'assistant: Let me look around.',
    'Bash done: héllo from bash',
    "Bash failed: ls: cannot access 'no-such-file': No such file or directory",
    like(/^Read done: {6}1\texport function greet\(name\) \{\n.*\n.*\n {5}4\t\}$/),
    'Write done',
    'Edit done',
    'Grep done: src/greet.js:2:  // TODO: be friendlier',
    'Glob done: src/greet.js',
    'Skill done: Reply with a greeting.\n',
    'mcp__demo__kubectl_apply done: echo: {"manifest":"deploy.yaml","context":"prod"}',
    MARKDOWN,
    'turn completed',
  ],
  approvals: [
    'Bash done',
    ...DONE,
    'Bash denied: The user denied this.',
    'assistant: Understood, skipped.',
    'turn completed',
  ],
  'two-turns': [THOUGHT, MARKDOWN, 'turn completed', 'assistant: Second turn answer.', 'turn completed'],
  resume: ['assistant: Resumed. Earlier turn in context: true', 'turn completed'],
  'resume-unknown': [like(/^turn failed: Claude Code no longer has this conversation/)],
  image: ['assistant: Image received: true', 'turn completed'],
  'json-schema': ['StructuredOutput done: Structured output provided successfully', 'turn completed'],
  'ask-user-question': ['AskUserQuestion done', ...DONE],
  'exit-plan-mode': ['Write done', 'ExitPlanMode done', ...DONE],
  'set-permission-mode': ['Bash done', ...DONE],
  'hook-guard': GUARDED,
  'hook-bypass': [...GUARDED, 'Bash done', ...DONE],
  'hook-error': ['Bash done', like(/^notice warning: PreToolUse: .* treated as empty\.$/), ...DONE],
  'hook-error-block': [
    like(/^Bash denied: .*blocking because/),
    like(/^notice warning: .*counts as a block\.$/),
    ...DONE,
  ],
  'hook-timeout': [like(/^Bash denied: PreToolUse hook did not respond/), ...DONE],
  subagent: ['Agent done: One file: greet.js', ...CHILD, 'assistant: The subagent finished.', 'turn completed'],
  'subagent-background': [
    'Agent done: One file: greet.js',
    'assistant: The subagent is running.',
    'turn completed',
    ...CHILD,
    // The scripted model said it again in the unprompted turn.
    'assistant: The subagent is running.',
    'turn completed',
  ],
  tasks: ['TaskCreate done', 'TaskUpdate done', ...DONE],
  todo: ['TodoWrite done', ...DONE],
  interrupt: [
    'assistant: This answer streams slowly so that it can be interrupted. This answer st',
    'turn interrupted',
    'assistant: Second turn answer.',
    'turn completed',
  ],
  'interrupt-approval': ['Bash interrupted', 'turn interrupted'],
  'interrupt-tool': ['Bash interrupted', 'turn interrupted'],
  'retry-529': ['notice warning: Claude is busy. Trying again (1 of 2).', 'assistant: Recovered.', 'turn completed'],
  'error-401': [
    'notice warning: Claude refused the credentials. Trying again (2 of 2).',
    like(/^turn failed: Claude Code's sign-in or API key was refused\./),
  ],
  'error-429': [
    'notice warning: Claude is limiting requests. Trying again (2 of 2).',
    like(/^turn failed: You have reached a Claude rate or usage limit\./),
  ],
  'error-529': [
    'notice warning: Claude is busy. Trying again (2 of 2).',
    like(/^turn failed: Claude's servers are overloaded\./),
  ],
  'not-logged-in': [like(/^turn failed: Claude Code is not signed in\./)],
}

function outline(item) {
  const isStep = item.kind === 'step'
  const title = [isStep ? item.toolName : item.kind, item.state ?? item.outcome ?? item.level].filter(Boolean).join(' ')
  const text = isStep ? textOf(item.observation.content) : item.text
  return `${item.parent ? '> ' : ''}${title}${text ? `: ${text}` : ''}`
}

const only = (kind, name) => itemsOf(recorded(name)).filter((item) => item.kind === kind)

describe.each(RECORDINGS)('the recording %s', (name) => {
  test('gives its transcript', () => {
    expect(itemsOf(recorded(name)).map(outline)).toEqual(TRANSCRIPTS[name])
  })

  test('gives the same without deltas, and with stdin and stderr in the log', () => {
    const lines = [
      ...recorded(`${name}.stdin`).map((text) => ({ stream: 'stdin', text })),
      { stream: 'stderr', text: 'A warning' },
      ...recorded(name).flatMap((text) => (text.includes('"stream_event"') ? [] : { stream: 'stdout', text })),
    ]
    expect(transcriptOf(claudeAdapter.format, lines).map(outline)).toEqual(TRANSCRIPTS[name])
  })

  test('ends each turn for the driver as it does in the transcript', () => {
    const { driver, receive, events } = looseDriver()
    driver.prompt('Hello')
    receive(...recorded(name))
    const turns = only('turn', name)
    const endings = events.filter(({ type }) => type === 'turn-ended' || type === 'failed')
    expect(endings.map((end) => end.failure?.message ?? end.outcome)).toEqual(
      turns.map((turn) => turn.text ?? turn.outcome),
    )
    expect(events.flatMap((event) => event.usage ?? [])).toEqual(turns.map((turn) => turn.usage))
  })
})

test('no recording is missing', () => {
  expect(RECORDINGS.toSorted()).toEqual(Object.keys(TRANSCRIPTS).toSorted())
})

test('deltas alone spell the same text', () => {
  const streamed = recorded('hello').filter((line) => line.includes('"stream_event"'))
  expect(itemsOf(streamed).map(outline)).toEqual([THOUGHT, MARKDOWN])
})

test('tools are typed', () => {
  const path = '/tmp/demo-repo/src/greet.js'
  expect(only('step', 'tools')).toMatchObject([
    { action: { kind: 'TerminalAction', command: 'echo "héllo from bash"' }, observation: { exit_code: 0 } },
    { observation: { kind: 'TerminalObservation', exit_code: 2, timeout: false } },
    { action: { kind: 'FileEditorAction', command: 'view', path }, observation: { kind: 'FileEditorObservation' } },
    {
      action: { command: 'create', file_text: '# Notes\n\nCafé ☕\n' },
      observation: { prev_exist: false },
      lines: { added: 3, removed: 0 },
    },
    {
      action: { command: 'str_replace', path },
      observation: {
        diff: like(/^--- .*\n\+\+\+ .*\n@@ -1,4 \+1,4 @@\n .*\n .*\n- {2}return `Hi .*\n\+ {2}return `Hello.*\n \}\n$/),
      },
      lines: { added: 1, removed: 1 },
    },
    { action: { kind: 'GrepAction', pattern: 'TODO' }, observation: { matches: ['src/greet.js'], truncated: false } },
    { action: { kind: 'GlobAction', pattern: '**/*.js' }, observation: { files: ['src/greet.js'] } },
    { action: { kind: 'InvokeSkillAction', name: 'demo-skill' }, observation: { skill_name: 'demo-skill' } },
    {
      action: { kind: 'MCPToolAction', server: 'demo', tool_name: 'kubectl_apply', data: { context: 'prod' } },
      observation: { kind: 'MCPToolObservation', tool_name: 'kubectl_apply' },
    },
  ])
  expect(only('turn', 'tools')[0].files).toEqual(['/tmp/demo-repo/notes.md', path])
})

test('questions, plans and refusals keep their substance', () => {
  expect(only('step', 'ask-user-question')).toMatchObject([
    {
      action: { questions: [{ question: 'Which greeting?' }] },
      observation: { answers: { 'Which greeting?': 'Hello' } },
    },
  ])
  expect(only('step', 'exit-plan-mode')[1].action).toEqual({
    kind: 'PlanAction',
    plan: '# Plan\n\n1. Edit the greeting\n',
    path: '/tmp/demo-home/.claude/plans/plan-make-a-plan-reactive-boole.md',
  })
  expect(only('step', 'approvals')[1].observation).toMatchObject({
    kind: 'UserRejectObservation',
    rejection_source: 'user',
  })
  expect(only('step', 'hook-guard')[1].observation).toMatchObject({
    kind: 'UserRejectObservation',
    rejection_source: 'hook',
  })
})

test('to-dos are whole lists', () => {
  const lists = (name) => only('step', name).map((step) => step.observation.task_list)
  const task = { title: 'Edit greeting', notes: 'Make it friendlier' }
  expect(lists('tasks')).toEqual([[{ ...task, status: 'todo' }], [{ ...task, status: 'done' }]])
  expect(lists('todo')).toEqual([
    [
      { title: 'Read code', status: 'done' },
      { title: 'Edit greeting', status: 'in_progress' },
    ],
  ])
})

test('a background subagent runs on past the end of its turn', () => {
  const lines = recorded('subagent-background')
  const firstTurn = lines.slice(0, lines.findIndex((line) => line.includes('"type":"result"')) + 1)
  expect(itemsOf(firstTurn)[0]).toMatchObject({ state: 'running', background: true, action: { kind: 'TaskAction' } })
})

describe('usage', () => {
  /** Every scripted model call in the recordings costs the same. */
  const calls = (n) => ({
    inputTokens: 1200 * n,
    outputTokens: 42 * n,
    cachedTokens: 300 * n,
    costUsd: expect.closeTo(0.0057 * n, 9),
  })
  const older = (name) =>
    recorded(name).map((line) => ({ ...JSON.parse(line), model_usage_since_last_result: undefined }))
  const usageIn = (lines) => itemsOf(lines).flatMap((item) => item.usage ?? [])

  test.each([
    ['two-turns', [1, 1]],
    ['resume', [1]],
    ['subagent-background', [2, 3]],
  ])("in %s is each turn's own, on older CLIs too", (name, counts) => {
    expect(usageIn(recorded(name))).toEqual(counts.map(calls))
    expect(usageIn(older(name))).toEqual(counts.map(calls))
  })

  test('includes a subagent, which on older CLIs takes a driver that knows the conversation is new', () => {
    expect(usageIn(recorded('subagent'))).toEqual([calls(4)])
    const { receive, events } = looseDriver()
    receive(...older('subagent'))
    expect(events.flatMap((event) => event.usage ?? [])).toEqual([calls(4)])
  })
})

test('the file that holds a plan is not among the turn’s files', () => {
  expect(only('turn', 'exit-plan-mode')).toMatchObject([{ files: [] }])
})
