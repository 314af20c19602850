import { lstatSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openSettings } from '#main/system/settings/settings-file.ts'
import { scratchFolder } from '../../support/scratch.ts'

const CLEAN = '{\n  "theme": "dark",\n  "agents": { "mine": { "name": "Café", "command": ["node", "a b.js"] } }\n}\n'

async function open(content, file = join(scratchFolder(), 'settings.json')) {
  if (content !== undefined) writeFileSync(file, content)
  const settings = await openSettings(file)
  onTestFinished(settings.close)
  return { file, ...settings }
}

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['in big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['with comments and a trailing comma', `// mine\n${CLEAN.replace('} }\n', '} }, /* end */\n')}`],
  ['with null for what is not set', CLEAN.replace('{', '{ "idleMinutes": null, "editor": null,')],
  ['in another case', CLEAN.replace('"theme": "dark"', '"Theme": "Dark"').replace('"command"', '"COMMAND"')],
  ['with the command as one string', CLEAN.replace('["node", "a b.js"]', '"node \'a b.js\'"')],
])('a file %s reads the same', async (_, content) => {
  const { current, problem } = await open(content)
  expect(problem()).toBeUndefined()
  expect(current()).toEqual({
    theme: 'dark',
    idleMinutes: 10,
    sandbox: 'in-auto',
    screenReader: false,
    agents: { mine: { name: 'Café', command: ['node', 'a b.js'] } },
    addons: {},
  })
})

test.each(
  [
    ['{\n  "theme": "dark"\n  "idleMinutes": 3\n}', /line 3: comma expected/],
    ['{ "idleMinutes": -1 }', /idleMinutes: /],
    ['{ "agents": { "a": { "command": "x | y" } } }', /agents\.a\.command: \| needs a shell/],
    ['{ "agents": { "my agent": { "command": "x" } } }', /my agent: an agent’s type is letters/],
    ['[]', /the file: /],
    [' '.repeat(2_000_000), /larger than 1 MB/],
  ].map(([content, message]) => ({ content, message })),
)('a broken file is reported as $message and left alone', async ({ content, message }) => {
  const { file, problem, update } = await open(content)
  expect(problem()).toMatch(message)
  expect((await update(['theme'], 'light')).error).toMatch(message)
  expect(readFileSync(file, 'utf8')).toBe(content)
})

test('a misspelt name is reported, and the rest still applies', async () => {
  const { current, problem } = await open(
    '{ "them": 1, "theme": "dark", "Agents": { "a": { "pth": "x" }, "A": { "path": "y" } } }',
  )
  expect(problem()).toMatch(/ignored: agents\.a\.pth, them\./)
  expect(current()).toMatchObject({ theme: 'dark', agents: { A: { path: 'y' } } })
})

test('an update keeps comments, other keys and a symbolic link', async () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'dotfile'), `// mine\n${CLEAN}`)
  symlinkSync('dotfile', join(folder, 'settings.json'))
  const { file, update } = await open(undefined, join(folder, 'settings.json'))
  await Promise.all([update(['theme'], 'light'), update(['idleMinutes'], 3)])
  expect(lstatSync(file).isSymbolicLink()).toBe(true)
  expect(readFileSync(file, 'utf8')).toMatch(/^\/\/ mine\n.*"light".*Café.*"idleMinutes": 3/s)
})

test('an update finds a key that was written in another case', async () => {
  const { update, current } = await open('{ "Agents": { "a": { "command": "x" } } }')
  await update(['agents', 'b'], { command: ['y'] })
  expect(Object.keys(current().agents)).toEqual(['a', 'b'])
})

test.each(['{ "agents": null }', '{ "Agents": null }', 'null'])(
  'an update fills in what %s leaves unset',
  async (text) => {
    const { update, current } = await open(text)
    expect(await update(['agents', 'a'], { path: 'x' })).toMatchObject({ ok: true })
    expect(current().agents).toEqual({ a: { path: 'x' } })
  },
)

test('an update that a repeated key would hide is refused, and names the key', async () => {
  const text = '{ "agents": { "a": { "path": "x" } }, "agents": { "b": { "path": "y" } } }'
  const { file, update } = await open(text)
  expect((await update(['agents', 'c'], { path: 'z' })).error).toMatch(/“agents” twice/)
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test.each([
  ['{\n"agents": {},\n"agents": {}\n}', /line 3: it has “agents” twice, first on line 2/],
  ['{ "theme": "dark", "Theme": "light" }', /“Theme” twice/],
  ['{ "agents": { "a": { "path": "x" }, "a": { "path": "y" } } }', /“a” twice/],
  [Buffer.concat([Buffer.from(`${CLEAN}// caf`), Buffer.of(0xe9)]), /line 5 is not valid UTF-8/],
])('a file that would be misread is named with the cause, and never rewritten: %#', async (content, cause) => {
  const { file, problem, update } = await open(content)
  expect(problem()).toContain(file)
  expect(problem()).toMatch(cause)
  expect((await update(['theme'], 'light')).error).toMatch(cause)
  expect(readFileSync(file)).toEqual(Buffer.from(content))
})

test('variables whose names differ only in case are two variables', async () => {
  const env = { http_proxy: 'a', HTTP_PROXY: 'b' }
  const { current } = await open(JSON.stringify({ agents: { a: { command: ['a'], env } } }))
  expect(current().agents.a.env).toEqual(env)
})

test('removing what is not there is no error', async () => {
  expect(await (await open()).update(['agents', 'a'], undefined)).toMatchObject({ ok: true })
})

test('a file that appears or changes is picked up, and a broken edit keeps the last good settings', async () => {
  const { file, current, problem } = await open()
  writeFileSync(file, CLEAN)
  await expect.poll(() => current().theme).toBe('dark')
  writeFileSync(file, '{ "theme": ')
  await expect.poll(problem).toMatch(/line 1/)
  expect(current().theme).toBe('dark')
})

test('a save made the moment the file has been read is never missed', async () => {
  const folder = scratchFolder()
  const opened = []
  // Many, since only some saves beat a watch that is still starting.
  for (let index = 0; index < 1000; index++) {
    const settings = await open(undefined, join(folder, `${index}.json`))
    writeFileSync(settings.file, CLEAN)
    opened.push(settings)
  }
  await expect.poll(() => opened.filter(({ current }) => current().theme !== 'dark').length).toBe(0)
})

test('a save made while a change is being announced is picked up, and so is the file’s removal', async () => {
  const { file, current, onChange, reload } = await open()
  const stop = onChange(() => writeFileSync(file, CLEAN))
  await reload()
  stop()
  await expect.poll(() => current().theme).toBe('dark')
  rmSync(file)
  await expect.poll(() => current().theme).toBe('system')
})
