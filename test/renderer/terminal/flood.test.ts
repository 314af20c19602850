import { Terminal } from '@xterm/headless'
import { afterEach, expect, test, vi } from 'vitest'
import { floodAddon, REST_MS } from '#renderer/features/terminal/flood.ts'

afterEach(() => vi.useRealTimers())

/** A real buffer of five rows, whose renderer notes the last line of each frame. */
function open() {
  vi.useFakeTimers()
  const terminal = new Terminal({ rows: 5, cols: 20, allowProposedApi: true })
  const frames = []
  const renderer = {
    renderRows() {
      const { active } = terminal.buffer
      frames.push(active.getLine(active.baseY + active.cursorY).translateToString(true))
    },
  }
  terminal._core._renderService = { _renderer: { value: renderer } }
  terminal.refresh = (start, end) => renderer.renderRows(start, end)
  terminal.loadAddon(floodAddon())
  function print(lines, last) {
    terminal.write(`${'\r\n'.repeat(lines)}${last}`)
    vi.advanceTimersByTime(1)
    terminal.refresh(0, 4)
  }
  return { terminal, frames, print }
}

test('output that can be read is drawn in every frame', () => {
  const { frames, print } = open()
  for (const last of 'abcde') print(5, last)
  expect(frames).toEqual([...'abcde'])
})

test('a flood skips frames, its end is drawn, and so is each key after it', () => {
  const { frames, print } = open()
  print(100, 'first')
  print(100, 'skipped')
  print(1, '$ ')
  expect(frames).toEqual(['first'])
  vi.advanceTimersByTime(2 * REST_MS)
  expect(frames.at(-1)).toBe('$ ')
  print(0, 'l')
  print(0, 's')
  expect(frames.slice(-2)).toEqual(['$ l', '$ ls'])
})

test('a terminal that is closed during a flood draws no more', () => {
  const { terminal, frames, print } = open()
  print(100, 'first')
  terminal.dispose()
  vi.advanceTimersByTime(2 * REST_MS)
  expect(frames).toEqual(['first'])
})
