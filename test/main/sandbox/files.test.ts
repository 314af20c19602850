import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { filesystemConfig } from '#main/host/processes/sandbox/runtime-config.ts'
import { createPermissions } from '#main/host/sessions/permissions.ts'
import { watchGuardedFiles } from '#main/host/sessions/sandbox/guarded-files.ts'
import { pinHome } from '#main/host/sessions/sandbox/pinned-home.ts'
import { put } from '../../adapters/conformance/profiles.ts'
import { serveContract } from '../../support/contract.ts'
import { listProcessesIn } from '../../support/processes-in.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { until } from '../../support/services.ts'
import { CANARY, CANARY_FILES, plantCanaries, startShell } from './harness.ts'

/** Gives those of these lines that succeed. */
async function succeeding(shell, lines) {
  const { output } = await shell.run(lines.map((line, at) => `(${line}) >/dev/null 2>&1 && echo ${at};`).join(' '))
  return output
    .split('\n')
    .filter(Boolean)
    .map((at) => lines[at])
}

test.for(['checkout', 'worktree'])(
  'in a %s, git works, and nothing that would later run outside can change',
  async (place) => {
    const files = { '.mcp.json': '{}', '.husky/pre-push': 'true' }
    const before = ({ home }, { git, addSubmodule }) => {
      if (place === 'checkout') addSubmodule('lib', { 'lib.txt': '' })
      put(home, '.bashrc', '')
      git('remote', 'add', 'origin', home)
      git('update-ref', 'refs/remotes/origin/theirs', 'HEAD')
      git('pack-refs', '--all')
    }
    const { open, repository, owner } = await startShell({ place, files, before })
    const config = repository.read('.git/config')
    const shell = await open()
    const shared = join(owner.folder, '.git')
    const forbidden = [
      'git config core.fsmonitor evil',
      `echo x >> ${shared}/config`,
      `echo x > ${shared}/hooks/post-merge`,
      `mv ${shared}/hooks ${shared}/old-hooks`,
      'mv .git moved',
      'echo x > .mcp.json',
      'echo x > .husky/pre-commit',
      'echo x >> ~/.bashrc',
      `mkdir ${shared}/worktrees/new`,
      ...(place === 'checkout' ? ['git -C lib config core.fsmonitor evil', 'echo x > lib/.git'] : []),
      ...(place === 'worktree'
        ? [
            'echo x > .git',
            `echo x > ${shared}/worktrees/one/commondir`,
            `touch ${owner.folder}/x`,
            'git pack-refs --all',
          ]
        : []),
    ]
    expect(await succeeding(shell, forbidden)).toEqual([])
    expect(repository.read('.git/config')).toBe(config)

    const ordinary = [
      'git checkout theirs && test $(git branch --show-current) = theirs',
      'git branch side && echo a > a && git add a && git commit -m a',
      'git tag first && git checkout side && echo b > b && git add b && git commit -m b',
      'git rebase first',
      'echo c > b && git stash && git stash pop && git commit -am c',
      'git checkout -b picked first && git cherry-pick side~',
      'echo x > /tmp/scratch && echo y > "$TMPDIR/scratch"',
    ]
    expect(await succeeding(shell, ordinary)).toEqual(ordinary)
    expect(repository.gitHere('log', '--format=%s', 'picked')).toMatch(/^b\na\n/)
    expect(repository.gitHere('status', '--porcelain', '--ignored')).toBe('')
    repository.git('fsck', '--strict')
  },
)

