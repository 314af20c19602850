import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { markdownOf } from '#main/host/history/export/markdown.ts'
import { fileNameOf } from '#main/host/history/export/save.ts'
import { PIXEL_URL } from '../../support/pixel.ts'

const session = { title: 'Fix *it*', agent: 'claude_local', folder: '/srv/shop', createdAt: Date.UTC(2026, 2, 4, 10) }
const documentOf = (items, more?) =>
  [
    ...markdownOf(
      { ...session, ...more },
      items.map(({ depth = 0, ...item }) => ({ depth, item: { ts: session.createdAt, ...item } })),
    ),
  ].join('')
const said = (text) => ({ is_error: false, content: [{ type: 'text', text }] })
const step = (action, observation?, more?) => ({
  kind: 'step',
  state: 'done',
  toolName: 'Tool',
  action,
  observation,
  ...more,
})

test('a session reads in order, with a subagent’s work between its request and its result', () => {
  const items = [
    { kind: 'user', text: 'Look at Vec<T>', attachments: [{ url: PIXEL_URL }] },
    step({ kind: 'TaskAction', prompt: 'Count them', description: 'Count' }, said('Two.')),
    step(
      { kind: 'TerminalAction', command: 'ls' },
      { kind: 'TerminalObservation', ...said('\x1b[31ma\x1b[0m\n```'), exit_code: 2 },
      { depth: 1 },
    ),
    step({ kind: 'PatchAction', changes: [{ path: 'a.js', change: 'update', diff: '-a\n+b' }] }),
    { kind: 'assistant', text: '**Done**: `<b>` stays.' },
    { kind: 'turn', outcome: 'failed', text: 'Overloaded' },
  ]
  expect(documentOf(items).split('\n').filter(Boolean)).toEqual([
    '# Fix \\*it\\*',
    '- Agent: Claude Code',
    '- Folder: `/srv/shop`',
    '- Started: 2026-03-04 10:00 UTC',
    '## You, 2026-03-04 10:00 UTC',
    '> Look at Vec\\<T>',
    `![Image](${PIXEL_URL})`,
    '## Claude Code',
    '**Delegated** `Count`',
    '> Count them',
    ...['> **Ran** `ls` · exit 2', '>', '> ````text', '> a', '> ```', '> ````'],
    ...['```text', 'Two.', '```'],
    '**Edited** `a.js`',
    ...['`a.js` (update)', '```diff', '-a', '+b', '```'],
    '> **Done**: `<b>` stays.',
    '*The turn failed.*',
    '> Overloaded',
  ])
})

test('no text becomes markup, ends its block or drives a terminal', async () => {
  const pieces = [
    '`',
    '```',
    '~~~',
    '\n',
    '\r',
    '\n\n',
    '    ',
    '\t',
    '\\',
    '> ',
    '- ',
    '## You',
    'a',
    '|',
    '\x1b[2J',
    '\x07',
    '<!--',
    '<script>',
    '<img src=x>',
    '![a](http://a.test/b)',
    '[a](javascript:b)',
    '[a]: http://a.test',
    '![a]',
    '<file:///a>',
  ]
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => parts.join(''))
  await fc.assert(
    fc.property(texts, (text) => {
      const document = documentOf(
        [
          { kind: 'user', text, attachments: [{ url: text }] },
          step({ kind: 'TerminalAction', command: text }, said(text), {
            decision: { by: 'user', verdict: 'deny', reason: text },
          }),
          { kind: 'assistant', text, depth: 1 },
          step({ kind: 'TaskTrackerAction', task_list: [{ title: text, status: 'todo' }] }),
          { kind: 'notice', level: 'info', text },
          { kind: 'user', text: 'Last' },
        ],
        { title: text, folder: text },
      )
      expect(text.includes('\t') ? document.replaceAll('\t', '') : document).not.toMatch(/[^\P{Cc}\n]/u)
      const tokens = marked.lexer(document)
      expect(tokens.filter(({ type }) => type === 'heading')).toHaveLength(4)
      expect(tokens.findLast(({ type }) => type !== 'space').text).toBe('Last')
      expect(marked.parse(document)).not.toMatch(/<script|<img|<!--|href="(?!http)/)
    }),
    { seed: 4711, numRuns: 400 },
  )
})

test('a title becomes a name that any system takes', () => {
  expect(['../Café: a/b?', '***'].map((title) => fileNameOf(title, 'md'))).toEqual(['Café-a-b.md', 'session.md'])
})

test('a quotation keeps the tab stops of its text, so HTML that a tab made code stays code', () => {
  expect(documentOf([{ kind: 'user', text: 'Why?\n\n\t<img src=x>', depth: 1 }])).toContain('\n  >   > \t<img src=x>')
})

test('a decision reads as in the inbox, and its reason comes once', () => {
  const linesOf = (state, decision, observation?) =>
    documentOf([step({ kind: 'TerminalAction', command: 'ls' }, observation, { state, decision })])
      .split('\n')
      .filter((line) => line.includes('`ls`') || line.includes('Not now'))
  const denial = { verdict: 'deny', by: 'user', reason: 'Not now' }
  expect(linesOf('done', { verdict: 'allow', by: 'rule' })).toEqual(['**Ran** `ls` · Allowed by a rule'])
  expect(linesOf('interrupted', { verdict: 'expired' })).toEqual(['**Did not run** `ls` · Expired unanswered'])
  expect(linesOf('denied', denial)).toEqual(['**Did not run** `ls` · Denied by you: Not now'])
  expect(linesOf('denied', denial, said('The user said: Not now'))).toEqual([
    '**Did not run** `ls` · Denied by you',
    'The user said: Not now',
  ])
})
