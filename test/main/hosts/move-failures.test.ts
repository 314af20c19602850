// Both hosts are in this process, and the second is called `devbox`.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ok } from '#core/result.ts'
import { openParcel, sealParcel } from '#main/host/workstreams/moving/parcel.ts'
import { serveContract } from '../../support/contract.ts'
import { must } from '../../support/far-host.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { gitAt, move, stateOf } from '../../support/moves.ts'
import { NODE } from '../../support/plain-node.ts'
import { startOwner, until } from '../../support/services.ts'

const agent = 'streaming'
const STREAMING = { command: [NODE, join(import.meta.dirname, '../../support/streaming-agent.mjs')], protocol: 'acp' }

async function setUp() {
  const [here, there] = [
    await startOwner({ agents: { [agent]: STREAMING } }),
    await startOwner({ agents: { [agent]: STREAMING } }),
  ]
  const repository = initRepository(here.folder, there.home)
  repository.identify()
  repository.commit({ 'a.txt': '1\n', '.gitignore': '.env\n' })
  cpSync(here.folder, there.folder, { recursive: true })
  const [connectHere, connectThere] = [await serveContract(here), await serveContract(there)]
  const connect = async (host) => ok(await (host ? connectThere : connectHere)())
  const [local, far] = [await connectHere(), await connectThere()]
  const viewIn = (host, id) => host.sessions.get(id).value.view()
  return { here, there, repository, connect, local, far, viewIn, gitThere: gitAt(there.folder, there.home) }
}