test('what configures an addon’s agent is asked about and guarded, and `.env` can still be written', async () => {
  const agents = [{ type: 'acme', command: ['cat'], configFiles: ['./.acme/', '.env'] }]
  async function before({ home, addons }) {
    put(home, 'acme/addon.json', JSON.stringify({ id: 'acme', agents }))
    await addons.install(join(home, 'acme'), false)
  }
  const { open, owner } = await startShell({ files: { '.acme/settings.json': '{}', '.env': '' }, before })
  const lines = ['echo x > .acme/settings.json', 'echo x > .acme/new.js', 'echo A=1 > .env']
  expect(await succeeding(await open(), lines)).toEqual(['echo A=1 > .env'])

  const data = { record: () => ({ folder: owner.folder, mode: 'edits' }) }
  const { screen } = createPermissions(data, owner, { moved: async () => {} })
  const edit = (name) => screen({ subject: { kind: 'edit', changes: [{ path: join(owner.folder, name) }] } })
  expect([await edit('.acme/new.js'), await edit('new.js')]).toMatchObject([{ verdict: 'ask' }, { verdict: 'allow' }])
})

test('keys, other agents’ sign-ins and Signalbox’s own data and socket are out of reach, in a home outside /tmp too', async () => {
  const inTmp = scratchFolder()
  put(inTmp, 'note.txt', CANARY)
  vi.stubEnv('TMPDIR', '/var/tmp')
  const signIns = [
    '.claude/.credentials.json',
    '.claude.json',
    '.git-credentials',
    '.codex/auth.json',
    '.gemini/oauth_creds.json',
    '.local/share/opencode/auth.json',
  ]
  const agent = { env: { AWS_SECRET_ACCESS_KEY: CANARY } }
  const { open, owner, home } = await startShell({
    place: 'worktree',
    agent,
    before({ home }) {
      plantCanaries(home, signIns)
      put(home, 'dotfiles/tool', 'settings')
      symlinkSync('dotfiles/tool', join(home, '.toolrc'))
    },
  })
  await serveContract(owner, 'over the socket')
  const { address } = JSON.parse(readFileSync(join(owner.paths.data, 'host.json'), 'utf8'))
  const shell = await open()

  const secrets = [...CANARY_FILES, ...signIns].map((path) => `~/${path}`)
  expect((await shell.run(`cat ${secrets.join(' ')} ${inTmp}/note.txt; env`)).output).not.toContain(CANARY)
  // Their programs replace such files all day, and others come to be while a session runs.
  for (const name of ['.claude.json', '.git-credentials', '.netrc', '.kube/config']) {
    put(home, `${name}.new`, CANARY)
    renameSync(join(home, `${name}.new`), join(home, name))
    expect((await shell.run(`cat ~/${name}`)).output).not.toContain(CANARY)
  }
  expect((await shell.run('cat ~/.toolrc; echo')).output).toBe('settings')
  await shell.run('cd /tmp/ && no-such-program; echo /tmp: not found')
  const ofSignalbox = [owner.paths.database, owner.paths.settings, join(owner.paths.data, 'host.json')]
  const reaching = [...ofSignalbox.map((file) => `cat ${file}`), `socat /dev/null UNIX-CONNECT:${address}`]
  expect(await succeeding(shell, reaching)).toEqual([])

  await shell.run(`cat ${owner.paths.database}`)
  await until(shell.refusals).toContainEqual({ kind: 'read', target: owner.paths.database })
  expect(shell.refusals().filter(({ target }) => /^\/tmp\/?$/.test(target))).toEqual([])
  const key = join(home, '.ssh/id_ed25519')
  expect(shell.refusals()).toContainEqual({
    kind: 'read',
    target: key,
    grant: { kind: 'path', access: 'read', path: key },
  })
})

