import { randomBytes } from 'node:crypto'
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withoutHost } from '#core/hosts.ts'
import { ok } from '#core/result.ts'
import { planMove } from '#main/client/move-task.ts'
import { openReader } from '#main/host/store/reader.ts'
import { claudeEnv } from '../../support/claude-env.ts'
import { codexEnv } from '../../support/codex-env.ts'
import { serveContract } from '../../support/contract.ts'
import { openDesk } from '../../support/desk.ts'
import { farMachine, must } from '../../support/far-host.ts'
import { CAN_HOST } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { gitAt, move, stateOf } from '../../support/moves.ts'
import { startOwner, until } from '../../support/services.ts'

const KEY = 'key-of-the-laptop-0123456789'
const ENVIRONMENTS = { claude_local: claudeEnv, codex_local: codexEnv }

async function setUp(agent, transport) {
  const far = await farMachine(transport)
  const scripts = {
    default: [{ text: 'Noted the heron.' }],
    there: [{ text: 'Seen there.' }],
    back: [{ text: 'Home.' }],
  }
  const model = await startModelServer(scripts)
  onTestFinished(model.close)
  const envIn = (home) => ENVIRONMENTS[agent](home, model.url)
  const services = await startOwner((home) => ({ agents: { [agent]: { env: { ...envIn(home), SHOP_TOKEN: KEY } } } }))
  const repository = initRepository(services.folder, services.home)
  repository.identify()
  repository.commit({ '.gitignore': '.env\n', 'kept.txt': '1\n', 'gone.txt': '1\n', 'run.sh': 'true\n' })
  const clone = join(far.home, 'project')
  cpSync(services.folder, clone, { recursive: true })
  cpSync(join(services.home, '.gitconfig'), join(far.home, '.gitconfig'))
  const { PATH: _, ...env } = envIn(far.home)
  far.configure({ agents: { [agent]: { env } } })

  const desk = await openDesk(services, { devbox: far.settings })
  await desk.reaches('connected')
  const connectHere = await serveContract(services)
  const connect = async (host) => (host ? desk.fleet.get(host).connect() : ok(await connectHere()))
  const itemsOf = async (session) => (await desk.must('itemPage', { session, parent: null, anchor: 'end' })).rows
  async function hears(session, answer) {
    await until(async () => (await itemsOf(session)).findLast(({ kind }) => kind === 'assistant')?.text).toBe(answer)
    await until(() => desk.sessions.get(session).status).toBe('idle')
  }
  return { far, clone, scripts, model, services, repository, desk, connect, itemsOf, hears }
}

function logOf(data, session) {
  const reader = must(openReader(join(data, 'signalbox.db')))
  const lines = [...reader.lines(session)].flat()
  reader.close()
  return lines.map(({ text }) => text).join('\n')
}

