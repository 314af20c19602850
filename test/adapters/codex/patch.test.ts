import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changesInPatch } from '#adapters/codex/patch.ts'

const pathsIn = (patch) => changesInPatch(patch, '/p').flatMap(({ path, moved_to }) => [path, moved_to ?? []].flat())

test('each hunk is a pair of texts, and a move without hunks still counts', () => {
  const patch = '*** Update File: a\n@@ one\n-x\n+y\n@@\n z\n+w\n*** Update File: /b\n*** Move to: c\n*** End Patch'
  expect(changesInPatch(patch, '/p')).toEqual([
    { path: '/p/a', change: 'update', old_text: 'x\n', new_text: 'y\n' },
    { path: '/p/a', change: 'update', old_text: 'z\n', new_text: 'z\nw\n' },
    { path: '/b', change: 'update', moved_to: '/p/c' },
  ])
})

test('no file is missed, whatever stands around its header', async () => {
  const space = fc.constantFrom('', ' ', '\t', '\u0085', '\u2003')
  const header = fc.constantFrom('Add File', 'Update File', 'Delete File', 'Move to')
  const file = fc.record({
    before: space,
    after: space,
    header,
    name: fc.stringMatching(/^[a-z]{1,8}$/),
    body: fc.string(),
  })
  await fc.assert(
    fc.property(fc.array(file), fc.constantFrom('\n', '\r\n'), (files, end) => {
      const lines = files.flatMap(({ before, after, header, name, body }) => [
        `${before}*** ${header}: ${name}${after}`,
        body,
      ])
      const found = pathsIn(['*** Begin Patch', '*** Update File: first', ...lines, '*** End Patch'].join(end))
      expect(found).toEqual(expect.arrayContaining(files.map(({ name }) => `/p/${name}`)))
    }),
    { seed: 1 },
  )
})
