import { once } from 'node:events'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { sessionHandlers } from '#main/host/api/sessions.ts'
import { turnHandlers } from '#main/host/api/turns.ts'
import { runTurn } from '#main/host/sessions/hosted.ts'
import { IS_FULL } from '../../support/full.ts'
import { fillDisk } from '../../support/full-disk.ts'
import { processesIn } from '../../support/processes-in.ts'
import { fakeCommand, startOwner, until } from '../../support/services.ts'

const fakes = (home) => processesIn(home).filter((line) => line.includes('fake-agent'))

test.runIf(IS_FULL)('a 10 MB line passes intact both ways', async () => {
  const owner = await startOwner({ agents: { echo: fakeCommand('echo') } })
  const text = 'é🚀& %PATH% "$x" '.repeat(500_000)
  const session = await owner.start('echo', { prompt: text })
  await until(() => session.lines('stdout').length).toBe(1)
  expect(session.lines('stdout')[0] === text).toBe(true)
})

test.runIf(IS_FULL)('a line past the limit gets a notice, takes bounded memory, and the session lives on', async () => {
  const owner = await startOwner({ agents: { big: fakeCommand(`line=${12 * MAX_LINE_BYTES}`, 'echo') } })
  const before = process.memoryUsage().arrayBuffers
  let peak = 0
  const watch = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage().arrayBuffers - before)
  }, 20)
  onTestFinished(() => clearInterval(watch))
  const session = await owner.start('big', { prompt: 'still here' })
  await until(() => session.lines('stdout')).toEqual(['still here'])
  expect(session.items()).toContainEqual(
    expect.objectContaining({ kind: 'notice', text: expect.stringContaining('more than 64 MB') }),
  )
  expect(peak).toBeLessThan(4 * MAX_LINE_BYTES)

  const refused = await turnHandlers(owner).sendPrompt({
    id: 'p',
    session: session.id,
    text: 'é'.repeat(MAX_LINE_BYTES / 2),
  })
  expect(refused.error).toMatch(/can hold 64 MB/)
})

test.runIf(IS_FULL)(
  'while the disk takes no writes the agent is paused, and afterwards nothing is missing',
  async () => {
    const owner = await startOwner((home) => ({
      agents: { flood: fakeCommand('print=ready', `until=${home}/go`, `progress=${home}/progress`, 'flood=20000') },
    }))
    const session = await owner.start('flood')
    await until(() => session.lines('stdout')).toEqual(['ready'])
    const makeRoom = fillDisk()
    mkdirSync(join(owner.home, 'go'))
    await until(() => owner.store.problem()).toMatch(/cannot save .*paused and nothing is lost/)
    const progress = () => Number(readFileSync(join(owner.home, 'progress'), 'utf8'))
    let last = -1
    await expect
      .poll(
        () => {
          const [before, now] = [last, progress()]
          last = now
          return now === before
        },
        { interval: 500 },
      )
      .toBe(true)
    expect(last).toBeLessThan(5000)

    makeRoom()
    await until(() => session.items().at(-1).text).toBe('Exited with code 0.')
    expect(owner.store.problem()).toBeUndefined()
    expect(
      session
        .lines('stdout')
        .slice(1)
        .map((line) => Number.parseInt(line, 10)),
    ).toEqual([...Array(20_000).keys()])
  },
)

test('an agent’s end is announced even if it is the first thing that the disk refuses', async () => {
  const owner = await startOwner({ agents: { busy: fakeCommand('print=up', 'hang') } })
  const session = await owner.start('busy')
  await until(() => session.lines('stdout')).toEqual(['up'])
  const statuses = []
  owner.sessions.onChange(({ status }) => statuses.push(status))
  fillDisk()
  await session.close('stopped')
  await until(owner.store.problem).toBeDefined()
  await expect.poll(() => statuses.at(-1)).toBe('idle')
})

test('an agent that dies in mid-turn says so, with its last words', async () => {
  const {
    command: [path, ...args],
  } = fakeCommand('wait', 'warn=out of cheese', 'exit=3')
  const owner = await startOwner({ agents: { claude_local: { path, args } } })
  const session = await owner.start('claude_local', { prompt: 'Hello' })
  await until(session.status).toBe('failed')
  await owner.store.settled()
  expect(session.items()).toMatchObject([
    { text: 'Hello' },
    { outcome: 'failed', text: expect.stringMatching(/code 3 before the turn ended.*out of cheese/s) },
  ])
})

