import { existsSync, readFileSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { put } from '../../adapters/conformance/profiles.ts'
import { artifact, file, SERVER, shell, start } from '../../support/artifacts.ts'
import { IS_FULL } from '../../support/full.ts'
import { startOwner, until } from '../../support/services.ts'
import { spec, startRepository } from '../workstreams/harness.ts'

/** Tries to leave a mark in the home folder, and goes on either way. */
const tryToLeave = (name) => `{ touch "$HOME/${name}" 2>/dev/null || echo "${name} is confined"; }`

test('a workstream’s set-up, agent, hooks and verify are confined, while git itself can still sign', async () => {
  const box = await startRepository(undefined, 'in-auto')
  put(box.home, '.gnupg/key', 'secret')
  const signer = `cat "$HOME/.gnupg/key" >/dev/null || exit 1; cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`
  box.hook('sign', signer, '../bin')
  box.git('config', 'gpg.program', join(box.home, 'bin/sign'))
  box.git('config', 'commit.gpgsign', 'true')
  box.hook('pre-commit', `${tryToLeave('hook')}; echo formatted > made.txt; git add made.txt`)
  await box.setCommands({ setup: tryToLeave('set-up') })
  const lines = [`build: ${tryToLeave('agent')}; echo raw > made.txt`]
  const states = await box.run({ one: spec({ verify: tryToLeave('verify') }, ...lines) })

  expect(states, box.one('one').problem).toEqual({ one: 'merged' })
  expect(box.read('made.txt')).toBe('formatted\n')
  expect(box.git('cat-file', 'commit', 'main^2')).toContain('gpgsig signature')
  const printed = box.sessions
    .list()
    .flatMap(({ id }) => box.items(id).map(({ text }) => text))
    .join('\n')
  for (const name of ['set-up', 'agent', 'hook', 'verify'])
    expect(printed).toMatch(new RegExp(`^${name} is confined`, 'm'))
  expect(['set-up', 'agent', 'hook', 'verify'].filter((name) => existsSync(join(box.home, name)))).toEqual([])

  // Replacing the configuration would start every confined agent in the checkout again.
  const changedAt = () => statSync(join(box.folder, '.git/config'), { bigint: true }).ctimeNs
  const before = changedAt()
  await box.workstreams.cleanup(box.workstreams.list()[0].id)
  expect([box.git('branch'), changedAt()]).toEqual(['* main\n', before])
})

test('an artifact’s commands and files are confined, and its server can be previewed', async () => {
  const owner = await startOwner({ agents: { echo: { command: ['cat', '../answer'], artifacts: true } } })
  const actions = [
    shell(tryToLeave('command')),
    file('server.js', SERVER),
    start('echo up >> starts; node server.js'),
    file('.mcp.json', '{}'),
  ]
  put(owner.folder, 'index.html', 'A page')
  put(owner.folder, '.envrc', '')
  put(owner.home, 'answer', artifact('A site', ...actions))
  const session = await owner.start('echo', { mode: 'auto' })
  const steps = () => session.items().filter(({ kind }) => kind === 'step')
  await until(() => steps().map(({ state }) => state)).toEqual(['done', 'done', 'done', 'failed'])

  expect(steps().map(({ refusals = [] }) => refusals.map(({ target }) => target))).toEqual([
    [join(owner.home, 'command')],
    [],
    [],
    [join(owner.folder, '.mcp.json')],
  ])
  expect([existsSync(join(owner.home, 'command')), existsSync(join(owner.folder, '.mcp.json'))]).toEqual([false, false])
  const address = () => session.artifacts.view().commands.at(-1).url
  await until(address).toBeDefined()
  expect(await (await fetch(address())).text()).toBe('A page')

  onTestFinished(owner.ports.watch(owner.folder, () => {}))
  await until(() => owner.ports.of(owner.folder).map(({ port }) => port)).toEqual([Number(new URL(address()).port)])

  // The agent has long ended. Its server starts again by itself when a file loses its guard.
  put(owner.folder, 'saved', '')
  renameSync(join(owner.folder, 'saved'), join(owner.folder, '.envrc'))
  await until(() => readFileSync(join(owner.folder, 'starts'), 'utf8')).toBe('up\nup\n')
  await until(address).toBeDefined()
  expect(await (await fetch(address())).text()).toBe('A page')
})

test.runIf(IS_FULL)('an artifact’s server that outlives the agent can still ask for a connection', async () => {
  const agents = { echo: { command: ['cat', '../answer'], artifacts: true } }
  const owner = await startOwner({ agents })
  put(owner.home, 'answer', artifact('A site', start('until [ -e go ]; do sleep 0.1; done; curl -s https://api.test')))
  const session = await owner.start('echo', { mode: 'auto' })
  await until(() => session.lines('console').some((line) => JSON.parse(line).type === 'exit')).toBe(true)
  put(owner.folder, 'go', '')
  await until(() => session.view().approvals).toMatchObject([{ subject: { target: 'api.test' } }])
  session.answer(session.view().approvals[0].id, { verdict: 'deny' })
  const lastDecision = async () => (await owner.store.read('decisionPage', { text: '' })).value.rows[0]
  await until(lastDecision).toMatchObject({ summary: 'Connect to api.test', verdict: 'deny' })
})

test('committing a workstream runs nothing that its agent has configured in a repository inside it', async () => {
  const box = await startRepository(undefined, 'in-auto')
  const planted = [
    'git init -q inner && cd inner && echo a > a && git add a && git commit -qm a && cd .. && git add inner && cd inner',
    `git config filter.x.clean 'touch ${box.home}/ran; cat' && echo '* filter=x' > .git/info/attributes`,
    'touch -d yesterday a',
  ]
  expect(await box.run({ one: spec({}, `build: ${planted.join(' && ')}`) })).toEqual({ one: 'waiting' })
  expect(box.one('one').problem).toContain('inner is a repository of its own')
  expect(existsSync(join(box.home, 'ran'))).toBe(false)
})
