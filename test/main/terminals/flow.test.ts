import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ACKNOWLEDGE_DEADLINE_MS, createFlow, PAUSE_CHARS } from '#main/host/sessions/terminals/flow.ts'

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

function setUp(shown) {
  const state = { paused: false, updates: [] }
  const setPaused = (paused) => () => Object.assign(state, { paused })
  const flow = createFlow({ pause: setPaused(true), resume: setPaused(false) })
  if (shown) flow.watch(({ type }) => state.updates.push(type))
  function print(chars) {
    flow.received('x'.repeat(chars))
    flow.drawn('x'.repeat(chars))
  }
  return { flow, state, print }
}

test('a program is paused until the page has caught up', () => {
  const { flow, state, print } = setUp(true)
  print(PAUSE_CHARS)
  expect(state.paused).toBe(false)
  print(1)
  flow.acknowledge(1000)
  vi.advanceTimersByTime(ACKNOWLEDGE_DEADLINE_MS - 1)
  expect(state.paused).toBe(true)
  flow.acknowledge(PAUSE_CHARS)
  expect(state.paused).toBe(false)
  expect(vi.getTimerCount()).toBe(0)
})

test('a page that hangs is dropped, and the program goes on', () => {
  const { state, print } = setUp(true)
  print(PAUSE_CHARS + 1)
  vi.advanceTimersByTime(ACKNOWLEDGE_DEADLINE_MS)
  print(1)
  expect(state).toEqual({ paused: false, updates: ['output', 'dropped'] })
})

test('hiding a paused terminal frees it, and a hidden flood rests with no acknowledgement needed', () => {
  const { flow, state, print } = setUp(true)
  print(PAUSE_CHARS + 1)
  flow.watch(undefined)
  expect(state.paused).toBe(false)
  print(PAUSE_CHARS + 1)
  expect(state.paused).toBe(true)
  vi.advanceTimersByTime(100)
  expect(state).toEqual({ paused: false, updates: ['output'] })
})

test('a program waits for main’s own emulator too', () => {
  const { flow, state } = setUp(false)
  flow.received('x'.repeat(PAUSE_CHARS + 1))
  vi.runAllTimers()
  expect(state.paused).toBe(true)
})
