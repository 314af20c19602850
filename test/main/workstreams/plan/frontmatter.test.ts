import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSpec } from '#core/workstreams/parse-spec.ts'
import { withDependencies } from '#main/host/workstreams/plan/frontmatter.ts'
import { decodeLeniently } from '#main/system/files/text-file.ts'

const edit = (text, ids) => Buffer.from(withDependencies('a.md', Buffer.from(text), ids).value).toString()

test.each([
  ['no frontmatter', '# A\n', '---\ndependsOn: [b, "01"]\n---\n# A\n'],
  ['a title above it', '# A\n+++\nverify: a\n+++\nB', '# A\n+++\nverify: a\ndependsOn: [b, "01"]\n+++\nB'],
  ['an empty one', '---\n---\n# A', '---\ndependsOn: [b, "01"]\n---\n# A'],
  ['a rule at the top', '---\n\nProse.\n', '---\ndependsOn: [b, "01"]\n---\n---\n\nProse.\n'],
  [
    'other keys and comments',
    '\n---\n# Why\nverify: "npm test" # quick\n---\n\n# A  \n',
    '\n---\n# Why\nverify: "npm test" # quick\ndependsOn: [b, "01"]\n---\n\n# A  \n',
  ],
  [
    'a list under another spelling',
    '---\r\nDepends_on:\r\n  - c\r\n  - d\r\nadapter: x\r\n...\r\n# A\r\n',
    '---\r\nDepends_on: [b, "01"]\r\nadapter: x\r\n...\r\n# A\r\n',
  ],
])('only the dependencies change in a spec with %s', (_, before, after) => {
  expect(edit(before, ['b', '01'])).toBe(after)
})

test.each([
  ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a spec in %s stays so', (_, encode) => {
  const edited = withDependencies('a.md', encode('# Café, 5 €\r\n'), ['thé'])
  expect(Buffer.from(edited.value)).toEqual(encode('---\r\ndependsOn: [thé]\r\n---\r\n# Café, 5 €\r\n'))
})

test('a spec that does not decode is never rewritten', () => {
  expect(withDependencies('a.md', Buffer.from('# Café', 'latin1'), ['b']).error).toContain('line 1 is not valid UTF-8')
})

test('any file name reads back as it was written', async () => {
  const id = fc
    .string({ unit: 'grapheme', minLength: 1 })
    .filter((name) => name === name.trim() && !/^(null|~)$/i.test(name))
  await fc.assert(
    fc.property(fc.array(id, { maxLength: 4 }), (ids) => {
      const edited = withDependencies('a.md', Buffer.from('---\ndependsOn: b\n---\n# A'), ids)
      expect(parseSpec('a.md', decodeLeniently(edited.value)).value.spec.dependsOn).toEqual(ids)
    }),
    { seed: 9 },
  )
})
