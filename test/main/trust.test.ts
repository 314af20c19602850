import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ok } from '#core/result.ts'
import { DONE, startAgent } from '../adapters/conformance/harness.ts'
import { claude, put } from '../adapters/conformance/profiles.ts'
import { initRepository } from '../support/git.ts'
import { openStoreAt, writeOldDatabase } from '../support/old-database.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startOwner, until } from '../support/services.ts'

const CLAUDE = ['claude_local']

async function setUp(...files) {
  const owner = await startOwner({})
  for (const file of files) put(owner.home, file, '{}')
  const at = (path) => join(owner.home, path)
  const repository = (path) => initRepository(at(path), owner.home)
  return {
    ...owner,
    at,
    repository,
    untrusted: (path, agents = CLAUDE) => owner.trust.untrustedFiles(at(path), agents),
  }
}

test('skills, subagents and their kin count, in the folder and above it, but not the user’s own', async () => {
  const { untrusted, at } = await setUp(
    ...['.claude/settings.json', '.mcp.json', 'code/.mcp.json', 'code/app/.claude/skills/a/SKILL.md'],
    ...['code/app/web/.claude/agents/a.md', 'code/app/web/.codex/hooks.json', 'code/app/web/.gemini/commands/a.toml'],
  )
  // Codex's sandbox leaves such a folder behind.
  mkdirSync(at('code/app/.agents'))
  expect(await untrusted('code/app/web')).toEqual([
    '.claude/agents',
    '.codex',
    '.gemini',
    '../.claude/skills',
    '../../.mcp.json',
  ])
  expect(await untrusted('.')).toEqual([])
})

test('.env counts only for Gemini, and nothing for an agent that reads no configuration', async () => {
  const { untrusted, trust, at } = await setUp('app/.env', 'other/.mcp.json')
  expect([await untrusted('app'), await untrusted('app', ['gemini_local'])]).toEqual([[], ['.env']])
  expect(await untrusted('other', ['builder', 'demo', 'process'])).toEqual([])
  await trust.grant(at('other'), ['builder'])
  expect(await untrusted('other')).toEqual(['.mcp.json'])
})

test('trust covers a repository and its worktrees, but no clone inside it and no forged worktree', async () => {
  const { untrusted, trust, at, repository, home, projects } = await setUp('app/web/.mcp.json', 'forged/.mcp.json')
  const app = repository('app')
  app.commit({ '.mcp.json': '{}' })
  app.git('worktree', 'add', '--quiet', at('copy'))
  put(home, 'app/clone/.mcp.json', '{}')
  repository('app/clone')
  put(home, 'forged/.git', `gitdir: ${at('app/.git/worktrees/copy')}\n`)

  await trust.grant(at('app/web'), CLAUDE)
  for (const folder of ['app', 'app/web', 'copy/web']) expect(await untrusted(folder)).toEqual([])
  for (const folder of ['app/clone', 'forged']) expect(await untrusted(folder)).toEqual(['.mcp.json'])
  projects.workspaceAt(at('copy/web'))
  expect(projects.checkoutFolderOf(at('copy/web'))).toBe(at('app/web'))
})

test('a repository of dotfiles does not make every folder one project', async () => {
  const { untrusted, trust, at, repository } = await setUp('mine/.mcp.json', 'download/.mcp.json')
  repository('.')
  await trust.grant(at('mine'), CLAUDE)
  expect(await untrusted('download')).toEqual(['.mcp.json'])
})

test('nor does an empty .git', async () => {
  const { untrusted, trust, at } = await setUp('all/mine/.mcp.json', 'all/download/.mcp.json')
  mkdirSync(at('all/.git'))
  await trust.grant(at('all/mine'), CLAUDE)
  expect(await untrusted('all/download')).toEqual(['.mcp.json'])
})

test('the folders in which 0.1.0 had sessions stay trusted, and later sessions grant nothing', async () => {
  const home = scratchFolder()
  for (const folder of ['old', 'new']) put(home, `${folder}/.mcp.json`, '{}')
  const file = writeOldDatabase({ sessions: [{ id: 'old', agent: 'claude_local', folder: join(home, 'old') }] })
  const start = async () => startOwner({}, { opening: openStoreAt(file).then(ok) })
  const first = await start()
  first.sessions.adopt({ id: 'new', agent: 'claude_local', folder: join(home, 'new') })
  await first.close()
  const { trust, sessions } = await start()
  expect(sessions.list()).toHaveLength(2)
  expect(await trust.untrustedFiles(join(home, 'old'), CLAUDE)).toEqual([])
  expect(await trust.untrustedFiles(join(home, 'new'), CLAUDE)).toEqual(['.mcp.json'])
})

test('however a session begins, its agent waits for trust, and the message is kept', async () => {
  const agent = await startAgent(claude)
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] }
  put(agent.owner.folder, '.claude/settings.json', JSON.stringify({ hooks }))
  const session = await agent.open('plan', { prompt: agent.prompt(DONE) })
  await until(() => session.view().failure).toMatchObject({
    kind: 'untrusted',
    message: expect.stringContaining('.claude/settings.json'),
  })
  expect(existsSync(agent.path('hooked'))).toBe(false)

  await agent.owner.trust.grant(agent.owner.folder, CLAUDE)
  await session.retry()
  await until(() => session.texts('assistant')).toEqual(['Done.'])
  expect(existsSync(agent.path('hooked'))).toBe(true)
})
