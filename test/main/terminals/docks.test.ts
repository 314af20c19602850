import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createSignal } from '#core/signal.ts'
import { createApi } from '#main/host/api/api.ts'
import { parseLsof, parseNetstat, parseProcNet } from '#main/host/processes/listeners.ts'
import { loadPortBlocks } from '#main/host/projects/port-blocks.ts'
import { createPorts } from '#main/host/sessions/ports.ts'
import { runNameOf } from '#main/host/sessions/terminals/run-command.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { processesIn } from '../../support/processes-in.ts'
import { until } from '../../support/services.ts'
import { spec, startRepository } from '../workstreams/harness.ts'

const SERVE = `ELECTRON_RUN_AS_NODE=1 '${process.execPath}' '${join(import.meta.dirname, '../../support/page-server.mjs')}'`
const SIZE = { cols: 100, rows: 20 }

async function setUp() {
  const project = await startRepository({ 'index.html': 'the checkout' })
  const client = await (await serveContract(project))()
  return {
    project,
    client,
    dock: (folder) => client.heard('dock').findLast(({ workspace }) => workspace === folder),
    type: (terminal, line) => client.must('writeTerminal', { terminal, text: `${line}\r` }),
    running: (pattern) => processesIn(project.home).filter((line) => pattern.test(line)),
  }
}

const pageAt = (port) => fetch(`http://127.0.0.1:${port}/`).then((response) => response.text())

test.runIf(IS_FULL)('two worktrees and the checkout serve at once, each on the first port of its own', async () => {
  const { project, client, dock } = await setUp()
  const tasks = []
  for (const name of ['one', 'two'])
    tasks.push(await project.startSingle(`build: echo ${name} $SIGNALBOX_PORT > index.html`))
  const checkout = await project.sessions.adopt({ agent: 'scripted', folder: project.folder }).view()
  expect(await client.must('startRun', { session: checkout.id })).toBeNull()

  await project.setCommands({ run: SERVE })
  const workspaces = [...tasks.map(({ worktree }) => worktree), project.folder]
  await client.must('watchDocks', { workspaces })
  for (const session of [...tasks.map((task) => task.session), checkout.id]) await client.must('startRun', { session })
  await until(() => workspaces.map((folder) => dock(folder).ports)).toMatchObject(
    Array(3).fill([{ name: 'run', isRun: true }]),
  )
  const ports = workspaces.map((folder) => dock(folder).ports[0].port)
  expect(await Promise.all(ports.map(pageAt))).toEqual([`one ${ports[0]}\n`, `two ${ports[1]}\n`, 'the checkout'])
  expect(ports.map((port) => port % 10)).toEqual([0, 0, 0])

  await project.store.settled()
  const { value: afterRestart } = await loadPortBlocks(project.store)
  expect(workspaces.map(afterRestart.firstPortOf)).toEqual(ports)

  // Run again reads the command anew, in the same tab.
  const [{ id }] = dock(project.folder).terminals
  await project.setCommands({ run: `${SERVE} $((PORT + 1))` })
  expect(await client.must('startRun', { session: checkout.id })).toBe(id)
  await until(() => dock(project.folder).ports).toEqual([{ port: ports[2] + 1, name: 'run', isRun: true }])
  await client.must('stopTerminal', { terminal: id })
  await until(() => dock(project.folder)).toMatchObject({ ports: [], terminals: [{ id, state: { type: 'stopped' } }] })
  expect(dock(workspaces[0]).ports).toHaveLength(1)
})

test('set-up, the agent and verify have their workspace’s port, and only Run has PORT', async () => {
  const { project } = await setUp()
  const note = (name) => `echo "$SIGNALBOX_PORT/$PORT" >> "$HOME/${name}"`
  await project.setCommands({ setup: note('setup') })
  await project.run({ a: spec({ verify: note('verify') }, `build: ${note('agent')}; touch a`) })
  const [setup, agent, verify] = ['setup', 'agent', 'verify'].map((name) =>
    readFileSync(join(project.home, name), 'utf8'),
  )
  expect(agent).toMatch(/^\d{4}0\/\n$/)
  expect(setup).toContain(agent)
  expect(verify).toMatch(/^(\d{4}0\/\n)+$/)
})

