// @vitest-environment happy-dom
import { cleanup, render } from '@testing-library/react'
import { afterEach, expect, test, vi } from 'vitest'
import { directionOfLines } from '#renderer/ui/direction.ts'
import { Markdown } from '#renderer/visualizers/markdown/markdown.tsx'
import { spokenText } from '#renderer/visualizers/markdown/spoken.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: {} }))
afterEach(cleanup)

const all = (text, selector) => [...render(<Markdown text={text} />).container.querySelectorAll(selector)]

test.each(['Use HEAD~1 or HEAD~2.', 'Copy ~/a to ~/b~', 'It takes ~5 s, or ~10~', '1~3日と5~7日'])(
  '%j keeps its tildes',
  (text) => {
    expect(all(text, 'p, del').map((element) => element.textContent)).toEqual([text])
    expect(spokenText(text)).toBe(text)
  },
)

test.each([
  ['**注意：**これは', 'strong', '注意：'],
  ['这是**“重点”**内容', 'strong', '“重点”'],
  ['**스크립트(script)**는', 'strong', '스크립트(script)'],
  ['これは~~古い。~~新しい', 'del', '古い。'],
  ['It is ~~old~~ new', 'del', 'old'],
])('%j has a part in %s', (text, tag, inside) => {
  expect(all(text, tag).map((element) => element.textContent)).toEqual([inside])
})

test.each([
  ['## A\n### B\n## C', 'H2 H3 H2'],
  ['### A\n# B\n#### C\n## D', 'H2 H2 H3 H3'],
  ['# A\n> ##### B\n\n- ###### C', 'H2 H3 H4'],
])('the headings of %j skip no level', (text, tags) => {
  expect(
    all(text, '[data-depth]')
      .map(({ tagName }) => tagName)
      .join(' '),
  ).toBe(tags)
})

test.each([
  ['תיקנתי את הקובץ cart.js היום.', 'rtl', 'auto'],
  ['src/cart.js تم إصلاحه.', 'rtl', 'rtl'],
  ['`npm run build` נכשל', 'rtl', 'rtl'],
  ['שלום means hello in Hebrew.', 'ltr', 'ltr'],
  ['Plain English.', 'ltr', 'auto'],
])('%j runs %s, and %s while it is typed', (text, shown, typed) => {
  expect([all(text, 'p')[0].getAttribute('dir'), directionOfLines(text)]).toEqual([shown, typed])
})