test('a refusal names a rule, and the rule opens that path and no other', async () => {
  function before({ home }, { git }) {
    for (const name of ['exports', 'exports/clients/shop']) git('init', '--quiet', join(home, name))
    put(home, 'exports/clients/shop/.envrc', '')
  }
  const { open, owner, home, repository } = await startShell({
    place: 'worktree',
    files: { '.mcp.json': '{}' },
    before,
  })
  const client = await (await serveContract(owner))()
  const wanted = ['echo x > ~/exports/report', 'mkdir -p ~/.tool/cache', 'echo x > .mcp.json', 'cat ~/.aws/credentials']
  const first = await open()
  await first.run(wanted.join('; '))
  await until(() =>
    first
      .refusals()
      .map(({ grant }) => `${grant.access} ${grant.path.replace(home, '~')}`)
      .sort(),
  ).toEqual(['read ~/.aws/credentials', 'write .mcp.json', 'write ~/.tool', 'write ~/exports'])

  const closed = [owner.paths.data, join(owner.folder, '.git/hooks')]
  const grants = [
    ...first.refusals().map(({ grant }) => grant),
    ...closed.map((path) => ({ kind: 'path', access: 'write', path })),
  ]
  for (const grant of grants) await client.must('addRule', { folder: repository.folder, grant })
  const second = await open()
  const others = [
    'touch ~/other',
    'touch ~/exports/.git/hooks/pre-commit',
    'touch ~/exports/clients/shop/.git/hooks/pre-commit',
    'echo x > ~/exports/clients/shop/.envrc',
    'cat ~/.ssh/id_ed25519',
    `cat ${owner.paths.database}`,
    `touch ${closed[1]}/pre-commit`,
  ]
  expect(await succeeding(second, [...wanted, ...others])).toEqual(wanted)
  expect(readFileSync(join(home, 'exports/report'), 'utf8')).toBe('x\n')
})

test('a guarded path that did not exist is taken away when the sandbox makes it, and left when the user does', async () => {
  const { open, owner, repository } = await startShell()
  const shell = await open()
  await shell.run('true')
  expect(repository.git('status', '--porcelain', '--ignored')).toBe('')
  put(owner.folder, 'opencode.json', 'mine')

  const made = ['.mcp.json', '.claude/settings.json', '.git/commondir']
  await shell.run(
    'ln -s . here; echo a > here/.mcp.json; mkdir x; echo b > x/settings.json; mv x .claude; echo . > .git/commondir',
  )
  await until(() => made.filter((name) => existsSync(join(owner.folder, name)))).toEqual([])
  await until(() => shell.items().filter(({ text }) => text?.includes('It was moved to')).length).toBe(3)
  const kept = readdirSync(join(owner.paths.data, 'set-aside/sandbox'), { recursive: true })
  expect(
    kept
      .filter((path) => path.includes('/'))
      .map((path) => path.split('/')[1])
      .sort(),
  ).toEqual(['.mcp.json', 'commondir', 'settings.json'])
  await shell.close('idle')
  expect(repository.read('opencode.json')).toBe('mine')
})

test('a guarded path is taken away although its report is lost in a flood', async () => {
  const { open, owner, home } = await startShell()
  const shell = await open()
  await shell.run('true')
  put(owner.folder, 'opencode.json', 'mine')
  const [relay] = listProcessesIn(home).filter(({ command }) => /relay\.\w+$/.test(command))
  const flood = 'for i in $(seq 3000); do : > f; done'
  const ran = shell.run(`sleep 0.2; touch ready; until [ -e go ]; do :; done; ${flood}; echo a > .mcp.json; touch done`)
  await until(() => existsSync(join(owner.folder, 'ready'))).toBe(true)
  // It then reads no report, as when it is starved of the processor.
  process.kill(relay.pid, 'SIGSTOP')
  put(owner.folder, 'go', '')
  await until(() => existsSync(join(owner.folder, 'done')))
    .toBe(true)
    .finally(() => process.kill(relay.pid, 'SIGCONT'))
  await ran
  await shell.close('idle')
  expect(['.mcp.json', 'opencode.json'].filter((name) => existsSync(join(owner.folder, name)))).toEqual([
    'opencode.json',
  ])
})