test('an agent that is not found keeps the prompt, and says where it was looked for', async () => {
  const owner = await startOwner({ agents: { gone: { command: 'no-such-agent' } } })
  const session = await owner.start('gone', { prompt: 'Keep me' })
  await until(session.status).toBe('failed')
  expect(session.view()).toMatchObject({
    queue: [{ text: 'Keep me' }],
    failure: { kind: 'not-found', message: expect.stringContaining('/usr/bin') },
  })

  await owner.settings.update(['agents', 'gone'], fakeCommand('echo'))
  await session.retry()
  await until(() => session.lines('stdout')).toEqual(['Keep me'])
})

test('a folder that is gone can be made again at the same path', async () => {
  const owner = await startOwner({ agents: { once: fakeCommand('describe') } })
  const session = await owner.start('once')
  await until(() => session.items().at(-1)?.text).toBe('Exited with code 0.')
  // That line is stored before the session lets go of its process, and only then does a wake start another.
  await until(session.hasProcess).toBe(false)
  rmSync(owner.folder, { recursive: true })
  session.wake()
  await until(() => session.view().failure?.kind).toBe('no-folder')
  await sessionHandlers(owner).restoreFolder({ session: session.id })
  await until(() => session.lines('stdout').map((line) => JSON.parse(line).cwd)).toEqual([owner.folder, owner.folder])
})

test('deleting a running session ends its processes, and leaves the folder', async () => {
  const owner = await startOwner({ agents: { busy: fakeCommand('print=up', 'hang') } })
  const session = await owner.start('busy')
  await until(() => session.lines('stdout')).toEqual(['up'])
  expect(fakes(owner.home)).toHaveLength(1)
  expect(await owner.sessions.remove(session.id)).toMatchObject({ ok: true })
  expect(fakes(owner.home)).toEqual([])
  expect([owner.store.problem(), session.lines('stdout')]).toEqual([undefined, []])
  expect(() => readFileSync(owner.folder)).toThrow(/EISDIR/)
})

test('work that outlasts a deleted session neither brings it back nor starts it', async () => {
  const { sessions, store, folder } = await startOwner({ agents: { echo: fakeCommand('echo') } })
  const session = sessions.adopt({ id: 'gone', agent: 'echo', folder })
  await sessions.remove('gone')
  session.submit('Late')
  expect(session.hasProcess()).toBe(false)
  expect(await runTurn(sessions, session, 'Later', false)).toEqual({ outcome: 'stopped' })
  await store.settled()
  expect((await store.read('sessions')).value).toEqual([])
})

test('a queued message stays whole when its agent turns out to be a terminal one', async () => {
  const owner = await startOwner((home) => {
    const addon = join(home, '.config/signalbox/addons/acme')
    mkdirSync(addon, { recursive: true })
    const agents = [{ type: 'acme', command: ['cat'], protocol: 'terminal' }]
    writeFileSync(join(addon, 'addon.json'), JSON.stringify({ id: 'acme', agents }))
    return { addons: { acme: { enabled: false } } }
  })
  const prompt = { id: 'p', text: 'long '.repeat(100), images: ['data:image/png;base64,'], held: true }
  const before = owner.sessions.adopt({ id: 's', agent: 'acme', folder: owner.folder, queue: [prompt] })
  await owner.addons.enable('acme', true)
  const after = owner.sessions.get('s').value
  expect(after).not.toBe(before)
  expect([after.kind, after.record().queue]).toEqual(['terminal', [prompt]])
})

test('a stop ends a plain command whose line still waits for its checkpoint', async () => {
  const owner = await startOwner({ agents: { silent: fakeCommand('hang') } })
  const checkpoint = vi
    .spyOn(owner.tracker, 'beforePrompt')
    .mockImplementation((_session, { text }, _conversational, signal) => once(signal, 'abort').then(() => ({ text })))
  const session = await owner.start('silent')
  const turn = runTurn(owner.sessions, session, 'Go', false)
  await until(() => checkpoint.mock.calls).toHaveLength(1)
  session.stop()
  await until(session.hasProcess).toBe(false)
  expect([await turn, session.lines('stdin')]).toEqual([{ outcome: 'stopped' }, []])
})

test('a stop ends the turn of a plain command that has left an artifact open', async () => {
  const talker = { ...fakeCommand('print=<boltArtifact id="a" title="A">', 'hang'), artifacts: true }
  const owner = await startOwner({ agents: { talker } })
  const session = await owner.start('talker')
  const ended = vi.fn()
  void runTurn(owner.sessions, session, 'Go', false).then(ended)
  await until(() => [session.artifacts.view().opened, session.lines('stdin')]).toEqual([1, ['Go']])
  session.stop()
  await until(() => ended.mock.calls).toEqual([[{ outcome: 'stopped' }]])
})