async function thereAndBack(agent, transport) {
  const { far, clone, model, services, repository, desk, connect, itemsOf, hears } = await setUp(agent, transport)
  const { home } = services
  if (agent === 'codex_local')
    appendFileSync(
      join(home, '.codex/config.toml'),
      '[mcp_servers.shop]\ncommand = "true"\nenabled = false\nenv = { A = "mcp-secret" }\n',
    )
  repository.write({ '.env': 'SECRET=1\n' })
  repository.git('config', 'signalbox.copy', '.env')
  const prompt = `The word is pelican, and the key ${KEY}`
  const first = await desk.must('createWorktreeSession', {
    agent,
    folder: services.folder,
    branch: 'birds',
    mode: 'edits',
    prompt,
  })
  await hears(first.id, 'Noted the heron.')

  const git = gitAt(first.folder, home)
  const write = (path, contents) => writeFileSync(join(first.folder, path), contents)
  write('committed.txt', 'only here\n')
  git('add', 'committed.txt')
  git('commit', '--quiet', '--message=Not pushed')
  write('kept.txt', 'staged\n')
  git('add', 'kept.txt')
  write('kept.txt', 'staged, then edited\n')
  write('nëw file.bin', randomBytes(1_200_000))
  rmSync(join(first.folder, 'gone.txt'))
  chmodSync(join(first.folder, 'run.sh'), 0o755)
  symlinkSync('kept.txt', join(first.folder, 'link'))
  const sent = stateOf(first.folder, home)

  expect(must(await planMove(connect, { session: first.id, to: 'devbox' }))).toEqual([clone])
  const away = must(
    await move(connect, { session: first.id, to: 'devbox', folder: '~/project', prompt: 'Go on [[there]]' }),
  )
  const second = away.session
  expect(away).toMatchObject({ remark: undefined, session: { branch: 'birds', mode: 'edits' } })
  await hears(second.id, 'Seen there.')
  const { raw } = model.requests.findLast(({ script }) => script === 'there')
  expect(raw).toMatch(/pelican.*Noted the heron/s)
  expect(raw).not.toContain('Our conversation before')
  expect(stateOf(second.folder, home)).toEqual(sent)
  expect(existsSync(join(second.folder, '.env'))).toBe(false)
  const [logHere, logThere] = [logOf(services.paths.data, first.id), logOf(far.data, withoutHost(second.id))]
  for (const secret of agent === 'codex_local' ? [KEY, 'mcp-secret'] : [KEY]) {
    expect(logHere).toContain(secret)
    expect(raw + logThere).not.toContain(secret)
  }
  expect(desk.sessions.get(first.id).archived).toBe(true)
  expect((await itemsOf(first.id)).map(({ text }) => text).join()).toContain('Moved to devbox')
  expect(existsSync(first.folder)).toBe(false)
  const kept = repository.git('for-each-ref', '--format=%(refname)', 'refs/signalbox-moved').trim()
  expect(repository.git('show', `${kept}:kept.txt`)).toBe('staged, then edited\n')

  repository.git('config', 'signalbox.setup', 'touch set-up-ran')
  writeFileSync(join(second.folder, '.mcp.json'), '{"mcpServers":{}}')
  const returned = stateOf(second.folder, home)
  const request = { session: second.id, folder: services.folder }
  expect((await move(connect, request)).error).toMatch(/call servers here: \.mcp\.json.*stays where it was/)
  const back = must(await move(connect, { ...request, obeysConfig: true }))
  const third = back.session
  expect(back).toMatchObject({ remark: undefined, session: { branch: 'birds', mode: 'ask', status: 'idle' } })
  await until(() => existsSync(join(third.folder, '.env'))).toBe(true)
  await desk.must('trustFolder', { folder: services.folder, agents: [agent] })
  await desk.must('sendPrompt', { id: 'p', session: third.id, text: 'And now [[back]]' })
  await hears(third.id, 'Home.')
  expect(model.requests.findLast(({ script }) => script === 'back').raw).toMatch(/pelican.*heron.*Seen there/s)
  expect(stateOf(third.folder, home)).toEqual(returned)
  const answers = (await itemsOf(third.id)).filter(({ kind }) => kind === 'assistant').map(({ text }) => text)
  expect(answers).toEqual(['Noted the heron.', 'Seen there.', 'Home.'])
  expect(existsSync(second.folder)).toBe(false)
  expect(readFileSync(join(far.home, 'project/kept.txt'), 'utf8')).toBe('1\n')
}

test.runIf(IS_FULL && CAN_HOST)(
  'a Claude task goes to another host and comes back, with its files and its memory',
  () => thereAndBack('claude_local', 'command'),
)

test.runIf(CAN_HOST && IS_FULL)('so does a Codex task, over ssh', () => thereAndBack('codex_local', 'ssh'))

