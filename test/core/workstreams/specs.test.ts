import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { freeSlug } from '#core/workstreams/names.ts'
import { parseSpec } from '#core/workstreams/parse-spec.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import { readSpecs } from '#main/workstreams/read-specs.ts'
import { scratchFolder } from '../../support/scratch.ts'

const CLEAN =
  '---\nrequiredCapabilities: [file_read]\ndependsOn: [base]\nverify: npm test\n---\n\n# Café\n\nBuild it.\n'

async function read(files) {
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content)
  return (await readSpecs(folder)).value
}

test.each([
  ['a BOM', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(CLEAN, 'latin1')],
  ['blank lines first', `\n\n${CLEAN}`],
  ['one value for a list', CLEAN.replace(/[[\]]/g, '')],
  ['another case', CLEAN.replace('dependsOn: [base]', 'DEPENDS_ON: Base.MD').replace('file_read', 'File Read')],
  ['a list indented with a tab', CLEAN.replace(' [base]', '\n\t- base')],
  ['a command that goes on in the next line', CLEAN.replace('npm test', '|\n  npm \\\n  test')],
])('a spec saved with %s reads like a clean one', async (_, content) => {
  const { specs, problems, warnings } = await read({ 'a 文.MD': content, 'base.md': 'Begin.', 'README.md': 'About.' })
  expect([problems, warnings]).toEqual([[], []])
  expect(specs).toEqual([
    { id: 'base', file: 'base.md', title: 'base', body: 'Begin.', requiredCapabilities: [], dependsOn: [] },
    {
      id: 'a 文',
      file: 'a 文.MD',
      title: 'Café',
      body: '# Café\n\nBuild it.',
      requiredCapabilities: ['file_read'],
      dependsOn: ['base'],
      verify: 'npm test',
    },
  ])
})

test('each problem is named with its file', async () => {
  const withFields = (yaml) => `---\n${yaml}\n---\nBuild it.`
  const { problems, warnings } = await read({
    'a.md': withFields('dependsOn: b'),
    'b.md': withFields('dependsOn: a'),
    'c.md': withFields('dependsOn: [nothing, d]'),
    'd.md': withFields('requiredCapabilities: teleport'),
    'e.md': withFields('verify: echo a: b'),
    'f.md': withFields('verify: ! grep TODO notes.txt'),
    'g.md': '---\nverify: npm test\n# Never closed',
    'h.md': '',
    'i.md': withFields('verfy: npm test'),
    'j.md': withFields('verify: |\n  npm test\n  npm run lint'),
    'k.md': withFields('verify:npm test'),
    'l.md': withFields('título: Olá\nadapter: [a, b]'),
  })
  const expected = [
    /^d\.md: “teleport” is not a capability/,
    /^e\.md: .*not valid YAML.*line 2/,
    /^f\.md: .*in quotes/,
    /^g\.md: .*never ends/,
    /^h\.md: It is empty/,
    /^j\.md: verify has several lines/,
    /^k\.md: .*a space after each colon/,
    /^l\.md: adapter takes one/,
    /^a\.md: .*cycle: a → b → a/,
    /^c\.md: It depends on “nothing”/,
  ]
  expect(problems.map(describeProblem)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)))
  expect(warnings).toMatchObject([{ file: 'i.md', message: expect.stringContaining('“verfy” has no effect') }])
})

test('a check in brackets of its own does not become the shell’s arithmetic', () => {
  const { spec } = parseSpec('a.md', '---\nverify:\n  - (cd web && npm test)\n  - npm run lint\n---\nBuild it.').value
  expect(spec.verify).toBe('( (cd web && npm test) ) && (npm run lint)')
})

test('no text makes the reader throw, and a spec never loses its last line', async () => {
  const pieces = ['---\n', 'verify', 'dependsOn', ': ', '- ', '[', '&a ', '*a', '"', '\n', '\t', '# ', '```', '|', 'x']
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => `${parts.join('')}\nThe end.`)
  await fc.assert(
    fc.property(text, (each) => {
      const parsed = parseSpec('a.md', each)
      expect(parsed.ok ? parsed.value.spec.body : parsed.error).toMatch(parsed.ok ? /The end\.$/ : /\.$/)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('any id gives a name that git and every file system take', () => {
  const taken = []
  for (const id of ['A b', 'a_b', '..', '@{~^:', 'CON', 'x.lock', '_merge', 'हिन्दी']) taken.push(freeSlug(id, taken))
  expect(taken).toEqual(['a-b', 'a-b-2', 'work', 'work-2', 'con-2', 'x-lock', 'merge', 'हिन्दी'])
})
