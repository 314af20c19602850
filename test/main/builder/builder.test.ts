import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'
import { expect, onTestFinished, test, vi } from 'vitest'
import { cutPrompt } from '#main/builder-agent/cut-prompt.ts'
import { readAddress } from '#main/host/agents/builder/address.ts'
import { connect } from '#main/host/agents/builder/endpoint.ts'
import { createKeys } from '#main/host/agents/builder/keys.ts'
import { createGate, startModelServer } from '../../support/model-server/index.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startOwner, until } from '../../support/services.ts'

const KEY = 'dummy-key-0123456789'
const findKeychain = () => ({
  encrypt: async (text) => Buffer.from(text).reverse().toString('base64'),
  decrypt: async (sealed) => Buffer.from(sealed, 'base64').reverse().toString(),
})

async function startModel(scripts) {
  const model = await startModelServer(scripts)
  onTestFinished(model.close)
  return { ...model, messages: () => JSON.parse(model.requests.at(-1).raw).messages }
}

async function ask(session, text) {
  const turns = () => session.items().filter(({ kind }) => kind === 'turn')
  const before = turns().length
  if (text) session.submit(text)
  else await session.retry()
  await until(() => turns().length).toBe(before + 1)
  await until(session.status).toMatch(/idle|failed/)
  return turns().at(-1)
}

test('it sees the project, stops, resumes with its history, and is forgotten with its session', async () => {
  const { gate } = createGate()
  const model = await startModel({
    one: [{ thinking: 'Hm. ', text: '<think>A draft</think>\nFirst.', usage: { input: 7, output: 3, cached: 2 } }],
    two: [{ text: 'Half of it', gate, beforeGate: 'Half' }],
    three: [{ text: 'Long', finish: 'length' }],
  })
  const owner = await startOwner({ builder: { address: model.url, model: 'small' } })
  writeFileSync(join(owner.folder, 'a.txt'), 'apples')
  const session = await owner.start('builder')
  await ask(session, '[[one]]')
  expect(session.items().map(({ kind, text }) => `${kind}: ${text}`)).toEqual(
    expect.arrayContaining(['thinking: Hm. A draft', 'assistant: First.']),
  )
  expect(session.view().usage).toMatchObject({ inputTokens: 7, outputTokens: 3, cachedTokens: 2 })
  expect(model.messages()).toEqual([
    { role: 'system', content: expect.stringContaining('<boltArtifact') },
    { role: 'user', content: '<project>\n<file path="a.txt">\napples\n</file>\n</project>\n\n[[one]]' },
  ])
  expect(model.requests[0].headers.authorization).toBeUndefined()
  expect(owner.models.of('builder').map(({ id }) => id)).toEqual(['small', 'large'])

  const stopped = ask(session, '[[two]]')
  await until(() => session.lines('stdout').at(-1)).toContain('Half')
  session.stop()
  expect(await stopped).toMatchObject({ outcome: 'interrupted' })

  await session.close('idle')
  session.setMode('plan')
  session.update({ model: 'large' })
  expect((await ask(session, '[[three]]')).text).toMatch(/length limit/)
  expect(model.requests.at(-1).model).toBe('large')
  expect(model.messages().map(({ content }) => content)).toEqual([
    expect.stringContaining('wants a plan'),
    ...['[[one]]', 'First.', '[[two]]', expect.stringMatching(/^Half\n.*cut off/)],
    expect.stringContaining('apples'),
  ])

  const kept = () => readdirSync(join(owner.paths.data, 'builder/conversations'))
  expect(kept()).toHaveLength(1)
  await owner.sessions.remove(session.id)
  await until(kept).toEqual([])
})

const write = (path, text) => `<boltAction type="file" filePath="${path}">${text}</boltAction>`
const artifact = (...actions) => `<boltArtifact id="a" title="A">${actions.join('\n')}</boltArtifact>`
const linesOf = (count) => Array.from({ length: count }, (_, at) => `export const value${at} = ${at}\n`).join('')

async function startBuilder(scripts, files) {
  const model = await startModel(scripts)
  const owner = await startOwner({ builder: { address: model.url, model: 'small' } })
  for (const [path, text] of Object.entries(files)) writeFileSync(join(owner.folder, path), text)
  const session = await owner.start('builder', { mode: 'auto' })
  return { session, folder: owner.folder, read: (path) => readFileSync(join(owner.folder, path), 'utf8') }
}

test('only a known end of an answer is a success', async () => {
  const ends = { abort: 'failed', error: 'failed', constructor: 'failed', eos: 'completed', STOP: 'completed' }
  const scripts = Object.keys(ends).map((finish, at) => [`end${at}`, [{ text: 'Half', finish }]])
  const { session } = await startBuilder(Object.fromEntries(scripts), {})
  for (const [at, [finish, outcome]] of Object.entries(ends).entries()) {
    const turn = await ask(session, `[[end${at}]]`)
    expect(turn.outcome).toBe(outcome)
    if (outcome === 'failed') expect(turn.text).toContain(`“${finish}”`)
  }
})