test('a server is found on any port, if the agent or a shell of the workspace started it', async () => {
  const { project, client, dock, type } = await setUp()
  const other = await project.startSingle('build: true')
  const request = { agent: 'scripted', folder: project.folder, prompt: `build: ${SERVE} 0` }
  const { id: session } = await client.must('createSession', request)
  await client.must('watchDocks', { workspaces: [project.folder, other.worktree] })
  await until(() => dock(project.folder).ports).toMatchObject([{ isRun: false }])

  await type(await client.must('openTerminal', { session }), `env -i ${SERVE} 0`)
  await until(() => dock(project.folder).ports).toHaveLength(2)
  for (const { port } of dock(project.folder).ports) expect(await pageAt(port)).toBe('the checkout')
  expect(dock(other.worktree).ports).toEqual([])
})

test('ports are not looked for while nobody watches, or while nothing runs', async () => {
  // With a listener of nobody's, the first look finds a change, and so says when it is over.
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => {
    vi.useRealTimers()
    server.close()
  })
  const printed = createSignal()
  const never = createSignal().subscribe
  const ports = createPorts({
    portBlocks: { firstPortOf: () => 10 },
    sandboxes: { published: () => [] },
    sessions: { list: () => [], onChange: never },
    docks: { list: () => [], busy: () => [], onChange: never },
    terminals: { onOutput: printed.subscribe },
  })
  printed.emit('/watched')
  expect(vi.getTimerCount()).toBe(0)

  const looked = Promise.withResolvers()
  ports.watch('/watched', looked.resolve)
  vi.advanceTimersByTime(60_000)
  await looked.promise
  printed.emit('/other')
  expect(vi.getTimerCount()).toBe(0)
  printed.emit('/watched')
  expect(vi.getTimerCount()).toBe(1)
})

test('the sessions of a workspace share its shells, which end with the last of them', async () => {
  const { project, client, dock, type, running } = await setUp()
  const [first, second] = [1, 2].map(
    () => project.sessions.adopt({ agent: 'scripted', folder: project.folder }).view().id,
  )
  await client.must('watchDocks', { workspaces: [project.folder] })
  const tabs = () => dock(project.folder).terminals
  const kept = await client.must('openTerminal', { session: first })
  const left = await client.must('openTerminal', { session: second })
  const closed = await client.must('openTerminal', { session: second })
  await type(kept, 'sleep 600')
  await type(closed, 'sleep 601')
  await type(left, 'exit 0')
  await until(() => tabs().map(({ name }) => name)).toEqual(['sleep 600', 'sleep 601'])

  await client.must('closeTerminal', { terminal: closed })
  expect(running(/^sleep 60/)).toEqual(['sleep 600'])
  expect((await client.call('attachTerminal', { terminal: closed, view: 'a', size: SIZE })).code).toBe('not-found')
  await client.must('restartTerminal', { terminal: kept })
  expect(running(/^sleep 60/)).toEqual([])

  await type(kept, 'sleep 602')
  await until(tabs).toMatchObject([{ id: kept, name: 'sleep 602' }])
  await client.must('deleteSession', { session: first })
  expect(running(/^sleep 60/)).toEqual(['sleep 602'])
  await client.must('archiveSession', { session: second, archived: true })
  expect([running(/^sleep 60/), tabs()]).toEqual([[], []])
})

