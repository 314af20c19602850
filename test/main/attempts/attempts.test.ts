import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failuresPrompt } from '#core/session/attempt.ts'
import { claude, codex, gemini } from '../../adapters/conformance/profiles.ts'
import { openDesk } from '../../support/desk.ts'
import { farAgent, farMachine } from '../../support/far-host.ts'
import { CAN_HOST } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { startOwner, until } from '../../support/services.ts'
import { startProject } from './harness.ts'

const TWO = [{ agent: 'scripted' }, { agent: 'scripted' }]

async function startTwo(project, lines, more = {}) {
  const prompt = ['Tidy up', ...lines.map((line) => `build: ${line}`)].join('\n')
  const started = await project.must('startAttempts', {
    folder: project.folder,
    mode: 'auto',
    prompt,
    agents: TWO,
    ...more,
  })
  for (const { id } of started) await project.must('waitForRest', { session: id })
  return started
}

const checkOf = (project, { id }) => project.view(id).attempt.check
const branchesOf = ({ git }) => git('for-each-ref', '--format=%(refname:short)', 'refs/heads').trim().split('\n')

test.runIf(IS_FULL)(
  'three real agents attempt one task, and the one that is kept is all that is left',
  {
    timeout: 120_000,
  },
  async () => {
    const third = IS_FULL ? { agent: gemini.type } : { agent: claude.type, model: claude.model.id }
    const project = await startProject(IS_FULL ? [claude, codex, gemini] : [claude, codex])
    const { folder, git, must, view, scripts } = project
    git('config', 'signalbox.verify', 'cat price.txt; grep -q fast price.txt')
    project.write({ 'notes.txt': 'my own edit\n' })
    const checkout = () => ({
      status: git('status', '--porcelain'),
      index: project.own().index,
      head: git('rev-parse', 'HEAD'),
    })
    const before = checkout()

    function styleOf({ tools, model }) {
      if (tools.includes('apply_patch')) return [codex, 'slow']
      if (tools.includes('write_file')) return [gemini, 'fast too']
      return [claude, claude.model.served.test(model) ? 'fast too' : 'fast']
    }
    scripts.task = [
      (request) => styleOf(request)[0].shell(`echo ${styleOf(request)[1]} > price.txt`),
      (request) => ({ text: `It is ${styleOf(request)[1]}.` }),
    ]
    const agents = [{ agent: claude.type }, { agent: codex.type }, third]
    const started = await must('startAttempts', { folder, mode: 'auto', prompt: 'Speed up checkout [[task]]', agents })
    const ids = started.map(({ id }) => id)
    const states = () => ids.map((id) => view(id).attempt.check?.state)
    await expect.poll(states, { timeout: 90_000 }).toEqual(['passed', 'failed', 'passed'])

    for (const { workspace } of started) expect(git('-C', workspace, 'rev-parse', 'HEAD')).toBe(before.head)
    const progress = await Promise.all(ids.map((session) => must('attemptProgress', { session })))
    expect(progress.map(({ answer }) => answer)).toEqual(['It is fast.', 'It is slow.', 'It is fast too.'])
    expect(progress[0].doing).toBe('Ran echo fast > price.txt')
    expect(failuresPrompt(view(ids[1]).attempt.check)).toContain('slow')
    for (const id of ids) expect(view(id).attempt.workedMs).toBeGreaterThan(0)
    await project.services().overlaps.settled()
    expect(await must('listOverlaps')).toEqual([])

    expect(await must('keepAttempt', { session: ids[0] })).toEqual([])
    expect(started.map(({ workspace }) => existsSync(workspace))).toEqual([true, false, false])
    expect(ids.map((id) => view(id).archived)).toEqual([false, true, true])
    expect(branchesOf(project)).toEqual(['main', started[0].branch])
    expect(readFileSync(join(started[0].workspace, 'price.txt'), 'utf8')).toBe('fast\n')
    expect(checkout()).toEqual(before)
    expect(project.read('notes.txt')).toBe('my own edit\n')
  },
)