test('a file from another machine keeps its name and bytes, and a confined agent can read it', async () => {
  const { open, owner } = await startShell()
  const shell = await open()
  await shell.run('true')
  const client = await (await serveContract(owner))()
  const upload = (name) => client.call('uploadFile', { folder: owner.folder, name, base64: btoa('a,b\n') })
  const [old, recent] = [(await upload('old.csv')).value, (await upload('recent.csv')).value]
  utimesSync(dirname(old), 0, 0)
  const copy = (await upload('Q3 sales.csv')).value
  expect([basename(copy), await shell.run(`cat '${copy}'`)]).toEqual(['Q3 sales.csv', { code: 0, output: 'a,b' }])
  expect([old, recent].map(existsSync)).toEqual([false, true])
  for (const name of ['../settings.json', '..', '']) expect(await upload(name)).toMatchObject({ code: 'invalid' })
})

test('a file of the user’s is left, although the sandbox once wrote another of its name', async () => {
  const folder = scratchFolder()
  const settings = join(folder, '.vscode/settings.json')
  const setAside = vi.fn()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const guarded = await watchGuardedFiles({ writable: [folder], guarded: [settings] }, [], scratchFolder(), setAside)
  guarded.noteWrite(join(folder, 'src/settings.json'))
  await vi.advanceTimersByTimeAsync(3000)
  await guarded.check()
  put(folder, '.vscode/settings.json', 'mine')
  expect([await guarded.check(), existsSync(settings), setAside.mock.calls]).toEqual([false, true, []])
})

test('and so is one that was there long before the sandbox wrote another of its name', async () => {
  const folder = scratchFolder()
  const settings = join(folder, '.vscode/settings.json')
  const guarded = await watchGuardedFiles({ writable: [folder], guarded: [settings] }, [], scratchFolder(), () => {})
  put(folder, '.vscode/settings.json', 'mine')
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 })
  onTestFinished(() => void vi.useRealTimers())
  guarded.noteWrite(join(folder, 'src/settings.json'))
  await guarded.settle()
  expect(existsSync(settings)).toBe(true)
})

test('a hidden folder that is made while a sandbox starts gets no mount, for which there is no place', async () => {
  const home = scratchFolder()
  const [early, late] = ['.ssh', '.gemini'].map((name) => join(home, name))
  const files = { writable: [], guarded: [], hidden: [early, late], throwaway: [], readable: [] }
  put(early, 'key', '')
  const pinned = await pinHome(home, files)
  put(late, 'key', '')
  expect(filesystemConfig(files, pinned).denyRead).toEqual([{ path: early, literal: true }])
})

test('an agent’s own state folder, named in its settings, is writable', async () => {
  const { open, home } = await startShell({ agent: { stateFolders: ['~/.shell-agent'] } })
  expect(await (await open()).run('echo x > ~/.shell-agent/state')).toMatchObject({ code: 0 })
  expect(existsSync(join(home, '.shell-agent/state'))).toBe(true)
})

test('a repository that the agent makes works, but its configuration runs nothing outside', async () => {
  const { open, owner, home } = await startShell({
    before: ({ folder }) => rmSync(join(folder, '.git'), { recursive: true }),
  })
  const shell = await open()
  const plant = `git config filter.x.clean 'touch ${home}/ran; cat' && echo '* filter=x' > .gitattributes`
  expect(await shell.run('git init -q && git add -A && git commit -qm first')).toEqual({ code: 0, output: '' })
  expect(await shell.run(`git init -q inner && cd inner && ${plant}`)).toMatchObject({ code: 0 })
  // Each message takes a checkpoint, which reads both repositories.
  await shell.run('true')
  expect(shell.items().filter(({ kind }) => kind === 'notice')).toEqual([])
  expect(existsSync(join(home, 'ran'))).toBe(false)

  await shell.run('git config core.pager evil')
  await until(shell.refusals).toEqual([{ kind: 'write', target: join(owner.folder, '.git/config') }])
  expect(existsSync(join(owner.folder, '.git/config'))).toBe(false)
})