test('a file that the model was not shown is never replaced', async () => {
  const files = {
    'big.js': linesOf(4000),
    'small.js': 'old',
    'own.log': 'mine',
    '.gitignore': '*.log',
    'empty.log': '',
  }
  const generate = '<boltAction type="shell">echo made > made.js</boltAction>'
  const { session, read, folder } = await startBuilder(
    {
      big: [{ text: artifact(write('small.js', 'new'), write('./big.js', 'one line'), write('after.js', 'new')) }],
      ignored: [{ text: artifact(write('own.log', 'theirs')) }],
      fine: [
        { text: artifact(generate, write('made.js', 'new'), write('empty.log', 'new'), write('small.js', 'newer')) },
      ],
    },
    files,
  )
  expect(await ask(session, '[[big]]')).toMatchObject({
    outcome: 'failed',
    text: expect.stringMatching(/big\.js.*never shown/),
  })
  expect((await ask(session, '[[ignored]]')).text).toMatch(/own\.log.*never shown/)
  expect([read('big.js'), read('own.log'), read('small.js')]).toEqual([files['big.js'], 'mine', 'new\n'])
  expect(readdirSync(folder)).not.toContain('after.js')
  expect((await ask(session, '[[fine]]')).outcome).toBe('completed')
  expect(['made.js', 'empty.log', 'small.js'].map(read)).toEqual(['new\n', 'new\n', 'newer\n'])
})

test('a server that cut the request fails the turn before a file is replaced', async () => {
  const reply = (input) => [{ text: artifact(write('a.js', 'new')), usage: { input, output: 9, cached: 0 } }]
  const { session, read } = await startBuilder({ cut: reply(4096), whole: reply(13_000) }, { 'a.js': linesOf(1600) })
  expect(await ask(session, '[[cut]]')).toMatchObject({
    outcome: 'failed',
    text: expect.stringMatching(/read 4,096 tokens/),
  })
  expect(read('a.js')).toBe(linesOf(1600))
  expect((await ask(session, '[[whole]]')).outcome).toBe('completed')
  expect(read('a.js')).toBe('new\n')
})

test.each([
  [48_000, 4096, true],
  [48_000, 4090, true],
  [16_000, 4096, true],
  [16_000, 4000, false],
  [10_000, 4096, false],
  [48_000, 0, false],
])('a request of %i characters that counts as %i tokens was cut: %s', (length, prompt_tokens, isCut) => {
  expect(cutPrompt(length, { prompt_tokens }) !== undefined).toBe(isCut)
})

test('each step of setting it up takes effect at the next try, and the key is never logged', async () => {
  const model = await startModel({
    default: [
      ({ headers: { authorization } }) =>
        authorization === `Bearer ${KEY}`
          ? { text: 'In.' }
          : { error: { status: 401, message: `Bad ${authorization}` } },
    ],
  })
  const owner = await startOwner({}, { findKeychain })
  const session = await owner.start('builder', { prompt: 'Hello' })
  await until(() => session.view().failure?.message).toMatch(/needs the address/)
  await owner.settings.update(['builder'], { address: model.url })
  expect((await ask(session)).text).toMatch(/Choose a model.* large, small/)
  await owner.settings.update(['builder', 'model'], 'small')
  expect((await ask(session)).text).toMatch(/needs a key/)
  await owner.builder.setKey(`${KEY}-old`, {})
  expect((await ask(session)).text).toMatch(/refused the key.*Bad Bearer \[the key\]/)
  expect(session.view().failure.kind).toBe('signed-out')
  await owner.builder.setKey(` ${KEY}\n`, {})
  expect(await ask(session)).toMatchObject({ outcome: 'completed' })
  expect(model.requests.at(-1).prompts).toHaveLength(1)

  const logged = ['stdin', 'stdout', 'stderr', 'console'].flatMap(session.lines)
  const saved = readFileSync(join(owner.paths.data, 'builder/keys.json'), 'utf8')
  const { environment } = (await owner.catalog.locate('builder', owner.folder)).value
  expect(JSON.stringify([logged, saved, environment()])).not.toContain(KEY)
})

test('a key goes only to the server that it is for', async () => {
  const file = join(scratchFolder(), 'keys.json')
  const keys = createKeys(file, findKeychain)
  const [a, b] = ['https://a.example/v1', 'https://b.example/v1']
  const found = async (address, env) => (await keys.find(address, env)).value
  await keys.save(a, 'Bearer saved')
  const vendors = { OPENAI_API_KEY: 'openai', OPENROUTER_API_KEY: 'router' }
  expect([await found(a, vendors), await found(b, vendors)]).toEqual(['saved', undefined])
  expect(await found(b, { ...vendors, OPENAI_BASE_URL: b })).toBe('openai')
  expect(await found('https://openrouter.ai/api/v1', vendors)).toBe('router')
  expect(await found(a, { SIGNALBOX_BUILDER_KEY: 'own' })).toBe('own')
  expect((await keys.save(a, 'two words')).error).toMatch(/has a space/)
  expect((await createKeys(file, () => undefined).find(a, {})).error).toMatch(/Only the app/)
  await keys.forget(a)
  expect(await found(a, {})).toBeUndefined()
})