test.runIf(IS_FULL)(
  'a discarded attempt comes back as it was, after a restart and with its branch’s name taken',
  async () => {
    const project = await startProject()
    const { git, must, view } = project
    git('config', 'signalbox.setup', 'echo ready > setup.log')
    git('config', 'signalbox.verify', 'true')
    const [kept, other] = await startTwo(project, [
      'echo a > committed.txt && git add . && git commit -qm Mine',
      'echo staged > notes.txt && git add notes.txt && echo unstaged >> notes.txt',
      'mv old.txt moved.txt && printf "\\000\\377" > new.bin && chmod +x new.bin',
    ])
    await until(() => checkOf(project, other)?.state).toBe('passed')
    const there = (...args) => git('-C', other.workspace, ...args)
    const state = () => [
      there('rev-parse', 'HEAD'),
      there('status', '--porcelain'),
      there('diff'),
      there('diff', '--cached'),
      there('hash-object', 'new.bin'),
    ]
    const before = state()

    await must('keepAttempt', { session: kept.id })
    expect(existsSync(other.workspace)).toBe(false)
    expect((await project.call('keepAttempt', { session: other.id })).error).toMatch(/has been discarded/)
    await project.restart()
    expect([kept, other].map(({ id }) => view(id).attempt.verdict)).toEqual(['kept', 'discarded'])
    git('branch', other.branch)

    await must('restoreAttempts', { session: kept.id })
    expect(state()).toEqual(before)
    expect(view(other.id)).toMatchObject({
      archived: false,
      attempt: { verdict: undefined, check: { state: 'passed' } },
    })
    await until(() => view(other.id).branch).toBe(`${other.branch}-2`)
    await until(async () => (await must('listBatches')).map(({ workstreams }) => workstreams[0].state)).toEqual([
      'open',
      'open',
    ])
    expect(existsSync(join(other.workspace, 'setup.log'))).toBe(true)
    expect(git('for-each-ref', 'refs/signalbox-discarded')).toBe('')

    await must('discardAttempts', { session: kept.id })
    expect(git('for-each-ref', 'refs/signalbox-discarded').trim().split('\n')).toHaveLength(2)
    for (const { id } of [kept, other]) await must('deleteSession', { session: id })
    await until(() => git('for-each-ref', 'refs/signalbox-discarded')).toBe('')
  },
)

test.runIf(IS_FULL)('a worktree whose work git cannot save stays, and the user is told', async () => {
  const project = await startProject()
  const [kept, other] = await startTwo(project, ['git init -q inner && echo x > inner/x.txt'])
  expect(await project.must('keepAttempt', { session: kept.id })).toEqual([expect.stringMatching(/stays.*inner/)])
  expect(existsSync(join(other.workspace, 'inner/x.txt'))).toBe(true)
  await project.must('restoreAttempts', { session: kept.id })
  expect(project.view(other.id).archived).toBe(false)
})

test.runIf(IS_FULL)(
  'an attempt that is at work is stopped when another is kept, and goes on after an undo',
  async () => {
    const project = await startProject()
    const prompt = 'build: echo half > half.txt; case "$PWD" in *-2) sleep 60;; esac'
    const [kept, slow] = await project.must('startAttempts', {
      folder: project.folder,
      mode: 'auto',
      prompt,
      agents: TWO,
    })
    await until(() => existsSync(join(slow.workspace, 'half.txt'))).toBe(true)
    expect(await project.must('keepAttempt', { session: kept.id })).toEqual([])
    expect(existsSync(slow.workspace)).toBe(false)
    await project.must('restoreAttempts', { session: slow.id })
    expect(project.view(slow.id).attempt.wasStopped).toBe(true)
    await project.must('sendPrompt', { id: 'again', session: slow.id, text: 'build: cat half.txt' })
    expect(await project.must('waitForRest', { session: slow.id })).toMatchObject({
      outcome: 'completed',
      answer: 'half',
    })
  },
)

test.runIf(IS_FULL)(
  'a message to a discarded attempt goes to its own work, once its folder is made again',
  async () => {
    const project = await startProject()
    const { must, view } = project
    const [kept, { id: session }] = await startTwo(project, ['echo mine > mine.txt'])
    await must('keepAttempt', { session: kept.id })
    await must('sendPrompt', { id: 'late', session, text: 'build: cat mine.txt' })
    await until(() => view(session).failure?.kind).toBe('no-folder')
    await must('restoreFolder', { session })
    expect(await must('waitForRest', { session })).toMatchObject({ outcome: 'completed', answer: 'mine' })
  },
)

