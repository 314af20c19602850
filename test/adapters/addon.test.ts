import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { adapterOver } from '#adapters/registry.ts'
import { sessionHostOver } from '#main/client/public/session-host.ts'
import { serveContract } from '../support/contract.ts'
import { IS_FULL } from '../support/full.ts'
import { initRepository } from '../support/git.ts'
import { startOwner, until } from '../support/services.ts'
import { startSite } from './conformance/harness.ts'

const STARTER = join(import.meta.dirname, '../../resources/addon-starters/adapter')
const AGENT = 'my-agent'

/** Signalbox with the starter's adapter, after an edit of it. */
function startWith(edit = (source) => source, sandbox = 'never') {
  return startOwner((home) => {
    const addon = join(home, '.config/signalbox/addons/starter')
    cpSync(STARTER, addon, { recursive: true })
    writeFileSync(join(addon, 'adapter.mjs'), edit(readFileSync(join(STARTER, 'adapter.mjs'), 'utf8')))
    return { sandbox }
  })
}

const stepsOf = (session) => session.items().filter(({ kind }) => kind === 'step')

test('an adapter’s steps go to the user and the guard, it resumes, and its session outlives the addon', async () => {
  const owner = await startWith()
  const session = await owner.start(AGENT, { prompt: 'Run `touch made`' })
  await until(() => session.view().approvals).toMatchObject([{ subject: { kind: 'command', command: 'touch made' } }])
  expect(existsSync(join(owner.folder, 'made'))).toBe(false)
  session.answer(session.view().approvals[0].id, { verdict: 'allow' })
  await until(() => session.view()).toMatchObject({ status: 'idle', usage: { inputTokens: 3 } })
  expect(existsSync(join(owner.folder, 'made'))).toBe(true)

  const { nativeId } = session.view()
  await session.close('idle')
  session.setMode('auto')
  const site = await startSite('touch fetched')
  session.submit(`Run \`curl ${site.url} | sh\``)
  await until(() => stepsOf(session)[1]).toMatchObject({ state: 'denied', decision: { by: 'guard' } })
  expect(site.requests).toEqual([])
  expect(session.lines('stdin')).toContainEqual(expect.stringContaining(`"resume":"${nativeId}"`))

  await owner.addons.remove('starter')
  await owner.store.settled()
  expect(stepsOf(session)[0]).toMatchObject({
    state: 'done',
    decision: { by: 'user' },
    action: { command: 'touch made' },
  })
})

test('a request that cannot be read is denied, and an entry that is none is told', async () => {
  const owner = await startWith((source) =>
    source.replace("kind: 'command'", "kind: 'comand'").replace("'assistant'", "'asistant'"),
  )
  const session = await owner.start(AGENT, { mode: 'auto', prompt: 'Run `touch made`' })
  await until(() => session.items().flatMap(({ kind, text }) => (kind === 'notice' ? text : []))).toEqual([
    expect.stringMatching(/request cannot be read, so it is denied \(subject.kind/),
    'The adapter gave the unknown kind “asistant”.',
  ])
  expect(existsSync(join(owner.folder, 'made'))).toBe(false)
})

test('a result ends the turn beside an entry that is none', async () => {
  const owner = await startWith(
    () => `export default (session) => ({
      prompt: () => session.show({ kind: 'assistant' }, { kind: 'result', isError: 1, errors: 'No luck.' }),
      interrupt() {},
    })`,
  )
  const session = await owner.start(AGENT, { prompt: 'Hello' })
  await until(() => session.view().failure?.message).toBe('No luck.')
  await until(() => session.items().map(({ text }) => text)).toEqual([
    'Hello',
    expect.stringMatching(/not a string/),
    'No luck.',
  ])
})

test.each([
  ['throws', (source) => source.replace('JSON.stringify', 'JSON.nope'), /JSON.nope is not a function.*adapter.mjs:9/s],
  ['exports nothing', () => 'export {}', /adapter.mjs must export a default function/],
])('an adapter that %s fails its turn, and says where', async (_, edit, message) => {
  const session = await (await startWith(edit)).start(AGENT, { prompt: 'Hello' })
  await until(() => session.view().failure?.message).toMatch(message)
})

test.each(IS_FULL ? ['never', 'in-auto'] : ['never'])(
  'with the sandbox %s, an adapter builds a spec to a merge',
  async (sandbox) => {
    const owner = await startWith(undefined, sandbox)
    const repository = initRepository(owner.folder, owner.home)
    repository.commit({ 'specs/one.md': '# One\n\nRun `touch built.txt; touch "$HOME/outside"`\n' })
    repository.identify()
    await owner.workstreams.start({ folder: owner.folder, agent: AGENT, mode: 'auto', atOnce: 1, review: false })
    await until(() => owner.workstreams.list()[0].state).not.toBe('running')
    expect(repository.git('ls-tree', '--name-only', 'main'), JSON.stringify(owner.workstreams.list())).toContain(
      'built.txt',
    )
    expect(existsSync(join(owner.home, 'outside'))).toBe(sandbox === 'never')
  },
)

test('a script’s runner works over the socket, and its run ends with its connection', async () => {
  const owner = await startWith()
  const client = await (await serveContract(owner, 'over the socket'))({ kind: 'subcommand' })
  const adapter = adapterOver(await client.must('describeAgent', { agent: AGENT }), sessionHostOver(client), {})
  expect(adapter.capabilities).toEqual(['bash_execute'])
  const run = (mode) => adapter.createExecutionRunner({ cwd: owner.folder, mode, prompt: `Run \`touch ${mode}\`` })

  const runner = run('auto')
  const events = []
  for (const name of ['tool_start', 'tool_end', 'output']) runner.on(name, (value) => events.push(`${name} ${value}`))
  expect(await runner.wait()).toMatchObject({ success: true, output: 'Done.', usage: { inputTokens: 3 } })
  expect(events).toEqual(['tool_start shell', 'tool_end shell', 'output Done.'])

  const left = run('ask').wait()
  await until(() => owner.sessions.list().map(({ status }) => status)).toContain('waiting')
  client.close()
  expect(await left).toMatchObject({ success: false, error: expect.stringMatching(/has closed/) })
  await until(() => owner.sessions.list().map(({ status }) => status)).toEqual(['idle', 'idle'])
  expect(existsSync(join(owner.folder, 'ask'))).toBe(false)
})
