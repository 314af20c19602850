import { expect, test } from 'vitest'
import { createTranscriptBuilder } from '#core/transcript/builder.ts'
import { describeStep, verbOf } from '#core/transcript/describe.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import { growthPatches, previewOf } from '#core/transcript/preview.ts'
import { record, transcriptOf } from '../../support/transcript.ts'

/** A format whose lines are the entries themselves. */
const entries = {
  id: 'entries',
  version: 1,
  createParser: () => ({ parse: (line, _, ts) => [{ ts, ...JSON.parse(line) }] }),
}
const out = (entry) => ({ stream: 'stdout', text: JSON.stringify(entry) })
const delta = (text, more) => out({ kind: 'assistant', delta: true, text, ...more })
const call = (toolUseId, more) => out({ kind: 'tool_call', name: 'Tool', input: {}, toolUseId, ...more })
const result = (toolUseId, more) => out({ kind: 'tool_result', toolUseId, content: 'ok', isError: false, ...more })
const turnEnd = out({ kind: 'result', text: '', errors: [], isError: false })
const decision = (verdict, toolCallId) => record({ type: 'decision', decision: { verdict, by: 'user', toolCallId } })
const prompt = record({ type: 'prompt', text: 'Go' })
const build = (...lines) => transcriptOf(entries, lines)

test('neighbouring deltas join, and anything between them starts a new message', () => {
  const items = build(delta('a'), delta('b'), call('1'), delta('c'))
  expect(items.map(({ id, text }) => [id, text])).toEqual([
    ['0.0', 'ab'],
    ['2.0', undefined],
    ['3.0', 'c'],
  ])
})

test('a keyed entry replaces its deltas in their place', () => {
  const items = build(
    delta('He', { key: 'k' }),
    call('1'),
    delta('l', { key: 'k' }),
    out({ kind: 'assistant', key: 'k', text: 'Hello' }),
  )
  expect(items).toMatchObject([{ id: '0.0', text: 'Hello' }, { kind: 'step' }])
})

test('a result pairs by id, else with the newest running call, else stands alone', () => {
  const items = build(call('1'), call('2'), call('3'), result('1'), result('', { isError: true }), result('unknown'))
  expect(items.map(({ toolCallId, state }) => `${toolCallId} ${state}`)).toEqual([
    '1 done',
    '2 running',
    '3 failed',
    'unknown done',
  ])
})

test('a nonzero exit is a failure even when the agent calls it a success', () => {
  const observation = { kind: 'TerminalObservation', is_error: false, content: [], exit_code: 2 }
  expect(build(call('1'), result('1', { observation }))[0].state).toBe('failed')
})

test('a decision finds its step before or after it, and waiting is not counted as running', () => {
  expect(build(decision('deny', '1'), call('1'), result('1'))[0].state).toBe('denied')
  expect(build(call('1'), delta('…'), delta('…'), decision('allow', '1'), result('1'))[0].durationMs).toBe(1000)
})

test('the end of a turn stops its steps, but not a background one or those inside it', () => {
  const items = build(call('1'), call('2', { background: true }), call('3', { parentKey: '2' }), turnEnd)
  expect(items).toMatchObject([
    { state: 'interrupted' },
    { state: 'running', children: 1 },
    { state: 'running', parent: '1.0' },
    { kind: 'turn' },
  ])
})

test('an exit leaves nothing running, and marks a turn only if one was open', () => {
  const quit = record({ type: 'exit', reason: 'quit' })
  expect(build(prompt, call('1', { background: true }), quit).slice(1)).toMatchObject([
    { state: 'interrupted' },
    { outcome: 'interrupted' },
  ])
  expect(build(prompt, turnEnd, quit).map(({ kind }) => kind)).toEqual(['user', 'turn'])
})

test('a turn lists the files that were really changed', () => {
  const edit = (path) => ({
    action: { kind: 'FileEditorAction', command: 'str_replace', path, old_str: 'a\nb', new_str: 'a\nc\nd' },
  })
  const items = build(
    call('1', edit('/a')),
    result('1'),
    call('2', edit('/b')),
    result('2', { isError: true }),
    turnEnd,
  )
  expect(items[0].lines).toEqual({ added: 2, removed: 1 })
  expect(items.at(-1).files).toEqual(['/a'])
})

test('a line that the parser throws on is shown as it is, and a replayed one not at all', () => {
  const items = build({ stream: 'stdout', text: 'not JSON\r' }, { ...delta('old'), replayed: true }, delta('new'))
  expect(items).toMatchObject([{ kind: 'stdout', text: 'not JSON' }, { text: 'new' }])
})

test('plain output keeps its blank lines, marks stderr, and reports the exit', () => {
  const lines = ['a', '', 'b'].map((text) => ({ stream: 'stdout', text }))
  const items = transcriptOf(plainText, [
    ...lines,
    { stream: 'stderr', text: 'oops' },
    record({ type: 'exit', reason: 'exited', code: 0 }),
  ])
  expect(items.map(({ kind, text }) => [kind, text])).toEqual([
    ['stdout', 'a\n\nb'],
    ['stderr', 'oops'],
    ['notice', 'Exited with code 0.'],
  ])
})

test('a delta is reported as itself, however long the message already is', () => {
  const builder = createTranscriptBuilder(entries)
  builder.add({ ...delta('x'.repeat(200_000)), ts: 0, position: 0 })
  builder.take()
  builder.add({ ...delta('more'), ts: 0, position: 1 })
  const { changed, grown } = builder.take()
  expect(changed).toEqual([])
  expect(growthPatches(grown)).toEqual([{ op: 'append', id: '0.0', at: 200_000, text: 'more' }])
})

test('a preview is small, whole in its characters, and says how much there is', () => {
  const [small, big] = build(
    call('1'),
    call('2', { input: { list: Array(5000).fill('a') } }),
    result('2', { content: `a${'🚀'.repeat(1e6)}` }),
  )
  expect(previewOf(small)).toBe(small)
  const preview = previewOf(big)
  expect(JSON.stringify(preview).length).toBeLessThan(1500)
  expect(preview.observation.content[0].text.isWellFormed()).toBe(true)
  expect(preview.fullSize).toBe(JSON.stringify(big).length)
})

test('a step whose request was open at a crash did not run, and one that was allowed may have', () => {
  const asked = (toolCallId) => record({ type: 'asked', tool: 'Tool', toolCallId, summary: '' })
  const crash = record({ type: 'exit', reason: 'crash' })
  const [, allowed, open, turn] = build(
    prompt,
    call('1'),
    asked('1'),
    decision('allow', '1'),
    asked('2'),
    call('2'),
    crash,
  )
  expect([allowed, open].map((step) => verbOf(step, describeStep(step).verb, false))).toEqual(['Using', 'Did not use'])
  expect(turn.text).toBe('Signalbox ended unexpectedly during this turn.')
})
