import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { formatOf } from '#adapters/registry.ts'
import { action, observation } from '#core/transcript/tools.ts'
import { claudeRecords } from '../support/claude-records.ts'
import { mangledRuns } from '../support/mangle.ts'
import { record, transcriptOf } from '../support/transcript.ts'

const sample = (name) =>
  readFileSync(new URL(`../fixtures/history/${name}.jsonl`, import.meta.url), 'utf8')
    .trimEnd()
    .split('\n')

const itemsOf = (agent, lines) =>
  transcriptOf(formatOf(`${agent}-history`), [
    ...lines.map((line) => ({ stream: 'stdout', text: typeof line === 'string' ? line : JSON.stringify(line) })),
    record({ type: 'exit', reason: 'exited' }),
  ])

function describeItem(item) {
  if (item.kind === 'turn') return `turn ${item.outcome}`
  return item.kind === 'step' ? `${item.action.kind} ${item.state}` : `${item.kind}: ${item.text}`
}
const outline = (agent, lines) => itemsOf(agent, lines).map(describeItem)

const STEPS = {
  claude: ['TerminalAction done', 'FileEditorAction done', 'FileEditorAction done'],
  codex: ['TerminalAction done', 'PatchAction done'],
}
const calls = (count, input) => ({
  inputTokens: count * input,
  cachedTokens: count * 300,
  outputTokens: count * 42,
  costUsd: 0,
})
const USAGE = { claude: [4, 1, 1].map((n) => calls(n, 1200)), codex: [3, 1, 1].map((n) => calls(n, 900)) }

describe.each(['claude', 'codex'])('%s', (agent) => {
  const lines = sample(agent)
  const whole = [
    'user: [[edit]] Improve the greeting',
    'thinking: The user wants a short tour. I will look at the repo first.',
    'assistant: Let me look.',
    ...STEPS[agent],
    'assistant: Second turn answer.',
    'turn completed',
    'user: [[resumed]] Remember?',
    'assistant: Resumed. Earlier turn in context: true',
    'turn completed',
    'user: [[back]] And now?',
    'assistant: Terminal turn in context: true',
    'turn completed',
  ]

  test('each message and each model call counts once', () => {
    expect(formatOf(`${agent}-history`).imported).toBe(true)
    expect(outline(agent, lines)).toEqual(whole)
    const turns = itemsOf(agent, lines).filter(({ kind }) => kind === 'turn')
    expect(turns.map(({ usage }) => usage)).toEqual(USAGE[agent])
  })

  test('steps have their command, output and diff, and items the time of their record', () => {
    const items = itemsOf(agent, lines)
    const steps = items.filter(({ kind }) => kind === 'step')
    expect(steps[0].action.command).toBe('cat README.md')
    expect(steps[0].observation.content[0].text).toContain('A tiny demo repo.')
    expect(JSON.stringify(steps.at(-1))).toContain('+  return `Hello, ')
    expect(items[0].ts).toBe(Date.parse(`2026-12-25T05:${agent === 'claude' ? '14:02.589' : '16:12.959'}Z`))
  })

  test('a BOM, CRLF, blank lines and records written twice change nothing', () => {
    const untidy = lines.flatMap((line) => [`\ufeff${line}\r`, '', line])
    expect(outline(agent, untidy)).toEqual(whole)
  })

  test('a file that a kill cut off ends in an interrupted turn', () => {
    const answer = lines.findIndex((line) => line.includes('Terminal turn in context'))
    const cut = [...lines.slice(0, answer), lines[answer].slice(0, 80)]
    expect(outline(agent, cut)).toEqual([...whole.slice(0, -2), expect.stringContaining('damaged'), 'turn interrupted'])
  })

  test('mangled lines give only well-formed entries', async () => {
    const ts = '2026-01-01T00:00:00.000Z'
    await fc.assert(
      fc.property(mangledRuns([lines, sample(`${agent}-eventful`)]), (mangled) => {
        const parser = formatOf(`${agent}-history`).createParser()
        for (const entry of [...mangled.flatMap((line) => parser.parse(line, 'stdout', ts)), ...parser.flush(ts)]) {
          expect(Date.parse(entry.ts)).not.toBeNaN()
          if ('text' in entry) expect(entry.text).toBeTypeOf('string')
          if (entry.kind === 'tool_call') action.parse(entry.action)
          if (entry.kind === 'tool_result') observation.parse(entry.observation)
          if (entry.kind === 'result') expect(entry.inputTokens + entry.outputTokens).toBeGreaterThanOrEqual(0)
        }
      }),
      { seed: 61_204, numRuns: 200 },
    )
  })
})

test('Claude: a refusal, a stop, a failure, commands and a compaction', () => {
  const lines = sample('claude-eventful')
  expect(outline('claude', lines)).toEqual([
    'user: [[make]] Denied',
    'TerminalAction interrupted',
    'turn interrupted',
    'user: [[slow]] Stopped',
    'assistant: A long answer t',
    'turn interrupted',
    'user: [[bad]] Failed',
    'turn failed',
    'user: [[first]] Again',
    'assistant: Noted the apples.',
    'turn completed',
    'user: !echo hi',
    'stdout: hi',
    'assistant: Noted the apples.',
    'turn completed',
    'user: /rename pears',
    'stdout: Session renamed to: pears',
    expect.stringMatching(/^notice: The conversation was compacted/),
    'user: [[there]] After',
    'assistant: The terminal knows the start: true.',
    'turn completed',
  ])
  expect(itemsOf('claude', lines).find(({ outcome }) => outcome === 'failed').text).toBe('API Error: 400 Nope')
})

test('Codex: a plan, a new file, a failed command, a stop, a failure and a compaction', () => {
  const lines = sample('codex-eventful')
  expect(outline('codex', lines)).toEqual([
    'user: [[work]] Work',
    'TaskTrackerAction done',
    'PatchAction done',
    'TerminalAction failed',
    'assistant: Done.',
    'turn completed',
    'user: [[slow]] Stopped',
    'turn interrupted',
    'user: [[bad]] Failed',
    'turn failed',
    'user: [[first]] Again',
    'assistant: Noted the apples.',
    'turn completed',
    expect.stringMatching(/^notice: The conversation was compacted/),
    'turn completed',
  ])
  const [, plan, patch, command] = itemsOf('codex', lines)
  expect(plan.action.task_list).toEqual([{ title: 'One', status: 'in_progress' }])
  expect(patch.action.changes).toMatchObject([{ change: 'add', diff: expect.stringContaining('\n+hello\n') }])
  expect([command.action.command, command.observation.exit_code]).toEqual([`echo "it's"; exit 2`, 2])
})

test.each([
  'Tool permission request failed: AbortError: Tool permission stream closed before response received',
  "[Tool call interrupted: the session ended before this call's result was recorded, so its outcome is unknown.]",
])('a call that Claude Code ends with “%s” was interrupted, and without its call it is no step', (content) => {
  const { user, call } = claudeRecords()
  const ending = user([{ type: 'tool_result', tool_use_id: 'a', is_error: true, content }], {
    permissionDecision: { decision: 'reject' },
  })
  expect(outline('claude', [call('a', 'Bash', { command: 'mkdir later' }), ending])[0]).toBe(
    'TerminalAction interrupted',
  )
  expect(itemsOf('claude', [ending])).toEqual([])
})
