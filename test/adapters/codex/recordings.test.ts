import { expect, test } from 'vitest'
import { codexAdapter } from '#adapters/codex/index.ts'
import { textOf } from '#core/transcript/content.ts'
import { transcriptOf } from '../../support/transcript.ts'
import { RECORDINGS, recorded } from './recorded.ts'

const itemsIn = (name) => transcriptOf(codexAdapter.format, recorded(name))

function outline({ kind, text, parent, state, action, outcome, usage }) {
  const indent = parent ? '  ' : ''
  if (kind === 'step') {
    const about = action.command ?? action.changes?.[0].path ?? action.tool_name ?? action.prompt
    return `${indent}${action.kind} ${state}: ${about}`
  }
  if (kind !== 'turn') return `${indent}${kind}: ${text}`
  return [`${outcome} ${usage.inputTokens}+${usage.cachedTokens}/${usage.outputTokens}`, text]
    .filter(Boolean)
    .join(': ')
}

/** Every recorded model call used 900 tokens of input, 300 from the cache and 42 of output. */
const after = (calls, outcome = 'completed') => `${outcome} ${900 * calls}+${300 * calls}/${42 * calls}`

const THOUGHT = 'thinking: The user wants a short tour. I will look at the repo first.'
const MARKDOWN =
  'assistant: ## Résumé ✅\n\nHello **wörld** — 日本語 🚀\n\n- one\n- `two`\n\n```js\nconsole.log("ok");\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n'
const TOUR = [
  THOUGHT,
  'assistant: Let me look around.',
  'TerminalAction done: echo "héllo from bash"; sleep 0.4; echo more',
  'TerminalAction failed: ls no-such-file',
  'TerminalAction done: cat src/greet.js',
  'PatchAction done: /tmp/demo-repo/notes.md',
  'PatchAction done: /tmp/demo-repo/src/greet.js',
  'TerminalAction done: grep -rn TODO src',
  'TerminalAction done: ls src',
  'TaskTrackerAction done: plan',
  'MCPToolAction done: kubectl_apply',
  MARKDOWN,
  after(10),
]

const EXPECTED = {
  approvals: [
    'TerminalAction done: touch allowed.txt',
    'assistant: Done.',
    after(2),
    'TerminalAction denied: touch denied.txt',
    'assistant: Understood, skipped.',
    after(2),
  ],
  'code-mode': ['TerminalAction done: touch allowed.txt', 'assistant: Done.', after(2)],
  'error-401': [
    "notice: The model's server refused the credentials. Trying again (1 of 1).",
    "failed 0+0/0: Codex's sign-in or API key was refused. Sign in or correct the key, then send your message again. “codex login” signs you in from a terminal.",
  ],
  'error-429': [
    "notice: The model's server is limiting requests. Trying again (1 of 1).",
    'failed 0+0/0: You have reached a Codex rate limit. Wait a while or choose another model, then send your message again.',
  ],
  hello: [THOUGHT, MARKDOWN, after(1)],
  interrupt: [
    'assistant: This answer streams slowly so that it can be interrupted. This answer st',
    after(0, 'interrupted'),
    'assistant: Second turn answer.',
    after(1),
  ],
  // The recording does not show that the interrupt came before Codex declined the step; a live log does.
  'interrupt-approval': ['TerminalAction denied: touch allowed.txt', after(1, 'interrupted')],
  'output-schema': ['assistant: {"title":"Demo"}', after(1)],
  resume: ['assistant: Resumed. Earlier turn in context: true', after(1)],
  'resume-unknown': [
    'failed 0+0/0: Codex no longer has this conversation, so its earlier context is gone. Start afresh to go on.',
  ],
  subagent: [
    'TaskAction done: [[child]] List the files.',
    '  TerminalAction done: ls src',
    '  assistant: One file: greet.js',
    'assistant: The subagent finished.',
    after(5),
  ],
  tools: TOUR,
  'tools-on-request': TOUR,
  'write-stdin': [
    'TerminalAction done: bash --norc',
    'TerminalAction done: touch typed.txt; exit\n',
    'assistant: Done.',
    after(3),
  ],
}

test.each(RECORDINGS)('the transcript of %s', (name) => {
  expect(itemsIn(name).map(outline)).toEqual(EXPECTED[name])
})

test('steps carry their output, exit codes, diffs and to-dos', () => {
  const items = itemsIn('tools')
  const [echo, missing, , added, edited, , , plan, mcp] = items.filter(({ kind }) => kind === 'step')
  expect(textOf(echo.observation.content)).toBe('héllo from bash\nmore\n')
  expect(missing.observation.exit_code).toBe(2)
  expect(added.action.changes[0].diff).toBe(
    '--- /dev/null\n+++ /tmp/demo-repo/notes.md\n@@ -0,0 +1,3 @@\n+# Notes\n+\n+Café ☕\n',
  )
  expect([added.lines, edited.lines]).toEqual([
    { added: 3, removed: 0 },
    { added: 1, removed: 1 },
  ])
  expect(plan.observation.task_list).toEqual([
    { title: 'Read code', status: 'done' },
    { title: 'Edit greeting', status: 'in_progress' },
  ])
  expect(mcp.action).toMatchObject({ server: 'demo', data: { manifest: 'deploy.yaml', context: 'prod' } })
  expect(items.at(-1)).toMatchObject({
    files: ['/tmp/demo-repo/notes.md', '/tmp/demo-repo/src/greet.js'],
    durationMs: 2829,
  })
})
