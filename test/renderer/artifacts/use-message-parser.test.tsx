// @vitest-environment happy-dom
import { renderHook } from '@testing-library/react'
import { StrictMode } from 'react'
import { expect, test, vi } from 'vitest'
import { useMessageParser } from '#renderer/features/artifacts/use-message-parser.ts'
import { applyPatches } from '#renderer/features/transcript/apply-patches.ts'
import { artifact, file } from '../../support/artifacts.ts'

function follow(text) {
  let item = { id: '1.0', kind: 'assistant', text }
  const hook = renderHook((finished) => useMessageParser(item, finished), { initialProps: false, wrapper: StrictMode })
  function show(patches, finished = false) {
    for (const patch of patches) [item] = applyPatches({ rows: [item] }, null, [patch(item)])
    hook.rerender(finished)
    return hook.result.current
  }
  return {
    append: (...pieces) => show(pieces.map((text) => (to) => ({ op: 'append', id: to.id, at: to.text.length, text }))),
    replace: (text) => show([(old) => ({ op: 'put', item: { ...old, text } })]),
    finish: () => show([], true),
  }
}

test('gives the visible text and the place of each artifact, but not of a placeholder that was typed', () => {
  const typed = '<div class="__boltArtifact__" data-message-id="1.0"></div>'
  const message = follow('')
  for (const piece of `${typed}One${artifact('A', file('a', 'x'))}Two <bolt`.match(/.{1,7}/gs)) message.append(piece)
  expect(message.append()).toEqual({
    text: `${typed}OneTwo `,
    artifacts: [{ id: 'work', title: 'A', offset: typed.length + 3 }],
  })
  expect(message.finish().text).toBe(`${typed}OneTwo <bolt`)
  expect(message.append('Artifact id="b">').artifacts).toHaveLength(2)
  expect(message.replace('Another text')).toEqual({ text: 'Another text', artifacts: [] })
})

test('a delta is read without a look at the text before it', () => {
  const message = follow('x'.repeat(100_000))
  const spies = ['slice', 'startsWith'].map((name) => vi.spyOn(String.prototype, name))
  const { text } = message.append('one ', 'two')
  const longest = Math.max(...spies.flatMap(({ mock }) => mock.contexts.map(({ length }) => length)))
  vi.restoreAllMocks()
  expect(text.slice(-8)).toBe('xone two')
  expect(longest).toBeLessThan(1000)
})
