// @vitest-environment happy-dom
import { act, renderHook } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { readDiff } from '#renderer/visualizers/primitives/diff/read-diff.ts'
import { useDiff } from '#renderer/visualizers/primitives/diff/use-diff.ts'

afterEach(() => vi.unstubAllGlobals())

/** Too long to be compared at once. */
const oldText = 'line\n'.repeat(500)

function follow(newText) {
  const workers = []
  vi.stubGlobal(
    'Worker',
    class {
      terminate = vi.fn()
      postMessage(source) {
        workers.push(this)
        this.finish = () => act(() => this.onmessage({ data: readDiff(source) }))
      }
    },
  )
  const { result, rerender } = renderHook(useDiff, { initialProps: { oldText, newText } })
  return {
    workers,
    show: (newText) => rerender({ oldText, newText }),
    added: () => result.current.lines?.filter(({ sign }) => sign === '+').map(({ text }) => text) ?? result.current,
  }
}

test('a long text that streams in is compared in steps, and keeps its last diff meanwhile', () => {
  const { workers, show, added } = follow('a\n')
  show('a\nb\n')
  show('a\nb\nc\n')
  expect(workers).toHaveLength(1)
  workers[0].finish()
  expect(added()).toEqual(['a'])
  workers[1].finish()
  expect(added()).toEqual(['a', 'b', 'c'])
  expect(workers).toHaveLength(2)
})

test('another text ends the work on the one before, and is never shown its diff', () => {
  const { workers, show, added } = follow('a\n')
  workers[0].finish()
  show('b\n')
  expect(added()).toBe('pending')
  show('c\n')
  expect(workers[1].terminate).toHaveBeenCalled()
  workers[2].finish()
  expect(added()).toEqual(['c'])
})