test('the run command keeps a host alive, and Clean up stops it', async () => {
  const { project, client, running } = await setUp()
  const task = await project.startSingle('build: echo a > a.txt')
  await task.merge()
  await project.setCommands({ run: 'sleep 600' })
  const { isIdle } = createApi(project, { all: new Set() })
  await until(isIdle).toBe(true)
  await client.must('startRun', { session: task.session })
  await until(() => running(/^sleep 600/)).toHaveLength(1)
  expect([isIdle(), await client.must('activity')]).toMatchObject([false, { sessions: 0, terminals: 1 }])
  expect((await task.cleanup()).kept).toEqual([])
  expect([running(/^sleep 600/), existsSync(task.worktree), isIdle()]).toEqual([[], false, true])
})

test.runIf(IS_FULL)('Discard ends a command that the user typed, but not if it is refused', async () => {
  const { project, client, type, running } = await setUp()
  const task = await project.startSingle('build: echo a > a.txt')
  const target = { batch: project.batch().id, id: task.id }
  await type(await client.must('openTerminal', { session: task.session }), 'sleep 600')
  await until(() => running(/^sleep 600/)).toHaveLength(1)
  const digest = async () => (await client.must('previewDiscard', target)).digest
  const stale = await digest()
  writeFileSync(join(task.worktree, 'new.txt'), 'new')
  expect((await client.call('discardWork', { ...target, digest: stale })).ok).toBe(false)
  expect(running(/^sleep 600/)).toHaveLength(1)
  await client.must('discardWork', { ...target, digest: await digest() })
  expect([running(/^sleep 600/), existsSync(task.worktree)]).toEqual([[], false])
})

test('each system’s listing gives the listeners that localhost reaches', () => {
  const row = (local, state, inode) => `   0: ${local} 00000000:0000 ${state} 0:0 00:0 0  1000  0 ${inode} 1`
  const rows = [
    row('0100007F:1435', '0A', 7),
    row('00000000000000000000000001000000:0050', '0A', 8),
    row('0100007F:1436', '01', 9),
    row('0501A8C0:1437', '0A', 10),
  ]
  expect(parseProcNet(rows.join('\n'))).toEqual([
    { port: 5173, socket: '7' },
    { port: 80, socket: '8' },
  ])
  expect(parseLsof('p41\ncnode\nf20\nn[::1]:5173\nf21\nn192.168.1.5:80\np42\ncruby\nn*:3000\n')).toEqual([
    { port: 5173, socket: '41', program: 'node' },
    { port: 3000, socket: '42', program: 'ruby' },
  ])
  const netstat = [
    '  TCP    [::]:3000   [::]:0   ABHÖREN   41',
    '  TCP    127.0.0.1:3001   127.0.0.1:50000   HERGESTELLT   42',
    '  UDP    0.0.0.0:5353   *:*   43',
  ]
  expect(parseNetstat(netstat.join('\r\n'))).toEqual([{ port: 3000, socket: '41' }])
})

test('the run command’s tab is named after its script', () => {
  const commands = [
    'npm run dev -- --port $PORT',
    'cd web && pnpm start',
    'yarn --cwd web dev',
    'python3 -m http.server',
  ]
  expect(commands.map(runNameOf)).toEqual(['dev', 'start', 'run', 'run'])
})

test('a session is told which commands would end with it, unless another session shows its dock', async () => {
  const { project, client } = await setUp()
  const { session, worktree } = await project.startSingle('build: echo ignored > .env')
  const atStake = () => client.must('commandsAtStake', { session })
  await client.must('openTerminal', { session })
  await until(atStake).toEqual([])

  await project.setCommands({ run: 'sleep 600' })
  await client.must('startRun', { session })
  await until(atStake).toEqual([runNameOf('sleep 600')])
  const other = await client.must('createSession', { agent: 'scripted', folder: worktree })
  expect(await atStake()).toEqual([])

  expect(await client.must('deleteSession', { session: other.id })).toBeUndefined()
  expect(await client.must('deleteSession', { session })).toMatchObject({
    removed: [{ worktree, ignoredFiles: expect.any(String) }],
    kept: [],
  })
})
