// @vitest-environment happy-dom
import { fireEvent, render, screen } from '@testing-library/react'
import { expect, test, vi } from 'vitest'
import { Output, UserMessage } from '#renderer/features/transcript/messages.tsx'
import { LineNotesContext } from '#renderer/visualizers/primitives/diff/line-notes.ts'
import { CodeBlock, DiffView, OutputPane } from '#renderer/visualizers/public.ts'

const { highlighted, wholeItem } = vi.hoisted(() => ({ highlighted: [], wholeItem: vi.fn() }))
vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { wholeItem } }))
vi.mock('#renderer/ui/highlight/highlight.ts', () => ({
  useHighlight(code) {
    highlighted.push(code)
    return []
  },
}))

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')

test('a code block that grows draws and colours only its end again', () => {
  const { rerender } = render(<CodeBlock code={numbered(750)} />)
  highlighted.length = 0
  rerender(<CodeBlock code={`${numbered(750)}more`} />)
  expect(highlighted.join()).toContain('more')
  expect(highlighted.join()).not.toContain('line 600')
})

test('output takes the theme’s colours, across pieces, and shows a failing exit code', () => {
  const { container } = render(<OutputPane output={`\x1b[38;5;196m${numbered(150)}\x1b[0mplain`} exitCode={2} />)
  expect(screen.getByText(/line 150/).style.color).toBe('var(--ansi-red)')
  expect(container.textContent).toBe(`${numbered(150)}plainExit code 2`)
})

test('a diff folds what is far from a change, unfolds it, and marks the words that changed', () => {
  const oldText = numbered(40)
  const { container } = render(<DiffView oldText={oldText} newText={oldText.replace('line 20', 'line twenty')} />)
  expect([...container.querySelectorAll('mark')].map((mark) => mark.textContent)).toEqual(['20', 'twenty'])
  expect(container.textContent).not.toContain('line 16')
  fireEvent.click(screen.getByRole('button', { name: 'Show 16 unchanged lines' }))
  expect(container.textContent).toContain('line 16')
  expect(container.querySelector('.line-number')).toBeNull()
})

test('an exact diff spells out hidden characters, and any diff does where they are the change or reorder it', () => {
  expect(render(<DiffView newText={'a\u00a0b'} exact />).container.textContent).toBe('+aU+00A0b')
  expect(render(<DiffView newText={'a\u202eb'} />).container.textContent).toBe('+aU+202Eb')
  expect(render(<DiffView oldText="one two" newText={'one two\u200b'} />).container.textContent).toContain('U+200B')
})

test.each(['Home', 'End'])('%s scrolls a diff, but is left to a note that is being typed in it', (key) => {
  render(
    <LineNotesContext value={{ label: () => 'Add a note', tools: () => null, below: () => <textarea /> }}>
      <DiffView newText="a" firstLine={1} />
    </LineNotesContext>,
  )
  const isTaken = (element) => !fireEvent.keyDown(element, { key })
  expect(isTaken(screen.getByRole('group', { name: 'Diff' }))).toBe(true)
  expect(isTaken(screen.getByRole('textbox'))).toBe(false)
})

test('plain stderr is named, and settled like a screen', () => {
  const { container } = render(
    <Output item={{ id: '1.0', kind: 'stderr', text: '10%\r\x1b[31m100%\x1b]0;title\x07' }} />,
  )
  expect(container.textContent).toBe('stderr100%\n')
})

test('a message loads its pictures and skills whole, and fetches no picture', async () => {
  const url = 'data:image/png;base64,AAAA'
  const extras = (url, content) => ({
    attachments: [{ url }, { url: 'https://example.com/a.png' }],
    skills: [{ name: 'tax', content }],
  })
  const item = { id: '1.0', kind: 'user', text: 'Look' }
  wholeItem.mockResolvedValue({ ok: true, value: { ...item, ...extras(url, 'Round once') } })
  const { container } = render(<UserMessage item={{ ...item, ...extras('data:ima', 'Rou'), fullSize: 900 }} />)
  fireEvent.click(await screen.findByRole('button', { name: 'tax' }))
  expect([...container.querySelectorAll('img')].map((image) => image.src)).toEqual([url])
  await expect.poll(() => container.textContent).toContain('Round once')
  expect(container.textContent).not.toContain('Show all')
})
