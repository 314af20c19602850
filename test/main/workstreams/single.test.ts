import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openReader } from '#main/host/store/reader.ts'
import { until } from '../../support/services.ts'
import { startRepository } from './harness.ts'

const EDITS = [{ kind: 'edit' }]

test('a session starts on the branch that it names, from another base, and is merged into that', async () => {
  const project = await startRepository()
  const { workstreams, folder, git } = project
  git('switch', '--quiet', '-c', 'release')
  project.commit({ 'notes.txt': 'released\n' })
  git('switch', '--quiet', '--detach', 'main')
  const request = { folder, agent: 'scripted', mode: 'auto', prompt: 'build: echo fix > fix.txt' }
  const { batch, session } = (await workstreams.startSession({ ...request, branch: 'fix/login', base: 'release' }))
    .value
  const [{ id, worktree }] = project.batch().workstreams
  await until(() => project.one(id)).toMatchObject({ state: 'open', diff: { files: 1 } })

  const where = { workspace: worktree, project: { folder, name: 'project' }, branch: 'fix/login' }
  expect(project.session(session).view()).toMatchObject({ ...where, mode: 'auto' })
  expect(project.projects.workspace(worktree)).toMatchObject({ kind: 'worktree', project: folder, base: 'release' })
  expect(readFileSync(join(worktree, 'notes.txt'), 'utf8')).toBe('released\n')

  await workstreams.merge(batch, id)
  expect(await project.rested()).toEqual({ [id]: 'merged' })
  expect([git('show', 'release:fix.txt'), project.merges()]).toEqual(['fix\n', []])

  await workstreams.cleanup(batch)
  const reader = openReader(project.paths.database).value
  expect([reader.sessions(), reader.batches()]).toMatchObject([[where], []])
  reader.close()
})

test('a name that is taken or invalid, or a base that is missing, starts nothing', async () => {
  const { workstreams, sessions, folder, git } = await startRepository()
  git('branch', 'fix/old')
  const refusals = [
    [{ branch: 'main' }, /“main” already exists/],
    [{ branch: 'fix' }, /beside the branch “fix\/old”/],
    [{ branch: 'main/more' }, /beside the branch “main”/],
    ...['two words', 'a..b', '-f', 'HEAD', '@{-1}', ''].map((branch) => [{ branch }, /not a valid name/]),
    ...['missing', 'main~0', ''].map((base) => [{ base }, /no branch .* to start from/]),
  ]
  for (const [request, message] of refusals) {
    expect((await workstreams.startSession({ folder, agent: 'scripted', ...request })).error).toMatch(message)
  }
  expect([workstreams.list(), sessions.list()]).toEqual([[], []])
})

test('a worktree has its project’s rules, and its sessions follow a renamed branch', async () => {
  const project = await startRepository()
  const { rules, sessions, folder } = project
  const { worktree, session } = await project.startSingle('build: echo two > notes.txt')
  rules.add(worktree, EDITS)
  expect(rules.list()).toMatchObject([{ folder }])
  expect([folder, worktree, join(folder, 'web')].map(rules.grantsIn)).toEqual([EDITS, EDITS, []])

  const neighbour = sessions.adopt({ id: 'neighbour', agent: 'scripted', folder: worktree })
  const inCheckout = sessions.adopt({ id: 'checkout', agent: 'scripted', folder })
  const announced = new Map()
  sessions.onChange(({ id, branch }) => announced.set(id, branch))
  project.session(session).submit('build: git branch -m renamed')
  await until(() => [announced.get(session), announced.get('neighbour')]).toEqual(['renamed', 'renamed'])
  expect(neighbour.view().project).toEqual(inCheckout.view().project)
  expect(inCheckout.view()).toMatchObject({ workspace: folder, branch: null })
})

test.each([
  [{}, []],
  [{ '.env': 'GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:1' }, ['.env']],
])('a run trusts a repository unasked only if no agent has a file to ask about: %j', async (files, expected) => {
  const project = await startRepository({
    ...files,
    'specs/a.md': '---\nadapter: scripted\n---\nbuild: echo a > a.txt',
  })
  await project.workstreams.start({
    folder: project.folder,
    agent: 'claude_local',
    mode: 'auto',
    atOnce: 1,
    review: false,
  })
  expect(await project.rested()).toEqual({ a: 'merged' })
  project.write({ '.env': 'A=1' })
  expect(await project.trust.untrustedFiles(project.folder, ['gemini_local'])).toEqual(expected)
})

test('trusting the project also trusts its worktrees', async () => {
  const { workstreams, trust, folder, settings } = await startRepository({ '.mcp.json': '{}' })
  // Only the folder's trust is in question, so the agent need not start.
  expect(await settings.update(['agents', 'claude_local'], { command: 'not-installed' })).toEqual({ ok: true })
  const untrusted = () => trust.untrustedFiles(workstreams.list()[0].workstreams[0].worktree, ['claude_local'])
  await workstreams.startSession({ folder, agent: 'claude_local' })
  expect(await untrusted()).toEqual(['.mcp.json'])
  await trust.grant(folder, ['claude_local'])
  expect(await untrusted()).toEqual([])
})
