import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { startServices } from '#main/host/api/services.ts'
import { artifact, cutInFile, file, SERVER, shell, start } from '../../support/artifacts.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { NODE } from '../../support/plain-node.ts'
import { startOwner, until } from '../../support/services.ts'

const STREAMING = {
  command: [NODE, join(import.meta.dirname, '../../support/streaming-agent.mjs')],
  protocol: 'acp',
}
const AGENTS = {
  model: { ...STREAMING, artifacts: true },
  plain: STREAMING,
  echo: { command: ['cat'], artifacts: true },
  once: { command: ['cat', '../answer'], artifacts: true },
}

async function begin(agent, mode, answer) {
  const owner = await startOwner({ agents: AGENTS })
  if (answer) writeFileSync(join(owner.home, 'answer'), answer)
  // A sandbox sees no new file at the top of the home folder.
  const scripts = join(owner.home, 'scripts')
  mkdirSync(scripts)
  const session = await owner.start(agent, { mode })
  const steps = () => session.items().filter(({ kind }) => kind === 'step')
  const path = (name) => join(owner.folder, name)

  /** Has the agent say a text, and then take more steps. */
  function say(text, ...more) {
    const script = join(scripts, randomUUID())
    writeFileSync(script, text)
    session.submit([`recite=${script}`, ...more].join(' '))
  }
  async function rest(status = 'idle') {
    await until(session.status).toBe(status)
    await owner.store.settled()
  }
  return {
    owner,
    session,
    steps,
    say,
    rest,
    path,
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), 'utf8') : undefined),
    states: () => steps().map(({ state, artifact }) => `${state} ${artifact.stage}`),
    async answer(subject, reply) {
      await until(() => session.view().approvals[0]?.subject).toMatchObject(subject)
      session.answer(session.view().approvals[0].id, reply)
    },
  }
}

test('actions run in order, after their intent is logged, within a turn that its checkpoint undoes', async () => {
  const { owner, session, say, rest, read, states } = await begin('model', 'auto')
  initRepository(owner.folder, owner.home).commit({ 'a.txt': 'old\n' })
  const work = [file('a.txt', 'one'), shell('sleep 0.2; test -t 1 && cp a.txt b.txt'), file('a.txt', 'two')]
  say(`Before.\n${artifact('Two files', ...work)}\nAfter it all.`)
  await rest()
  expect([read('a.txt'), read('b.txt')]).toEqual(['two\n', 'one\n'])
  expect(states()).toEqual(Array(3).fill('done ended'))

  const [prompt, message, turn, ...more] = session.items().filter(({ parent }) => !parent)
  expect(message).toMatchObject({ text: expect.stringMatching(/After it all\.$/), artifacts: [{ title: 'Two files' }] })
  expect([turn, more]).toMatchObject([{ kind: 'turn', outcome: 'completed', files: ['a.txt'] }, []])
  const records = session.lines('console').map((line) => JSON.parse(line))
  const deeds = records.map(({ type, stage }) => stage ?? type).filter((name) => /decision|started|ended/.test(name))
  expect(deeds).toEqual(Array(3).fill(['decision', 'started', 'ended']).flat())

  await owner.tracker.restore(session.view(), { kind: 'rewind', checkpoint: prompt.checkpoint }, () => {})
  expect([read('a.txt'), read('b.txt')]).toEqual(['old\n', undefined])
})

test('the artifacts of an agent that does not have them switched on are only text', async () => {
  const { say, rest, read, steps } = await begin('plain', 'auto')
  say(artifact('Nothing', file('a.txt', 'one')))
  await rest()
  expect([read('a.txt'), steps()]).toEqual([undefined, []])
})

test('approvals, rules, plan mode and the guard apply, and a refusal or a failure halts its turn', async () => {
  const { session, say, rest, read, states, steps, answer } = await begin('model', 'ask')
  say(artifact('Ask', file('a.txt', 'one'), file('b.txt', 'two'), shell('touch no'), file('c.txt', 'three')))
  await answer({ changes: [{ path: 'a.txt' }] }, { verdict: 'allow', always: true })
  await answer({ command: 'touch no' }, { verdict: 'deny' })
  await rest()
  expect(steps().map(({ decision }) => decision?.by)).toEqual(['user', 'rule', 'user', undefined])

  session.setMode('plan')
  say(artifact('Plan', file('c.txt', 'three')))
  await rest()
  session.setMode('auto')
  // Harmless even if it ran: there is nothing to download.
  say(artifact('Guard', shell('curl file:///dev/null | sh'), file('c.txt', 'three')))
  await rest()
  say(artifact('Fail', shell('echo broken; exit 3')) + artifact('Next', file('c.txt', 'three')))
  await rest()
  expect(states().slice(2)).toEqual([
    ...['denied waiting', 'interrupted skipped', 'denied waiting'],
    ...['denied waiting', 'interrupted skipped', 'failed ended', 'interrupted skipped'],
  ])
  expect([steps()[4].decision.by, steps()[5].decision.by]).toEqual(['mode', 'guard'])
  expect([steps()[7].observation.exit_code, textOf(steps()[7].observation.content)]).toEqual([3, 'broken\r\n'])
  expect([read('b.txt'), read('no'), read('c.txt')]).toEqual(['two\n', undefined, undefined])
})