test('what cannot arrive whole is refused before anything changes', async () => {
  const { here, there, repository, connect, gitThere } = await setUp()
  const session = here.sessions.adopt({ agent, folder: here.folder })
  const refusal = async (more) =>
    (await move(connect, { session: session.view().id, to: 'devbox', folder: there.folder, ...more })).error

  const other = join(there.home, 'other')
  mkdirSync(other)
  initRepository(other, there.home).commit({ 'b.txt': '2\n' })
  expect(await refusal({ folder: other })).toMatch(/^On devbox: .* has no commit in common/)
  expect(await refusal({ to: undefined })).toContain('on that host already')
  const shell = here.sessions.adopt({ agent: 'terminal', folder: here.folder })
  expect(await refusal({ session: shell.view().id })).toContain('Only a conversation')

  cpSync(other, join(here.folder, 'inner'), { recursive: true })
  expect(await refusal()).toMatch(/nested repository.*inner\//)
  rmSync(join(here.folder, 'inner'), { recursive: true })
  repository.write({ '.git/MERGE_HEAD': repository.git('rev-parse', 'HEAD') })
  expect(await refusal()).toContain('A merge is under way')
  rmSync(join(here.folder, '.git/MERGE_HEAD'))
  repository.write({
    'film.mp4': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12345\n`,
  })
  expect(await refusal()).toContain('Git LFS')
  rmSync(join(here.folder, 'film.mp4'))
  writeFileSync(join(there.folder, '.lfsconfig'), '[lfs]\nurl = http://chosen.test/\n')
  const theirs = there.sessions.adopt({ agent, folder: there.folder }).view().id
  expect(await refusal({ session: `devbox:${theirs}`, to: undefined, folder: here.folder })).toContain('.lfsconfig')
  await there.sessions.remove(theirs)

  expect(session.view().archived).toBe(false)
  expect(there.sessions.list()).toEqual([])
  expect(repository.git('for-each-ref', 'refs/signalbox-moved') + gitThere('branch')).toBe('* main\n')
})

test.runIf(IS_FULL)('a cancelled move leaves the task usable, and what changes during a move is kept', async () => {
  const { here, there, repository, connect, local, viewIn } = await setUp()
  repository.git('branch', 'release-2')
  const { id: session, folder } = await local.must('createWorktreeSession', {
    agent,
    folder: here.folder,
    base: 'release-2',
    prompt: 'say=first',
  })
  await local.must('waitForRest', { session })
  const request = { session, to: 'devbox', folder: there.folder }
  const cancel = new AbortController()
  const onProgress = ({ step }) => step === 'sending' && cancel.abort()
  expect((await move(connect, request, { signal: cancel.signal, onProgress })).code).toBe('cancelled')

  await local.must('sendPrompt', { id: 'p', session, text: 'say=second stream=100000@20' })
  await local.must('sendPrompt', { id: 'q', session, text: 'say=queued' })
  await until(() => here.items(session).filter(({ kind }) => kind === 'user')).toHaveLength(2)
  const edit = ({ step }) => step === 'unpacking' && writeFileSync(join(folder, 'late.txt'), 'late\n')
  const moved = must(await move(connect, request, { onProgress: edit }))
  expect(moved.remark).toContain('Its files have changed')
  // The other clone had no such branch.
  expect(there.workstreams.list()).toMatchObject([{ base: 'release-2' }])
  expect(existsSync(join(folder, 'late.txt'))).toBe(true)
  expect(viewIn(here, session)).toMatchObject({ archived: true, queue: [] })

  // This agent has no history that could travel, so it is told the messages.
  const prompts = () => there.items(moved.session.id).filter(({ kind }) => kind === 'user')
  await until(prompts).toHaveLength(3)
  expect(prompts().at(-1).text).toMatch(/was interrupted.*say=second.*has moved.*Me: say=first.*You: first/s)
  expect(viewIn(there, moved.session.id).queue).toMatchObject([{ text: 'say=queued', held: true }])
})

test('a parcel from another host is checked, and starts nothing, moves no branch and writes nowhere else', async () => {
  const { here, there, repository, local, far, gitThere } = await setUp()
  repository.git('branch', 'release')
  repository.write({ 'config/.env': 'SECRET=1\n', 'web/.env': 'SECRET=2\n' })
  repository.git('config', 'signalbox.copy', '*/.env')
  repository.git('config', 'signalbox.setup', 'touch set-up-ran')
  const outside = join(here.home, 'outside')
  mkdirSync(outside)
  symlinkSync(outside, join(there.folder, 'config'))
  symlinkSync('.', join(there.folder, 'web'))
  gitThere('commit', '--quiet', '--allow-empty', '--message=Theirs')
  const session = there.sessions.adopt({ agent, folder: there.folder, mode: 'auto' }).view().id
  await far.must('packTask', { session, without: [] })
  expect((await far.call('packTask', { session, without: [] })).error).toContain('being moved already')
  const parcel = await openParcel(Buffer.from(await far.must('readParcel', { offset: 0 }), 'base64'))

  async function unpack({ manifest, ...parts }) {
    const sealed = await sealParcel({ ...parcel, ...parts, manifest: { ...parcel.manifest, ...manifest } }, [])
    await local.must('appendToParcel', { chunk: sealed.toString('base64') })
    const terms = { isTrusted: false, runsSetup: false, obeysConfig: false, goesOn: false }
    return local.call('unpackTask', { agent, folder: here.folder, from: 'devbox', ...terms })
  }
  const logOf = (...records) => {
    const lines = records.map((record) => ({ stream: 'console', ts: 1, text: JSON.stringify(record) }))
    return Buffer.from(['plain', ...lines].map((row) => `${JSON.stringify(row)}\n`).join(''))
  }
  const exit = { type: 'exit', reason: 'idle' }
  const before = repository.own()
  expect((await unpack({ log: logOf({ type: 'decision' }, exit) })).error).toContain('damaged')
  expect((await unpack({ manifest: { memory: { nativeId: '../../x' } } })).error).toContain('damaged')
  expect((await unpack({ objects: parcel.objects.subarray(0, -30) })).error).toContain('Git would not take')
  // This one fails when the worktree is there already.
  expect((await unpack({ manifest: { prefix: 'a.txt' } })).error).toContain('a.txt')
  expect([repository.own(), here.sessions.list(), here.workstreams.list()]).toEqual([before, [], []])
  expect(readdirSync(join(here.paths.data, 'worktrees'))).toEqual([])

  const refusal = { kind: 'read', target: '/', grant: { kind: 'path', path: '/', access: 'read' } }
  const manifest = { branch: 'release', prefix: 'config', interrupted: { text: 'say=now' } }
  const arrived = must(await unpack({ manifest, log: logOf({ type: 'refused', refusal }, exit) }))
  expect(arrived).toMatchObject({
    branch: 'release-2',
    folder: arrived.workspace,
    mode: 'ask',
    status: 'idle',
    queue: [{ held: true }],
  })
  await until(() => here.workstreams.list()[0].state).not.toBe('running')
  expect(here.items(arrived.id)[0].refusal).toEqual({ kind: 'read', target: '/' })
  expect(repository.git('rev-parse', 'release')).toBe(repository.git('rev-parse', 'main'))
  expect([readdirSync(outside), existsSync(join(arrived.folder, 'set-up-ran'))]).toEqual([[], false])
  expect(existsSync(join(arrived.folder, '.env'))).toBe(false)
})

test.runIf(IS_FULL)('a branch of the user’s own is advanced on the way back, and a late message stays', async () => {
  const { here, there, repository, connect, local, far, viewIn } = await setUp()
  repository.git('branch', 'mine')
  const first = await local.must('createWorktreeSession', {
    agent,
    folder: here.folder,
    existing: 'mine',
    prompt: 'say=a',
  })
  await local.must('waitForRest', { session: first.id })
  const second = must(await move(connect, { session: first.id, to: 'devbox', folder: there.folder })).session
  expect((await far.must('loadAttached', { session: second.id })).pastes).toEqual([
    expect.stringContaining('Me: say=a'),
  ])
  await until(() => there.workstreams.list()[0].state).not.toBe('running')
  gitAt(second.folder, there.home)('commit', '--quiet', '--allow-empty', '--message=There')

  const onProgress = ({ step }) =>
    step === 'unpacking' && far.must('sendPrompt', { id: 'p', session: second.id, text: 'say=late' })
  const back = must(await move(connect, { session: `devbox:${second.id}`, folder: here.folder }, { onProgress }))
  expect(back).toMatchObject({ session: { branch: 'mine' }, remark: expect.stringContaining('A message came') })
  expect(stateOf(back.session.folder, there.home)).toEqual(stateOf(second.folder, there.home))
  expect(viewIn(there, second.id)).toMatchObject({ archived: false, queue: [{ text: 'say=late', held: true }] })
})
