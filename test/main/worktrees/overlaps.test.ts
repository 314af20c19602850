import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { describeOverlap } from '#core/worktrees/overlap.ts'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { claude } from '../../adapters/conformance/profiles.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { startOwner, until } from '../../support/services.ts'

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n'

/** A repository, and an agent that is a shell: each prompt is a command. */
async function setUp() {
  const owner = await startOwner({ agents: { shell: { command: ['/bin/sh'] } } })
  const repo = initRepository(owner.folder, owner.home)
  repo.commit({ 'src/a b.txt': LINES, 'other.txt': LINES })
  async function startIn(folder) {
    const session = await owner.start('shell', { folder })
    let sent = 0
    async function run(command) {
      session.submit(`${command}; echo done`)
      await until(() => session.lines('stdout').length).toBe(++sent)
      await owner.store.settled()
      await owner.overlaps.settled()
      return owner.overlaps.list()
    }
    return { id: session.id, run }
  }
  function startInWorktree(name, below = '') {
    repo.git('worktree', 'add', '--quiet', '-b', name, join(owner.home, name))
    return startIn(join(owner.home, name, below))
  }
  return { owner, repo, startIn, startInWorktree }
}

const COMMIT = 'git -c user.name=Test -c user.email=test@localhost commit -qam Work'

test.runIf(IS_FULL)('two worktrees are warned of as their uncommitted work meets, until both are merged', async () => {
  const { owner, repo, startInWorktree } = await setUp()
  const [one, two] = [await startInWorktree('one'), await startInWorktree('two', 'src')]
  const own = () => ({ ...repo.own(), one: repo.read('.git/worktrees/one/index', 'hex') })
  const before = own()
  const warning = { sessions: [one.id, two.id], files: ['src/a b.txt'], total: 1 }

  expect(await one.run('sed -i s/1/one/ "src/a b.txt" other.txt')).toEqual([])
  expect(await two.run('sed -i s/8/eight/ "a b.txt"')).toEqual([{ ...warning, verdict: 'clean' }])
  const [conflict] = await two.run('sed -i s/1/uno/ "a b.txt"; echo 9 >> ../other.txt')
  expect(conflict).toEqual({ ...warning, verdict: 'conflict' })
  expect(describeOverlap(conflict, (id) => (id === one.id ? 'One' : 'Two'))).toBe(
    '“One” and “Two” both change src/a b.txt. The two would conflict.',
  )
  expect(own()).toEqual(before)

  await one.run(COMMIT)
  repo.git('merge', '--quiet', 'one')
  const heir = await startInWorktree('heir')
  expect(await heir.run('echo new > new.txt'), 'what it began with is not its doing').toEqual([conflict])
  expect(await two.run(`sed -i s/uno/1/ "a b.txt"; ${COMMIT}`)).toMatchObject([{ total: 2, verdict: 'clean' }])
  repo.git('merge', '--quiet', 'two')
  owner.overlaps.recheck()
  await until(owner.overlaps.list).toEqual([])
})

test.runIf(IS_FULL)(
  'in the main checkout, the user’s own work is not put down to a session, and a deleted session warns no more',
  async () => {
    const { owner, repo, startIn, startInWorktree } = await setUp()
    repo.write({ 'other.txt': 'the user’s' })
    const [main, apart] = [await startIn(owner.folder), await startInWorktree('apart')]
    await main.run('true')
    expect(await apart.run('echo a > other.txt; echo a > né.txt')).toEqual([])
    expect(await main.run('echo b > né.txt')).toMatchObject([{ files: ['né.txt'], verdict: 'conflict' }])
    await owner.sessions.remove(apart.id)
    await until(owner.overlaps.list).toEqual([])
  },
)

test.runIf(IS_FULL)('two agents in one checkout are told apart by their edit steps', async () => {
  const { owner, open, path } = await startAgent(claude)
  initRepository(owner.folder, owner.home).commit({ 'README.md': '' })
  const [one, two] = await Promise.all([open('edits'), open('edits')])
  await one.turn(claude.write(path('one.txt'), '1\n'), claude.write(path('both.txt'), '1\n'), DONE)
  const read = { tools: [{ name: 'Read', input: { file_path: path('both.txt') } }] }
  await two.turn(claude.write(path('two.txt'), '2\n'), read, claude.write(path('both.txt'), '2\n'), DONE)
  await until(owner.overlaps.list).toEqual([
    { sessions: [one.id, two.id], files: ['both.txt'], total: 1, verdict: 'shared' },
  ])
})

test.runIf(IS_FULL)('commands that print nothing are warned of while they still run', async () => {
  const { owner, startInWorktree } = await setUp()
  const both = [await startInWorktree('one'), await startInWorktree('two')]
  const waitFor = (name) => `until test -e "$HOME/${name}"; do sleep 0.05; done`
  for (const { id } of both)
    owner.sessions.get(id).value.submit(`${waitFor('go')}; echo ${id} > other.txt; ${waitFor('never')}`)
  for (const { id } of both) await until(() => owner.sessions.get(id).value.view().status).toBe('background')
  await owner.overlaps.settled()
  writeFileSync(join(owner.home, 'go'), '')
  await until(owner.overlaps.list).toMatchObject([{ files: ['other.txt'], verdict: 'conflict' }])
})

test.runIf(IS_FULL)('the first and the last of forty sessions are warned of each other', async () => {
  const { owner, startIn, startInWorktree } = await setUp()
  const first = await startInWorktree('first')
  await first.run('sed -i s/1/one/ other.txt')
  const elsewhere = await Promise.all(Array.from({ length: 38 }, () => startIn(owner.home)))
  await Promise.all(elsewhere.map(({ run }) => run('true')))
  const last = await startInWorktree('last')
  expect(await last.run('sed -i s/1/uno/ other.txt')).toMatchObject([
    { sessions: [first.id, last.id], verdict: 'conflict' },
  ])
})
