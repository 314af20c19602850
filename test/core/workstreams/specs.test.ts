import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { freeSlug } from '#core/workstreams/names.ts'
import { parseSpec } from '#core/workstreams/parse-spec.ts'
import { describeProblem } from '#core/workstreams/spec.ts'
import { readSpecs } from '#main/host/workstreams/read-specs.ts'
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
  ['its title on top', `# Café\n\n${CLEAN.replace('# Café\n\n', '')}`],
  ['its title right above the dashes', `# Café\r\n${CLEAN.replace('# Café\n\n', '')}`],
  ['plus signs', CLEAN.replaceAll('---', '+++')],
  ['four dashes', CLEAN.replaceAll('---', '----')],
  ['more dashes at the end', CLEAN.replace('\n---', '\n-----')],
  ['a fenced block', CLEAN.replace('---', '```yaml').replace('---', '```')],
  [
    'a fenced block under its title',
    `# Café\n${CLEAN.replace('# Café\n\n', '').replace('---', '```yml').replace('---', '```')}`,
  ],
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

test.each([
  ['---\ndependsOn = base\n---\nBuild it.', /“dependsOn” on line 2 has “=”/],
  ['---\nverify: npm test\ndependsOn = base\n---\nBuild it.', /line 3.*not “=”/],
  ['+++\ntitle = "A"\nverify = "npm test"\n+++\nBuild it.', /“verify” on line 3 has “=”/],
  ['---\nadapter = codex\n---\nBuild it.', /“adapter” on line 2/],
  ['---\ndependsOn base\n---\nBuild it.', /“dependsOn” on line 2/],
  ['---\n- verify: npm test\n---\nBuild it.', /is a list/],
  ['verify: npm test\n---\nBuild it.', /“verify” on line 1 is not in frontmatter/],
  ['Depends on: base\n\nBuild it.', /“Depends on” on line 1/],
  ['—\nverify: npm test\n—\nBuild it.', /“verify” on line 2/],
  ['# A\n---\nverify: npm test\nBuild it.', /“verify” on line 3/],
  ['# A\n\nBuild it.\n\n---\nVerify: npm test\n---', /“Verify” on line 6/],
  ['# A\n\nBuild it.\n\n```yaml\nverify: npm test\n```', /“verify” on line 6/],
  ['# A\n\nBuild it.\n\n```yaml\nadapter: codex\nverify: "false"\n```', /“verify” on line 7/],
  ['# A\n\nBuild it.\n\n```toml\nname = "a"\ndependsOn = ["b"]\n```', /“dependsOn” on line 7/],
  ['# A\n---\ntitle: x\nadapter: codex\n---\nBuild it.', /“adapter” on line 4/],
  ['One.\nTwo.\n\n---\nname: x\nVerify: npm test\n---\nBuild it.', /“Verify” on line 6/],
  ['---\nadapter: a\n---\n---\nverify: npm test\n---\nBuild it.', /“verify” on line 5/],
  [Buffer.from(CLEAN, 'latin1'), /line 7 is not valid UTF-8/],
  [Buffer.from('# Build it', 'utf16le'), /zero bytes; save it as UTF-8/],
])('%j is refused with the cause', async (content, cause) => {
  expect((await read({ 'a.md': content })).problems).toEqual([{ file: 'a.md', message: expect.stringMatching(cause) }])
})

test.each([
  '# A\n\n---\nNote: a rule, then prose.\n\n---\nBuild it.',
  '# A\n\n```yaml\nadapter: postgresql\ndatabase: shop\n```',
  'Add this job:\n\n```yaml\nstages: [verify]\nverify:\n  script: make\n```',
  '# A\n\n```make\nverify: build\n```',
  '---\nVerify that it works.',
  '# A\n\n> verify: by eye',
])('%j is all prose', (text) => {
  expect(parseSpec('a.md', text).value).toMatchObject({ spec: { body: text, verify: undefined }, warnings: [] })
})

test('a sentence that starts like a key gets a warning', () => {
  const { warnings } = parseSpec('a.md', '# A\n\nBuild it.\n\n**Verify:** the total is right.').value
  expect(warnings).toEqual([expect.stringContaining('“Verify” on line 5 is read as prose')])
})

test('however a key is fenced in or what stands above it, it is read or the spec is refused', async () => {
  const line = fc.constantFrom(
    '',
    '# A',
    'A',
    '===',
    '---',
    '----',
    '--',
    '+++',
    '***',
    '...',
    '<!-- a -->',
    'title: A',
  )
  const around = fc.array(line, { maxLength: 4 })
  const property = fc.property(
    around,
    fc.constantFrom('verify: make', 'verify = make'),
    around,
    (above, key, below) => {
      const parsed = parseSpec('a.md', [...above, key, ...below, 'Build it.'].join('\n'))
      if (parsed.ok) expect(parsed.value.spec.verify).toBe('make')
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 2000 })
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
