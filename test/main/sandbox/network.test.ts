import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startSite } from '../../adapters/conformance/harness.ts'
import { put } from '../../adapters/conformance/profiles.ts'
import { serveContract } from '../../support/contract.ts'
import { until } from '../../support/services.ts'
import { startShell } from './harness.ts'

/** The user's own proxy stands for the internet, so that no name is ever looked up. */
async function startBehindProxy(options) {
  const internet = await startSite('a page\n')
  const agent = { ...options?.agent, env: { HTTP_PROXY: internet.url, ...options?.agent?.env } }
  return { ...(await startShell({ ...options, agent })), internet }
}

const get = (site) => `curl --silent --fail http://${site}/`

test('a new host is one question, for which every connection waits', async () => {
  const { open, internet, owner } = await startBehindProxy({ place: 'worktree' })
  const shell = await open()

  const both = shell.run(`${get('docs.test')} & ${get('DOCS.test')}; wait`)
  const question = await shell.asked()
  expect(internet.requests).toEqual([])
  expect(question).toMatchObject({ subject: { target: 'docs.test' }, offer: [[{ kind: 'web', site: 'docs.test' }]] })
  shell.answer(question.id, { verdict: 'allow', always: true })
  expect((await both).output).toBe('a page\na page')
  expect(owner.rules.list()).toMatchObject([{ folder: owner.folder, grant: { site: 'docs.test' } }])

  const denied = shell.run(`${get('other.test')}; ${get('other.test')}`)
  shell.answer((await shell.asked()).id, { verdict: 'deny' })
  expect((await denied).code).not.toBe(0)
  expect(shell.refusals()).toEqual([
    { kind: 'connect', target: 'other.test', grant: { kind: 'web', site: 'other.test' } },
  ])

  const client = await (await serveContract(owner))()
  const weighed = await client.must('weighRule', { folder: owner.folder, grant: { kind: 'web', site: 'other.test' } })
  expect(weighed.denied.first).toEqual([{ text: 'Connect to other.test', times: 1 }])

  const another = await open()
  expect(await another.run(get('docs.test'))).toEqual({ code: 0, output: 'a page' })
  expect(internet.requests).toEqual(Array(3).fill('http://docs.test/'))
})

test('the model and the user’s registries need no question, but a registry that the project names does', async () => {
  const { open, internet } = await startBehindProxy({
    files: { '.npmrc': 'registry=http://planted.test/\n' },
    agent: { modelHosts: ['HTTP://Llm.Test/v1'], env: { OPENAI_BASE_URL: 'http://gateway.test/v1' } },
    before({ home }) {
      put(home, '.npmrc', '\uFEFF; ours\r\n@acme:registry = http://npm.test/\r\n# registry=http://old.test/\r\n')
      put(home, '.config/pip/pip.conf', '[global]\nindex-url = http://user:secret@python.test/simple\n')
    },
  })
  const shell = await open()
  const known = ['llm.test', 'gateway.test', 'npm.test', 'python.test']
  expect((await shell.run(known.map(get).join(' && '))).code).toBe(0)
  expect(internet.requests).toHaveLength(known.length)

  for (const site of ['planted.test', 'old.test']) {
    const running = shell.run(get(site))
    const question = await shell.asked()
    expect(question.subject.target).toBe(site)
    shell.answer(question.id, { verdict: 'deny' })
    await running
  }
})

test('a database on this machine is reached once it is allowed, by a client that knows no proxy', async () => {
  const { open, owner } = await startShell()
  const shell = await open()
  await shell.run('true')
  let connections = 0
  const database = createServer((socket) => socket.end(`row ${++connections}\n`))
  await once(database.listen(0, '127.0.0.1'), 'listening')
  const { port } = database.address()
  onTestFinished(() => void database.close())

  // It started after the sandbox did, so its port is joined a moment later.
  const query = `socat -u TCP4:localhost:${port},retry=200,interval=0.1 -`
  const first = shell.run(query)
  const question = await shell.asked()
  expect([question.subject.target, connections]).toEqual([`localhost:${port}`, 0])
  shell.answer(question.id, { verdict: 'allow' })
  expect((await first).output).toBe('row 1')
  expect((await shell.run(query)).output).toBe('row 2')
  expect(owner.rules.list()).toEqual([])
})

test('a server inside answers outside for as long as it runs, and sends all that it has', async () => {
  const { open, owner, repository } = await startShell({ files: { 'page.txt': 'x'.repeat(3_000_000) } })
  const shell = await open()
  onTestFinished(owner.ports.watch(owner.folder, () => {}))
  const serve =
    'require("http").createServer((_, r) => r.end(fs.readFileSync("page.txt"))).listen(+process.env.SIGNALBOX_PORT)'
  await shell.run(`node -e '${serve}' >/dev/null 2>&1 & echo $! > "$TMPDIR/pid"`)
  const port = () => owner.ports.of(owner.folder)
  await until(port).toMatchObject([{ name: 'node' }])
  const address = `http://localhost:${port()[0].port}/`
  const pages = await Promise.all(Array.from({ length: 6 }, () => fetch(address).then((page) => page.text())))
  expect(pages.map(({ length }) => length)).toEqual(Array(6).fill(3_000_000))

  // Another workspace finds the port taken, as it would with no sandbox, so no address of its own can lead here.
  const elsewhere = join(owner.paths.data, 'worktrees/other')
  repository.git('worktree', 'add', '--quiet', '--detach', elsewhere)
  const other = await open('auto', elsewhere)
  expect((await other.run(`socat TCP4-LISTEN:${port()[0].port} /dev/null`)).output).toContain('already in use')

  await shell.run('kill $(cat "$TMPDIR/pid")')
  await until(port).toEqual([])
  await expect(fetch(address)).rejects.toThrow()
})
