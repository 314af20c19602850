import { expect, test } from 'vitest'
import { createItems } from '#core/transcript/items.ts'

const OPENED = { type: 'artifact-opened', artifact: 'a', title: 'Page' }
const ACTION = { type: 'action', artifact: 'a', id: 'a.0', action: { kind: 'TerminalAction', command: 'make' } }
const HELD = [{ key: 'a', title: 'Page' }]

function fold(...lines) {
  const items = createItems({})
  for (const [position, line] of lines.entries()) {
    items.moveTo(position)
    if (line.type) items.addRecord(line, position)
    else items.addEntry(line, position)
  }
  return items.take().changed
}

const delta = (text, kind = 'assistant') => ({ kind, text, delta: true })

test('nothing that comes between splits the message of an open artifact', () => {
  const notice = { type: 'notice', level: 'info', text: 'Meanwhile' }
  const items = fold(delta('a'), OPENED, delta('b'), notice, delta('hm', 'thinking'), delta('c'))
  expect(items.filter(({ kind }) => kind === 'assistant')).toMatchObject([{ text: 'abc', artifacts: HELD }])
})

test('the actions are shown whatever an addon’s parser makes of the text', () => {
  const waiting = { ...ACTION, stage: 'waiting' }
  const keyed = (text) => ({ kind: 'assistant', key: 'k', text })
  const step = { parent: '0.0', artifact: { key: 'a' } }
  expect(fold(OPENED, waiting)).toMatchObject([{ id: '0.0', text: '', artifacts: HELD }, step])
  const reworded = fold(keyed('one'), OPENED, waiting, keyed('two'), { type: 'artifact-closed', artifact: 'a' })
  expect(reworded).toMatchObject([{ id: '0.0', text: 'two', artifacts: HELD }, step])
})

test('a crash after the agent’s answer leaves the started action without a result, and the turn cut short', () => {
  const result = { kind: 'result', errors: [] }
  const items = fold(delta('a'), OPENED, result, { ...ACTION, stage: 'started' }, { type: 'exit', reason: 'crash' })
  expect(items.slice(1)).toMatchObject([
    { state: 'interrupted', artifact: { stage: 'started' } },
    { kind: 'turn', outcome: 'interrupted' },
  ])
})
