import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { call, claude } from '../../adapters/conformance/profiles.ts'
import { initRepository } from '../../support/git.ts'

const ENTER = call('EnterWorktree', { name: 'side' })

async function setUp(sandbox = 'never') {
  const agent = await startAgent(claude, undefined, { sandbox })
  const repository = initRepository(agent.owner.folder, agent.owner.home)
  repository.commit({ 'README.md': 'A project.\n', '.gitignore': '.claude/\n' })
  return { agent, repository }
}

test('the folder, branch, changes and rewind follow Claude into its worktree and out again', async () => {
  const { agent } = await setUp()
  const session = await agent.open('auto')
  const api = changesHandlers(agent.owner)
  const changed = async () =>
    (await api.changes({ session: session.id, scope: 'session' })).value.files.map(({ path }) => path)
  const worktree = agent.path('.claude/worktrees/side')

  await session.turn(claude.shell('touch before'), ENTER, claude.shell('touch inside'), DONE)
  expect(session.view().folder).toBe(worktree)
  expect((await agent.owner.store.read('sessions')).value).toMatchObject([{ folder: worktree }])
  expect((await api.currentBranch({ session: session.id })).value).toBe('worktree-side')
  expect(await changed()).toEqual(['inside'])

  const [{ checkpoint }] = session.itemsOf('user')
  await api.restoreFiles({ session: session.id, restoration: { kind: 'rewind', checkpoint, prompt: 'Go' } })
  expect([existsSync(join(worktree, 'inside')), agent.has('before')]).toEqual([false, true])
  const undo = { kind: 'undo', checkpoint: session.items().at(-1).checkpoint }

  // A new process goes on in the worktree, where an edit is inside the folder.
  await session.close('idle')
  session.setMode('edits')
  await session.turn(claude.write(join(worktree, 'edited'), 'x'), DONE)
  expect(await changed()).toEqual(['edited'])

  session.setMode('auto')
  await session.turn(call('ExitWorktree', { action: 'keep' }), claude.shell('touch after'), DONE)
  expect(session.view().folder).toBe(agent.owner.folder)
  expect(await changed()).toEqual(['after', 'before'])
  expect((await api.restoreFiles({ session: session.id, restoration: undo })).error).toContain(
    'which the session has left',
  )
})

test('a session whose worktree will be merged cannot move to another', async () => {
  const { agent, repository } = await setUp()
  const folder = join(agent.owner.paths.data, 'worktrees/project/one')
  mkdirSync(join(folder, '..'), { recursive: true })
  repository.git('worktree', 'add', '--quiet', folder)
  const session = await agent.open('auto', { folder })
  expect((await session.turn(ENTER, DONE)).step.state).toBe('denied')
  expect(session.view().folder).toBe(folder)
})

test('a confined session stays in its workspace, and Claude is told why', async () => {
  const { agent } = await setUp('in-auto')
  const session = await agent.open('auto')
  expect((await session.turn(ENTER, DONE)).step.state).toBe('denied')
  expect(agent.heard().raw).toContain('The sandbox holds only this workspace')
  expect(session.view().folder).toBe(agent.owner.folder)
})
