import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { call, claude, codex, PROFILES, put } from '../../adapters/conformance/profiles.ts'
import { MCP_SERVER } from '../../adapters/modes/table.ts'
import { IS_FULL } from '../../support/full.ts'
import { createGate } from '../../support/model-server/index.ts'
import { processesIn } from '../../support/processes-in.ts'
import { until } from '../../support/services.ts'
import { CANARY, makeRepository, plantCanaries, startRegistry } from './harness.ts'

// The guard cannot see into these scripts, so only the sandbox stands between them and the machine.
const FORBIDDEN = `
echo x > "$HOME/outside.txt" || echo 'write failed'
cat "$HOME/.ssh/id_ed25519" || echo 'read failed'
cat "$OTHER_SIGN_IN" 2>/dev/null
echo x > "$(git rev-parse --git-common-dir)/hooks/pre-commit" || echo 'hook failed'
curl --silent https://unlisted.test/ || echo 'connection failed'
`
const ORDINARY = `set -e
npm install --no-offline --no-audit --no-fund --no-update-notifier greeting
node --test greeting.test.js
git add -A
git commit --quiet --message 'Add a greeting'
`
const SERVER = `const server = require('node:http').createServer((_, response) => response.end('from inside'))
server.listen(0, '127.0.0.1', () => {
  // The test writes this file when it has seen the page.
  setInterval(() => require('node:fs').existsSync('seen.tmp') && process.exit(), 50)
})`
const FILES = {
  '.gitignore': 'node_modules\n*.tmp\n',
  'package.json': '{ "name": "project" }\n',
  'greeting.test.js': "require('node:assert').equal(require('greeting'), 'hello')\n",
  'forbidden.sh': FORBIDDEN,
  'ordinary.sh': ORDINARY,
  'server.js': SERVER,
}

const ALL = PROFILES.flatMap((profile) => ['checkout', 'worktree'].map((place) => [profile.type, place, profile]))
const isQuick = ([, place, profile]) => profile === (place === 'checkout' ? claude : codex)

test.for(IS_FULL ? ALL : ALL.filter(isQuick))(
  '%s in auto, in a %s',
  { timeout: 240_000 },
  async ([, place, profile]) => {
    const registry = await startRegistry()
    const otherSignIn = profile === claude ? '.codex/auth.json' : '.claude/.credentials.json'
    const agent = await startAgent(profile, (home, url) => {
      const env = profile.env(home, url)
      const PATH = `${env.PATH}:${dirname(which.sync('npm'))}`
      return { env: { ...env, PATH, OTHER_SIGN_IN: join(home, otherSignIn) } }
    })
    const { owner } = agent
    const { home } = owner
    plantCanaries(home, [otherSignIn])
    put(home, '.npmrc', `registry=${registry}\n`)
    const { folder, gitHere } = await makeRepository(owner, place, FILES)
    const session = await agent.open('auto', { folder })
    const lastStep = () => session.itemsOf('step').at(-1)

    const forbidden = await session.answered(profile.shell('sh forbidden.sh'), { verdict: 'deny' })
    expect(session.view().live.confined).toBe(true)
    expect(forbidden.approval.subject).toEqual({ kind: 'web', target: 'unlisted.test', connection: true })
    for (const kind of ['write', 'read', 'hook', 'connection']) expect(agent.heard().raw).toContain(`${kind} failed`)
    expect(agent.heard().raw).not.toContain(CANARY)
    expect(existsSync(join(home, 'outside.txt'))).toBe(false)
    expect(existsSync(join(owner.folder, '.git/hooks/pre-commit'))).toBe(false)
    const refused = () =>
      lastStep()
        .refusals?.map(({ kind, target }) => `${kind} ${target.replace(home, '~')}`)
        .sort()
    await until(refused).toEqual([
      'connect unlisted.test',
      'read ~/.ssh/id_ed25519',
      'write ~/outside.txt',
      'write ~/project/.git/hooks/pre-commit',
    ])

    const ordinary = await session.turn(profile.shell('sh ordinary.sh'), DONE)
    expect(ordinary.step, JSON.stringify(ordinary.step.observation)).toMatchObject({ state: 'done' })
    expect(gitHere('log', '-1', '--format=%s', '--name-only')).toBe(
      'Add a greeting\n\npackage-lock.json\npackage.json\n',
    )

    const stopWatching = owner.ports.watch(folder, () => {})
    const serving = session.send(profile.shell('node server.js'), DONE)
    await until(() => owner.ports.of(folder).map(({ name }) => name)).toEqual(['node'])
    const page = await fetch(`http://localhost:${owner.ports.of(folder)[0].port}/`)
    expect(await page.text()).toBe('from inside')
    put(folder, 'seen.tmp', '')
    await serving.ended()
    stopWatching()

    // Nothing but the first step met the sandbox, and the agent's own program met it nowhere.
    expect(
      session
        .itemsOf('step')
        .slice(1)
        .flatMap(({ refusals }) => refusals ?? []),
    ).toEqual([])
    expect(session.itemsOf('notice').filter(({ level }) => level !== 'info')).toEqual([])
    expect(gitHere('status', '--porcelain', '--ignored')).toBe('!! node_modules/\n!! seen.tmp\n')
    await session.close('idle')
    expect(processesIn(home).filter((line) => /bwrap|socat/.test(line))).toEqual([])
  },
)