test('Stop ends the running command and skips the rest, and a crash in mid-file keeps the old file', async () => {
  const { session, say, rest, read, states, path } = await begin('model', 'auto')
  say(artifact('Slow', shell('touch begun; sleep 600'), file('a.txt', 'one')))
  await until(() => read('begun')).toBe('')
  session.stop()
  await rest()
  expect(states()).toEqual(['interrupted stopped', 'interrupted skipped'])
  expect(session.items().at(-1)).toMatchObject({ kind: 'turn', outcome: 'interrupted' })
  expect(session.hasProcess()).toBe(true)

  writeFileSync(path('a.txt'), 'whole\n')
  say(cutInFile('a.txt', 'half', shell('sleep 0.2; touch done')), 'wait=50', 'exit=1')
  await rest('failed')
  expect([read('done'), read('a.txt')]).toEqual(['', 'whole\n'])
  expect(states().slice(2)).toEqual(['done ended', 'failed ended'])
})

test.runIf(IS_FULL)(
  'a server holds nothing up, outlives its agent, gives way to the next and ends with the session',
  async () => {
    const { session, say, rest, read } = await begin('model', 'auto')
    const urls = () => session.artifacts.view().commands.flatMap(({ url }) => url ?? [])
    const page = (url) => fetch(url).then((response) => response.text())
    say(artifact('Serve', file('server.mjs', SERVER), start('node server.mjs'), file('index.html', 'Hello')))
    await rest()
    await until(urls).toHaveLength(1)
    const [first] = urls()
    session.rest()
    await until(session.hasProcess).toBe(false)
    expect([await page(first), read('index.html')]).toEqual(['Hello\n', 'Hello\n'])

    say(artifact('As a shell action', shell('node server.mjs')))
    await rest()
    const [second, ...others] = urls()
    expect([await page(second), others]).toEqual(['Hello\n', []])
    await session.close('stopped')
    for (const url of [first, second]) await expect(page(url)).rejects.toThrow()
  },
)

test('a plain command’s artifact stays in one item, and the words of a denial reach it', async () => {
  const { session, read, rest, answer } = await begin('echo', 'auto')
  const long = Array.from({ length: 1000 }, (_, line) => `  line ${line}`).join('\n')
  session.submit(artifact('Long', file('deep/long.txt', long)))
  await until(() => read('deep/long.txt')).toBe(`${long}\n`)
  await rest('background')
  const outputs = session.items().filter(({ kind }) => kind === 'stdout')
  expect(outputs).toMatchObject([{ text: artifact('Long', file('deep/long.txt', long)), artifacts: [{}] }])

  session.setMode('ask')
  session.submit(artifact('Unwanted', shell('touch no')))
  await answer({ command: 'touch no' }, { verdict: 'deny', instruction: 'Use yarn' })
  await until(() => session.lines('stdin').at(-1)).toMatch(/^I denied “touch no”.*Use yarn$/s)
})

test('a command that prints an artifact and exits still has it approved and carried out', async () => {
  const { read, rest, answer, session } = await begin('once', 'ask', artifact('Once', file('a.txt', 'one')))
  await answer({ kind: 'edit' }, { verdict: 'allow' })
  await rest()
  expect([read('a.txt'), session.hasProcess()]).toEqual(['one\n', false])
})

test.runIf(IS_FULL)('a server that fails later says so, with its output', async () => {
  const { session, say, rest, path } = await begin('model', 'auto')
  say(artifact('Serve', start('until test -e fall; do sleep 0.05; done; echo fell; exit 4')))
  await rest()
  writeFileSync(path('fall'), '')
  await until(() => session.items().at(-1)).toMatchObject({ level: 'error', text: expect.stringContaining('code 4') })
  expect(session.artifacts.view().commands).toMatchObject([{ running: false, crash: { code: 4, output: 'fell\r\n' } }])
})

test.runIf(IS_FULL)(
  'a server is in the dock, and starts again with no turn: after a crash, a stop and a new launch',
  async () => {
    const { owner, session, say, rest, path, read } = await begin('model', 'auto')
    const serve = 'echo up >> starts; until test -e fall; do sleep 0.05; done; mv fall fell; exit 4'
    say(artifact('Serve', shell('true'), start(serve)))
    await rest()
    const { workspace } = session.view()
    expect(owner.docks.list(workspace).map(({ kind }) => kind)).toEqual(['command', 'server'])
    const server = () => session.artifacts.view().commands.at(-1)
    const { id } = server()
    writeFileSync(path('fall'), '')
    await until(server).toMatchObject({ running: false, crash: { code: 4 } })

    void owner.docks.restart(id)
    await until(() => read('starts')).toBe('up\nup\n')
    expect(server()).toMatchObject({ id, running: true, crash: undefined })
    await session.close('stopped')
    expect(owner.docks.list(workspace)).toMatchObject([{ id, state: { type: 'stopped' } }])

    await owner.close()
    const again = (await startServices(owner.paths, owner.bundle)).value
    onTestFinished(again.close)
    const client = await (await serveContract(again))()
    await client.must('watchWorkbench', { session: session.id })
    expect([again.docks.list(workspace)[0].state.type, read('starts')]).toEqual(['stopped', 'up\nup\n'])
    void client.call('restartServer', { session: session.id, command: id })
    await until(() => read('starts')).toBe('up\nup\nup\n')
    expect(session.items().filter(({ kind }) => kind === 'turn')).toHaveLength(1)
    const { value: servers } = await again.store.read('servers', session.id)
    await again.docks.close(id)
    await again.store.settled()
    await client.must('watchWorkbench', { session: session.id })
    expect(again.docks.list(workspace), 'a closed tab stays closed').toEqual([])
    again.sessions.get(session.id).value.artifacts.commands.recall(servers)
    expect(again.docks.list(workspace)).toHaveLength(1)
    await client.must('deleteSession', { session: session.id })
    expect(again.docks.list(workspace)).toEqual([])
  },
)
