import { expect, test } from 'vitest'
import { applyPatches } from '#renderer/features/transcript/apply-patches.ts'
import { describeGroup, foldItems } from '#renderer/features/transcript/fold.ts'

const message = (id, text, more) => ({ id, kind: 'assistant', text, ...more })
const put = (item) => ({ op: 'put', item })
const page = (rows, more) => ({ rows, hasOlder: false, hasNewer: false, ...more })

test('patches that a page already has change nothing', () => {
  const patches = [
    put(message('9.0', 'He')),
    { op: 'append', id: '9.0', at: 2, text: 'llo' },
    put(message('10.0', 'Next')),
  ]
  const once = applyPatches(page([]), null, patches)
  expect(once.map(({ text }) => text)).toEqual(['Hello', 'Next'])
  expect(applyPatches(page(once), null, patches)).toEqual(once)
  expect(applyPatches(page(once), null, patches.slice(1, 2))).toBe(once)
})

test('an item beyond the loaded rows, or inside a step, is left for its own page', () => {
  const middle = page([message('5.0', 'a')], { hasOlder: true, hasNewer: true })
  expect(applyPatches(middle, null, [put(message('1.0', 'b')), put(message('9.0', 'c'))])).toBe(middle.rows)
  expect(applyPatches(page([]), null, [put(message('9.0', 'c', { parent: '5.0' }))])).toEqual([])
})

const ACTIONS = {
  read: { kind: 'FileEditorAction', command: 'view', path: 'a' },
  edit: { kind: 'FileEditorAction', command: 'create', path: 'a' },
  grep: { kind: 'GrepAction', pattern: 'x' },
  fail: { kind: 'TerminalAction', command: 'x' },
}

function fold(words, disclosed = {}) {
  const items = words
    .split(' ')
    .map((word, n) =>
      ACTIONS[word]
        ? { id: `${n}.0`, kind: 'step', state: word === 'fail' ? 'failed' : 'done', action: ACTIONS[word] }
        : { id: `${n}.0`, kind: word, text: 'text' },
    )
  return foldItems(items, (row) => disclosed[row]).map((row) =>
    row.kind === 'group' ? describeGroup(row.steps) : row.id,
  )
}

test('uneventful steps fold, with the thoughts between them; edits, failures and lone steps do not', () => {
  expect(fold('read read thinking grep grep read thinking fail read edit assistant')).toEqual([
    'Read 3 files, ran 2 searches',
    '6.0',
    '7.0',
    '8.0',
    '9.0',
    '10.0',
  ])
})

test('a step that the user opened does not fold away', () => {
  expect(fold('read grep', { '0.0': true })).toEqual(['Read 1 file, ran 1 search', '0.0', '1.0'])
})