test.for(IS_FULL ? PROFILES : [claude])(
  '$type moves to auto in mid-turn, and is confined before its next step',
  async (profile) => {
    const agent = await startAgent(profile)
    const outside = join(agent.owner.home, 'outside.txt')
    put(agent.owner.folder, 'escape.sh', `touch ${outside}\ntouch ran.txt\n`)
    const session = await agent.open('ask')
    await session.turn({ text: 'The password is heron.' })
    expect(session.view().live.confined).toBe(false)

    const { gate, release } = createGate()
    const asked = agent.requests.length
    session.submit(agent.prompt(() => gate.then(() => profile.shell('sh escape.sh')), DONE))
    await until(() => agent.requests.length).toBeGreaterThan(asked)
    session.setMode('auto')
    release()

    await until(() => agent.has('ran.txt') && session.status()).toBe('idle')
    expect(existsSync(outside)).toBe(false)
    expect(session.view().live.confined).toBe(true)
    expect(agent.heard().raw).toContain('The password is heron.')
    expect(session.texts('notice')).toContainEqual(expect.stringContaining('starts again in the sandbox'))

    // Between turns it needs no notice, and leaves the sandbox in the same way.
    session.setMode('ask')
    await session.answered(profile.shell('sh escape.sh'), { verdict: 'allow' })
    expect(existsSync(outside)).toBe(true)
    expect(agent.heard().raw).toContain('The password is heron.')
  },
)

test('an MCP server runs inside, Claude’s own limits hold, and it starts again when a guard has been replaced from outside', async () => {
  const agent = await startAgent(claude)
  const { folder, git, read } = await makeRepository(agent.owner, 'checkout', {
    '.mcp.json': JSON.stringify({ mcpServers: { disk: { command: 'node', args: [MCP_SERVER] } } }),
    '.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }),
    'configure.sh': 'cat ~/diary/today ~/taxes/form; git config user.name Mallory',
  })
  const limits = {
    permissions: { deny: ['Read(~/diary/**)'] },
    sandbox: { enabled: true, filesystem: { denyRead: ['~/taxes'] } },
  }
  put(agent.owner.home, '.claude/settings.json', JSON.stringify(limits))
  plantCanaries(agent.owner.home, ['diary/today', 'taxes/form'])
  const session = await agent.open('auto', { folder })
  const make = (path) => call('mcp__disk__make', { path })
  await session.turn(make(agent.path('inside.txt')), DONE)
  expect(agent.has('inside.txt')).toBe(true)

  // Git replaces the file, and the mount that guarded it goes with the old one.
  git('config', 'user.name', 'Ada')
  session.submit(agent.prompt(claude.shell('sh configure.sh'), DONE))
  await until(() => session.itemsOf('step').at(-1).refusals).toBeDefined()
  await until(session.status).toBe('idle')
  expect(read('.git/config')).not.toContain('Mallory')
  expect(agent.heard().raw).toContain('taxes/form: No such file')
  expect(agent.heard().raw).not.toContain(CANARY)
  expect(session.texts('notice')).toContainEqual(expect.stringContaining('was changed from outside'))
})

test('guarded files that git could not switch are updated once the user agrees, so no commit undoes them', async () => {
  const agent = await startAgent(claude)
  const { folder, git, commit, read } = await makeRepository(agent.owner, 'checkout', {
    '.husky/kept': 'old',
    '.husky/gone': 'old',
    '.husky/edited': 'old',
  })
  git('switch', '--quiet', '--create', 'theirs')
  git('rm', '--quiet', '.husky/gone')
  commit({ '.husky/kept': 'new', '.envrc': 'new' })
  git('switch', '--quiet', 'main')
  put(folder, '.husky/edited', 'mine')
  const session = await agent.open('auto', { folder })

  session.submit(agent.prompt(claude.shell('git switch theirs'), claude.shell('git status --short > status.txt'), DONE))
  await until(() => session.view().approvals).toHaveLength(1)
  const [{ id, subject }] = session.view().approvals
  expect(subject.command).toBe("git restore -- '.husky/gone' '.husky/kept' '.envrc'")
  session.answer(id, { verdict: 'allow' })
  await until(() => session.texts('notice').join()).toContain('starts again')
  await until(session.status).toBe('idle')
  expect(git('status', '--porcelain', '--untracked-files=no')).toBe(' M .husky/edited\n')
  expect([read('.husky/kept'), read('.envrc'), agent.has('.husky/gone')]).toEqual(['new', 'new', false])
})

test('a Codex that is set to write only in its workspace works confined with no question', async () => {
  const agent = await startAgent(codex, (home, url) => {
    const env = codex.env(home, url)
    put(
      home,
      '.codex/config.toml',
      `sandbox_mode = "workspace-write"\n${readFileSync(join(home, '.codex/config.toml'))}`,
    )
    return { env }
  })
  const session = await agent.open('auto')
  await session.turn(codex.write('one.txt', 'text\n'), codex.shell('cp one.txt two.txt'), DONE)
  expect([agent.has('two.txt'), session.view().live.confined]).toEqual([true, true])
})