test.each([
  ['localhost:11434', 'http://localhost:11434/v1'],
  [' "HTTP://Box:1234/v1/" ', 'http://box:1234/v1'],
  ['models.example/api/v1/chat/completions', 'https://models.example/api/v1'],
  ['[::1]:8080', 'http://[::1]:8080/v1'],
  ['ftp://box', undefined],
  ['two words', undefined],
  ['https://me:secret@models.example', undefined],
])('the address %j is %j', (typed, address) => {
  expect(readAddress(typed).value).toBe(address)
})

test('a server behind a private authority is trusted only with that authority’s file', async () => {
  const cwd = scratchFolder()
  const args =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
  execFileSync('openssl', args.split(' '), { cwd, stdio: 'ignore' })
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)))
  const server = createSecureServer({ key, cert }, (_, response) =>
    response.setHeader('content-type', 'application/json').end('{"data":[{"id":"m"}]}'),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const list = (file) =>
    connect({ address: `https://127.0.0.1:${server.address().port}`, certificates: join(cwd, file) }).listModels()
  expect((await list('missing')).error.message).toMatch(/self.signed/)
  writeFileSync(join(cwd, 'bundle'), `${rootCertificates[0]}\n${cert}`)
  expect((await list('bundle')).value).toEqual(['m'])
})

const json = (status, error) => (response) =>
  response
    .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' })
    .end(JSON.stringify({ error }))
const HALF = 'data: {"choices":[{"delta":{"content":"Half"}}]}\n\n'

test.each([
  [/cannot be reached \(.*ECONNREFUSED/, undefined],
  [/has no model “m”/, json(404, { message: 'model "m" not found, try pulling it first' })],
  [/has no model “m”/, json(400, { message: 'm is not a valid model ID' })],
  [/too long for the model/, json(400, { message: 'the request exceeds the available context size' })],
  [/rate or credit limit/, json(429, 'Slow down')],
  [/still loading/, json(503, { message: 'Loading model' })],
  [/an error \(500\).*Out of memory/, json(500, { message: 'Out of memory' })],
  [/most end in \/v1/, (response) => response.writeHead(404).end('404 page not found')],
  [/most end in \/v1/, (response) => response.end('<!doctype html>')],
  [/broke off/, (response) => response.end(HALF)],
  [/broke off/, (response) => response.write(HALF, () => response.destroy())],
  [/an error.*Upstream died/, (response) => response.end(`${HALF}data: {"error":{"message":"Upstream died"}}\n\n`)],
])('a failure is explained: %s', async (words, answer) => {
  const server = createServer((request, response) => request.resume().on('end', () => answer(response)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const endpoint = connect({ address: `http://127.0.0.1:${server.address().port}/v1` })
  if (answer) onTestFinished(() => void server.close())
  else server.close()
  const { error } = await endpoint.complete({ model: 'm', messages: [] }, async () => {}, new AbortController().signal)
  expect(error.message).toMatch(words)
})

test('its commands get no variable that holds its key, and keep the keys of other servers', async () => {
  const action = '<boltArtifact id="a" title="A"><boltAction type="shell">env > seen.txt</boltAction></boltArtifact>'
  const model = await startModel({ look: [{ text: action }] })
  const variables = { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: KEY, COPY: KEY, OPENROUTER_API_KEY: 'dummy-other' }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  const owner = await startOwner({ builder: { model: 'small' } })
  await ask(await owner.start('builder', { mode: 'auto' }), '[[look]]')
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  const seen = readFileSync(join(owner.folder, 'seen.txt'), 'utf8')
  expect(seen).toContain('OPENROUTER_API_KEY=dummy-other')
  expect(seen).not.toContain(KEY)
})

test('the model is told which files the user has changed since its answer, and is sent those first', async () => {
  const written = artifact(write('./kept.txt', 'as written'), write('mine.txt', 'as written'))
  const model = await startModel({ one: [{ text: written }], two: [{ text: 'Seen.' }] })
  const owner = await startOwner({ builder: { address: model.url, model: 'small' } })
  for (const name of ['README.md', 'old.txt']) writeFileSync(join(owner.folder, name), 'before')
  const session = await owner.start('builder', { mode: 'edits' })
  await ask(session, '[[one]]')
  for (const name of ['mine.txt', 'old.txt']) writeFileSync(join(owner.folder, name), 'edited by hand')
  await ask(session, '[[two]]')
  const { content } = model.messages().at(-1)
  expect(/changed them.*: (.*)\.\n/.exec(content)[1].split(', ').sort()).toEqual(['mine.txt', 'old.txt'])
  expect(content).toMatch(/edited by hand.*edited by hand.*as written.*before/s)
  await ask(session, '[[two]]')
  expect(model.messages().at(-1).content).not.toContain('changed them')
})
