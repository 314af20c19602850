import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { classifyCall } from '#core/parsers/classify.ts'
import { createNormaliser } from '#core/parsers/normalise.ts'
import { sandboxedBuilder } from '#core/parsers/run-builder.ts'
import { plainText } from '#core/transcript/plain-text.ts'

const normalise = (...entries) => createNormaliser()(entries).entries

test('both dialects give the same entry', () => {
  const entry = { kind: 'assistant', ts: 't', text: 'Hi', delta: false }
  expect(normalise({ type: 'text', content: 'Hi', ts: 't' }, { kind: 'assistant', text: 'Hi', ts: 't' })).toEqual([
    entry,
    entry,
  ])
})

test.each([[[42]], [[null]], [[{ kind: 'assistant' }]], [[{ kind: 'approval', text: '' }]], ['text'], [null]])(
  '%j is nonsense',
  (output) => {
    expect(createNormaliser()(output)).toEqual({ entries: [], fault: expect.any(String) })
  },
)

test.each([
  ['Bash', { command: 'ls' }, 'TerminalAction'],
  ['run_shell_command', { cmd: 'ls' }, 'TerminalAction'],
  ['command_execution', { command: ['ls', '-l'] }, 'TerminalAction'],
  ['readFile', { filePath: 'a' }, 'FileEditorAction'],
  ['str_replace_editor', { path: 'a', old_str: 'b', new_str: 'c' }, 'FileEditorAction'],
  ['TodoWrite', { todos: [{ content: 'a', status: 'completed' }] }, 'TaskTrackerAction'],
  ['web_search', { query: 'a' }, 'WebSearchAction'],
  ['search_files', { pattern: 'a' }, 'GrepAction'],
  ['mcp__k8s__run', { command: 'apply' }, 'MCPToolAction'],
  ['run_report', { id: 1 }, undefined],
  ['thread', { path: 'a' }, undefined],
  ['Bash', null, undefined],
])('%s with %j is a %s', (name, input, kind) => {
  expect(classifyCall(name, input)?.kind).toBe(kind)
})

function build(lines, outputs, format = plainText) {
  const input = []
  const mistakes = []
  function parse(batch) {
    input.push(...batch.map(([line]) => line))
    return {
      outputs: outputs.map((output) => (output ? JSON.stringify(output) : { message: 'no', place: 'p.js:1:2' })),
    }
  }
  const builder = sandboxedBuilder(format, { file: 'p.js' }, { parse }, ({ text }) => mistakes.push(text))
  builder.add(lines.map(([stream, text], position) => ({ stream, text, position, ts: 0 })))
  return { input, mistakes, items: builder.take().changed }
}

const exit = ['console', JSON.stringify({ type: 'exit', reason: 'idle' })]

test('the parser gets each raw line of stdout; what it throws on stays plain, and its flush comes last', () => {
  const { input, items, mistakes } = build(
    [['stdin', 'in'], ['stdout', ' call \r'], ['stdout', ' '], ['stderr', 'oops'], ['stdout', 'odd'], exit],
    [
      [{ kind: 'tool_call', name: 'shell', input: { command: 'ls' } }],
      null,
      null,
      [{ kind: 'tool_result', content: 'a.txt' }],
    ],
  )
  expect(input).toEqual([' call ', ' ', 'odd'])
  expect(mistakes).toEqual(['p.js:1:2: On the line “odd” it threw no'])
  expect(items).toMatchObject([
    { state: 'done', action: { kind: 'TerminalAction' }, observation: { kind: 'TerminalObservation' } },
    { kind: 'stderr', text: 'oops' },
    { kind: 'stdout', text: 'odd' },
  ])
})

test('a result with no id is typed by the call that it is paired with', () => {
  const result = { kind: 'tool_result', content: 'ok' }
  const entries = [
    { kind: 'tool_call', name: 'shell', input: { command: 'ls' } },
    { kind: 'tool_call', name: 'write', input: { path: 'a', content: 'b' } },
    result,
    result,
  ]
  const { items } = build([['stdout', 'line']], [entries])
  expect(items.map(({ action, observation }) => [action.kind, observation.kind])).toEqual([
    ['TerminalAction', 'TerminalObservation'],
    ['FileEditorAction', 'FileEditorObservation'],
  ])
})

test.each([
  [[{ kind: 'asistant', text: '' }], 'gave the unknown kind “asistant”'],
  [['line'], 'gave an entry with no kind'],
  [[{ kind: 'init' }, { kind: 'user' }], 'gave an entry of the kind “user” whose text is not a string'],
  [[{ type: 'text' }], 'gave an entry of the kind “assistant” whose text is not a string'],
])('the fault in %j is told', (output, fault) => {
  expect(createNormaliser()(output).fault).toBe(fault)
})

test('an entry that is invalid is told, and costs no other', () => {
  const { items, mistakes } = build([['stdout', 'end']], [[{ kind: 'assistant' }, { kind: 'result' }]])
  expect(items).toMatchObject([{ kind: 'turn', outcome: 'completed' }])
  expect(mistakes).toEqual([expect.stringMatching(/^p.js: On the line “end” .* whose text is not a string/)])
})

test.each([
  [{ isError: 2, errors: 'No luck.' }, true, ['No luck.']],
  [{ isError: 'yes', errors: ['One', { message: 'Two' }, null, 3] }, true, ['One', 'Two', '3']],
  [{ isError: 0, errors: null }, false, []],
  [{}, false, []],
])('a result with %j is read as it was meant', (fields, isError, errors) => {
  const entries = normalise({ kind: 'result', ...fields }, { kind: 'tool_result', ...fields })
  expect(entries).toMatchObject([{ isError, errors }, { isError }])
})

test('a blank line reaches the parser of a protocol too, and is not passed on between its messages', () => {
  const lines = ['a', '', '  b', ''].map((text) => ['stdout', text])
  const said = lines.map(([, text]) => [{ kind: 'assistant', delta: true, text: `${text}\n` }])
  const { items } = build(lines, said.with(3, [{ kind: 'stdout', text: '' }]), { ...plainText, plain: false })
  expect(items).toMatchObject([{ text: 'a\n\n  b\n' }])
})

test('whatever a parser gives, the items are well-formed', async () => {
  const kind = fc.constantFrom(
    'assistant',
    'user',
    'system',
    'tool_call',
    'tool_result',
    'tool_progress',
    'result',
    'diff',
    'init',
  )
  const value = fc.oneof(fc.constantFrom('a', 'bash', 'edit'), fc.jsonValue({ maxDepth: 2 }))
  const fields = [
    'text',
    'name',
    'input',
    'toolUseId',
    'content',
    'key',
    'parentKey',
    'delta',
    'ts',
    'action',
    'errors',
  ]
  const entry = fc.record(
    { kind, ...Object.fromEntries(fields.map((field) => [field, value])) },
    { requiredKeys: ['kind'] },
  )
  await fc.assert(
    fc.property(fc.array(fc.array(entry, { maxLength: 2 })), (outputs) => {
      for (const item of build(
        outputs.map(() => ['stdout', 'line']),
        outputs,
      ).items) {
        expect(Number.isFinite(item.ts)).toBe(true)
        if (item.kind !== 'turn') expect(typeof (item.kind === 'step' ? item.toolName : item.text)).toBe('string')
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})
