import { applyPatch } from 'diff'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fileChangeOf } from '#adapters/codex/changes.ts'
import { scriptOf } from '#adapters/codex/script.ts'
import { item, itemsOf, note, turn } from './recorded.ts'

const RUNS = { seed: 1773, numRuns: 500 }
const textsOf = (messages) => itemsOf(messages).map(({ text }) => text)

describe('the parser', () => {
  test('an MCP result keeps its text and images', () => {
    const content = [
      { type: 'text', text: 'A chart' },
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      { type: 'resource_link', uri: 'file:///chart.csv' },
    ]
    const call = { type: 'mcpToolCall', id: 'c', server: 's', tool: 'plot', status: 'completed', result: { content } }
    expect(itemsOf([item('completed', call)])[0].observation.content).toEqual([
      { type: 'text', text: 'A chart' },
      { type: 'image', image_urls: ['data:image/png;base64,AAAA'] },
      { type: 'text', text: 'file:///chart.csv' },
    ])
  })

  test('a web search learns its query when it ends, and opening a page is a fetch', () => {
    const items = itemsOf([
      item('started', { type: 'webSearch', id: 'a', query: '' }),
      item('completed', { type: 'webSearch', id: 'a', query: 'trains' }),
      item('completed', { type: 'webSearch', id: 'b', action: { type: 'openPage', url: 'https://example.com' } }),
    ])
    expect(items).toMatchObject([
      { state: 'done', action: { kind: 'WebSearchAction', query: 'trains' } },
      { state: 'done', action: { kind: 'WebFetchAction', url: 'https://example.com' } },
    ])
  })

  test('the parts of a thought are paragraphs, while it streams and after', () => {
    const streamed = ['One', 'Two'].flatMap((delta, summaryIndex) => [
      note('item/reasoning/summaryPartAdded', { itemId: 'r', summaryIndex }),
      note('item/reasoning/summaryTextDelta', { itemId: 'r', delta }),
    ])
    const whole = item('completed', { type: 'reasoning', id: 'r', summary: ['One', 'Two'] })
    expect([textsOf(streamed), textsOf([...streamed, whole])]).toEqual([['One\n\nTwo'], ['One\n\nTwo']])
  })

  test('retries are one warning, a repeated warning is shown once, and stray text is kept', () => {
    const retry = (n) => note('error', { willRetry: true, error: { message: `Reconnecting... ${n}/5` } })
    const warnings = [note('configWarning', { summary: 'A typo.' }), note('warning', { message: 'A typo.' })]
    expect(textsOf([...warnings, retry(1), retry(2), 'Update available!'])).toEqual([
      'A typo.',
      'The connection to the model failed. Trying again (2 of 5).',
      'Update available!',
    ])
  })

  test('a subagent may speak before its start is reported, and a later turn of it gets a step of its own', () => {
    const spawn = { type: 'collabAgentToolCall', id: 's', tool: 'spawnAgent', prompt: 'Look.' }
    const says = (text) => item('completed', { type: 'agentMessage', id: text, text }, 'child')
    const [first, early, second, late] = itemsOf([
      item('started', { ...spawn, status: 'inProgress' }),
      says('Early'),
      item('completed', { ...spawn, status: 'completed', receiverThreadIds: ['child'] }),
      turn('completed', 'completed', 'child'),
      says('Late'),
      turn('completed', 'failed', 'child'),
    ])
    expect([early.parent, late.parent]).toEqual([first.id, second.id])
    expect([first.state, second.state]).toEqual(['done', 'failed'])
  })

  test('the diff of an added or deleted file gives back its text', async () => {
    const text = fc.array(fc.constantFrom('a', 'é', '\n', '+', '-- ', '@@', ' ', '\\'), { minLength: 1 })
    await fc.assert(
      fc.property(text, (parts) => {
        const diffOf = (type) => fileChangeOf({ path: 'f', kind: { type }, diff: parts.join('') }).diff
        expect(applyPatch('', diffOf('add'))).toBe(parts.join(''))
        expect(applyPatch(parts.join(''), diffOf('delete'))).toBe('')
      }),
      RUNS,
    )
  })
})

describe("the script in Codex's shell line", () => {
  test('it is unquoted exactly, however its pieces were quoted', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab \n\t\'"\\$`!*~#;|(){}=é'), minLength: 1 })
    const quote = ([piece, double]) =>
      double || piece.includes("'") ? `"${piece.replace(/["\\$`]/g, '\\$&')}"` : `'${piece}'`
    await fc.assert(
      fc.property(fc.array(fc.tuple(text, fc.boolean()), { minLength: 1 }), (pieces) => {
        expect(scriptOf(`/bin/zsh -lc ${pieces.map(quote).join('')}`)).toBe(pieces.map(([piece]) => piece).join(''))
      }),
      RUNS,
    )
  })

  test.each([
    './bash -c ls',
    '/project/bin/bash -c ls',
    '/bin/bash -c ls extra',
    '/bin/bash -ic ls',
    '/bin/bash -c ls; touch a',
    '/bin/bash -c "$SCRIPT"',
    "/bin/bash -c 'unclosed",
    'powershell.exe -Command ls',
  ])('%s stays whole', (line) => {
    expect(scriptOf(line)).toBe(line)
  })
})