test.runIf(CAN_HOST && IS_FULL)(
  'a cut link loses nothing, and a turn that waits for approval goes on there',
  async () => {
    const { far, scripts, services, repository, desk, connect, hears, model } = await setUp('claude_local', 'ssh')
    scripts.default = [{ tools: [{ name: 'Bash', input: { command: 'touch made.txt' } }] }]
    repository.write({ 'large.bin': randomBytes(3_000_000) })
    const { id: session } = await desk.must('createSession', {
      agent: 'claude_local',
      folder: services.folder,
      prompt: 'Make a pelican',
    })
    await until(() => desk.sessions.get(session)?.status).toBe('waiting')
    const before = stateOf(services.folder, services.home)
    const request = { session, to: 'devbox', folder: '~/project' }

    const cut = await move(connect, request, { onProgress: ({ bytesDone }) => bytesDone > 0 && far.cut() })
    expect(cut).toMatchObject({ code: 'disconnected', error: expect.stringContaining('stays where it was') })
    await until(() => repository.git('for-each-ref', 'refs/signalbox-moved')).toBe('')
    await desk.must('sendPrompt', { id: 'p', session, text: 'Try again [[default]]' })
    await until(() => desk.sessions.get(session).status).toBe('waiting')
    await desk.reaches('connected')

    const moved = must(await move(connect, { ...request, prompt: '[[there]]' })).session
    await hears(moved.id, 'Seen there.')
    expect(model.requests.findLast(({ script }) => script === 'there').raw).toMatch(/Make a pelican.*was interrupted/s)
    expect(stateOf(moved.folder, services.home)).toEqual(before)
    expect(stateOf(services.folder, services.home)).toEqual(before)
  },
)

test.runIf(CAN_HOST && IS_FULL).each(Object.keys(ENVIRONMENTS))(
  'a fork of %s remembers only its own past, before its first message and after',
  async (agent) => {
    const { scripts, model, services, desk, connect, itemsOf, hears } = await setUp(agent, 'command')
    scripts.later = [{ text: 'Noted the stork.' }]
    const { id: session } = await desk.must('createSession', { agent, folder: services.folder, prompt: 'A pelican' })
    await hears(session, 'Noted the heron.')
    await desk.must('sendPrompt', { id: 'p', session, text: 'More [[later]]' })
    await hears(session, 'Noted the stork.')
    const turn = (await itemsOf(session)).find(({ kind }) => kind === 'turn').id
    const fork = await desk.must('forkSession', { session, turn })

    const request = { session: fork.id, to: 'devbox', folder: '~/project', prompt: 'Go on [[there]]' }
    const away = must(await move(connect, request)).session
    await hears(away.id, 'Seen there.')
    const back = must(await move(connect, { session: away.id, folder: services.folder })).session
    const { pastes } = await desk.must('loadAttached', { session: back.id })
    await desk.must('sendPrompt', { id: 'q', session: back.id, text: [...pastes, '[[back]]'].join('\n') })
    await hears(back.id, 'Home.')
    for (const name of ['there', 'back']) {
      const { raw } = model.requests.findLast(({ script }) => script === name)
      expect(raw).toMatch(/pelican.*Noted the heron/s)
      expect(raw).not.toContain('stork')
    }
  },
)

test.runIf(CAN_HOST && IS_FULL)('what was allowed on another host is no evidence for a rule here', async () => {
  const { scripts, services, desk, connect, hears, clone } = await setUp('claude_local', 'command')
  scripts.default = [{ tools: [{ name: 'Bash', input: { command: 'touch made.txt' } }] }, { text: 'Made it.' }]
  const { id: session } = await desk.must('createSession', {
    agent: 'claude_local',
    folder: `devbox:${clone}`,
    prompt: 'Make',
  })
  await until(() => desk.sessions.get(session)?.status).toBe('waiting')
  const approval = desk.sessions.get(session).approvals[0].id
  await desk.must('answer', { id: 'a', session, approval, reply: { verdict: 'allow' } })
  await hears(session, 'Made it.')
  must(await move(connect, { session, folder: services.folder }))
  const weigh = (folder) => desk.must('weighRule', { folder, grant: { kind: 'command', prefix: ['touch'] } })
  expect([(await weigh(`devbox:${clone}`)).saved, (await weigh(services.folder)).saved]).toEqual([1, 0])
})