test('if one cannot start, none does, and nothing is left', async () => {
  const project = await startProject()
  const { folder, git, call } = project
  const start = (more) => call('startAttempts', { folder, prompt: 'Tidy up', agents: TWO, ...more })
  git('branch', 'try-2')
  expect((await start({ agents: [TWO[0], { agent: 'absent' }] })).error).toMatch(
    /^No attempt was started.*no-such-agent/s,
  )
  expect((await start({ agents: [TWO[0], { agent: 'nobody' }] })).error).toMatch(/^No attempt was started.*nobody/s)
  expect((await start({ branch: 'try' })).error).toMatch(/“try-2” already exists/)
  expect((await start({ prompt: ' ' })).error).toMatch(/need a prompt/)
  // The second branch is refused only once the first worktree has been made.
  writeFileSync(join(folder, '.git/refs/heads/locked-2.lock'), '')
  expect((await start({ branch: 'locked' })).error).toMatch(/^No attempt was started.*locked-2/s)

  expect([await project.must('listSessions'), await project.must('listBatches')]).toEqual([[], []])
  expect(branchesOf(project)).toEqual(['main', 'try-2'])
  expect(git('worktree', 'list').trim().split('\n')).toHaveLength(1)
  expect(readdirSync(join(project.services().paths.data, 'worktrees'))).toEqual([])
})

test('the check asks as any command does, follows each turn, and says when a restart cut it short', async () => {
  const project = await startProject()
  const { git, must } = project
  git('config', 'signalbox.verify', 'sh -c "touch ran.log; test -f fixed.txt"')
  const [one, other] = await startTwo(project, ['echo x > x.txt'], { mode: 'edits' })
  const askingIn = ({ workspace }) =>
    project
      .services()
      .sessions.list()
      .find((each) => each.workspace === workspace && each.approvals.length > 0)
  async function answer(attempt, verdict) {
    await until(() => askingIn(attempt)).toBeDefined()
    const { id: session, approvals } = askingIn(attempt)
    await must('answer', { id: approvals[0].id, session, approval: approvals[0].id, reply: { verdict } })
  }

  await answer(one, 'deny')
  await until(() => checkOf(project, one)).toMatchObject({
    state: 'not-run',
    output: expect.stringContaining('You denied it'),
  })
  expect(existsSync(join(one.workspace, 'ran.log'))).toBe(false)
  await must('checkAttempt', { session: one.id })
  await answer(one, 'allow')
  await until(() => checkOf(project, one)?.state).toBe('failed')
  await must('sendPrompt', { id: 'fix', session: one.id, text: 'build: touch fixed.txt' })
  await answer(one, 'allow')
  await until(() => checkOf(project, one)?.state).toBe('passed')

  await project.restart()
  expect(checkOf(project, one).state).toBe('passed')
  expect(checkOf(project, other)).toMatchObject({ state: 'not-run', output: expect.stringContaining('closed') })
})

test.runIf(IS_FULL)('in auto the check is confined', async () => {
  const project = await startProject([], 'in-auto')
  const outside = join(project.home, 'outside.txt')
  project.commit({ 'check.sh': `echo x > inside.log; echo x > "${outside}"\n` })
  project.git('config', 'signalbox.verify', 'sh check.sh')
  const [one] = await startTwo(project, ['echo x > x.txt'])
  await until(() => checkOf(project, one)?.state).toMatch(/passed|failed/)
  expect([join(one.workspace, 'inside.log'), outside].map(existsSync)).toEqual([true, false])
})

test.runIf(IS_FULL && CAN_HOST)(
  'attempts are started, checked and kept on another host',
  { timeout: 180_000 },
  async () => {
    const far = await farMachine('command')
    const folder = join(far.home, 'shop')
    mkdirSync(folder)
    const repository = initRepository(folder, far.home)
    repository.identify()
    repository.commit({ 'a.txt': 'a\n' })
    repository.git('config', 'signalbox.verify', 'test -f b.txt')
    far.configure({ sandbox: 'never', agents: { scripted: farAgent(far, 'spec-agent.mjs') } })
    const desk = await openDesk(await startOwner({}), { devbox: far.settings })
    await desk.reaches('connected')

    const request = { folder: `devbox:${folder}`, mode: 'auto', prompt: 'build: echo made | tee b.txt', agents: TWO }
    const [kept, other] = await desk.must('startAttempts', request)
    const attempts = () => [kept, other].map(({ id }) => desk.sessions.get(id)?.attempt)
    const passed = { group: expect.stringMatching(/^devbox:/), check: { state: 'passed' } }
    await until(attempts).toMatchObject([passed, passed])
    expect(await desk.must('attemptProgress', { session: kept.id })).toMatchObject({ answer: 'made' })
    expect(await desk.must('keepAttempt', { session: kept.id })).toEqual([])
    await until(attempts).toMatchObject([{ verdict: 'kept' }, { verdict: 'discarded' }])
    expect(await desk.must('listFindings', { session: kept.id })).toEqual([])
  },
)
