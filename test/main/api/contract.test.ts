import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hostOperations } from '#core/contract/contract.ts'
import { paceEvents } from '#main/desktop/pace-events.ts'
import { openReader } from '#main/host/store/reader.ts'
import { DONE, startAgent } from '../../adapters/conformance/harness.ts'
import { claude } from '../../adapters/conformance/profiles.ts'
import { ROUTES, serveContract } from '../../support/contract.ts'
import { startOwner, until } from '../../support/services.ts'

const STREAMING = {
  command: [process.execPath, join(import.meta.dirname, '../../support/streaming-agent.mjs')],
  env: { ELECTRON_RUN_AS_NODE: '1' },
  protocol: 'acp',
}
const SIZE = { cols: 80, rows: 24 }

describe.each(ROUTES)('%s', (route) => {
  async function setUp() {
    const services = await startOwner({ agents: { streaming: STREAMING } })
    const connect = await serveContract(services, route)
    const client = await connect()
    const create = async (agent = 'streaming') =>
      (await client.must('createSession', { agent, folder: services.folder })).id
    return { services, connect, client, create }
  }

  test('each call is validated, and each failure has a code', async () => {
    const { client } = await setUp()
    for (const name of Object.keys(hostOperations)) {
      expect(await client.call(name, { surprise: 1 }), name).toMatchObject({ ok: false, code: 'invalid' })
    }
    for (const name of ['boot', 'constructor']) expect((await client.call(name, {})).code).toBe('invalid')
    expect(await client.call('stop', { session: 'absent' })).toEqual({
      ok: false,
      code: 'not-found',
      error: expect.stringContaining('no session absent'),
    })
    expect((await client.call('createSession', { agent: 'streaming', folder: '/absent' })).code).toBe('failed')
    expect((await client.call('importHistory', { paths: ['relative'] })).code).toBe('invalid')
  })

  test('a prompt and an answer that are sent twice act once', async () => {
    const agent = await startAgent(claude)
    const client = await (await serveContract(agent.owner, route))()
    await client.must('subscribe', { topics: ['sessions'] })
    const { id: session } = await client.must('createSession', { agent: claude.type, folder: agent.owner.folder })
    const prompt = { id: 'p1', session, text: agent.prompt(claude.shell('echo x >> count.txt'), DONE) }
    await Promise.all([client.must('sendPrompt', prompt), client.must('sendPrompt', prompt)])
    await until(() => client.heard('session').at(-1).status).toBe('waiting')

    const [{ id: approval }] = client.heard('session').at(-1).approvals
    const answer = { id: 'a1', session, approval, reply: { verdict: 'allow' } }
    await client.must('answer', answer)
    await client.must('answer', answer)
    expect((await client.call('answer', { ...answer, id: 'a2' })).code).toBe('not-found')
    expect(await client.must('waitForRest', { session })).toMatchObject({ outcome: 'completed', answer: 'Done.' })
    // This one knows only what is stored, as after a restart.
    const afterRestart = await (await serveContract(agent.owner))()
    await afterRestart.must('sendPrompt', prompt)
    await client.must('waitForRest', { session })
    expect(agent.owner.items(session).filter(({ kind }) => kind === 'user')).toHaveLength(1)
    expect(agent.has('count.txt')).toBe(true)
  })

  test('three clients watch one session, and each gets every item once', async () => {
    const { services, connect, client, create } = await setUp()
    const [session, other] = [await create(), await create()]
    const watchers = [await connect(), await connect(), await connect({ kind: 'subcommand' })]
    for (const watcher of watchers) {
      watcher.on('transcript', () => watcher.call('nextUpdates', {}))
      for (const id of [other, session]) await watcher.must('watch', { sessions: [id] })
    }
    // The other's agent may have started while it was watched.
    const early = new Set(watchers.flatMap((watcher) => watcher.heard('transcript')))
    for (const id of [session, other]) await client.must('sendPrompt', { id: 'p', session: id, text: 'items=60' })
    for (const id of [session, other]) await client.must('waitForRest', { session: id })

    const steps = (items) => items.filter(({ kind }) => kind === 'step').map(({ id }) => id)
    const stored = steps(services.items(session))
    expect(stored).toHaveLength(30)
    for (const watcher of watchers) {
      const patches = () => watcher.heard('transcript').flatMap((update) => update.patches)
      await until(() => steps(patches().flatMap((patch) => patch.item ?? []))).toEqual(stored)
      const updates = watcher.heard('transcript').filter((update) => !early.has(update))
      expect(new Set(updates.map((update) => update.session))).toEqual(new Set([session]))
    }
    expect(client.heard('transcript')).toEqual([])
  })

  test('a connection hears only its own topics, until it changes them', async () => {
    const { connect, client, create } = await setUp()
    const other = await connect()
    await other.must('subscribe', { topics: ['sessions'] })
    const session = await create()
    await client.must('setTheme', { theme: 'dark' })
    await client.must('deleteSession', { session })
    await until(() => other.heard('sessionRemoved')).toEqual([session])
    expect([other.heard('app'), client.heard('session')]).toEqual([[], []])

    await other.must('subscribe', { topics: ['app'] })
    const before = other.heard('session').length
    await create()
    await client.must('setTheme', { theme: 'light' })
    await until(() => other.heard('app').at(-1)?.settings.theme).toBe('light')
    expect(other.heard('session')).toHaveLength(before)
  })

  test('a page that hangs is sent a bounded number of events, and the newest once it answers', async () => {
    const { services, connect, client, create } = await setUp()
    const session = await create()
    const page = await connect()
    const answered = Promise.withResolvers()
    await page.must('subscribe', { topics: ['drafts'] })
    paceEvents(page, () => answered.promise)
    const padding = ' '.repeat(2000)
    const save = (n) => client.must('saveDraft', { session, text: `${n}${padding}` })
    for (let n = 0; n < 1000; n += 10) await Promise.all(Array.from({ length: 10 }, (_, more) => save(n + more)))
    await services.store.settled()
    answered.resolve()
    await until(() => page.heard('draft').at(-1).text.trim()).toBe('999')
    expect(page.heard('draft').length).toBeLessThan(700)
  })

  test('two connections can give their searches the same name', async () => {
    const { connect, client, create } = await setUp()
    const session = await create()
    await client.must('sendPrompt', { id: 'p', session, text: 'items=20' })
    await client.must('waitForRest', { session })
    const other = await connect()
    for (const each of [client, other]) await each.must('search', { search: 's', limit: 1, query: { text: 'part' } })
    await other.must('endSearch', { search: 's' })
    expect((await other.call('search', { search: 's', limit: 1 })).ok).toBe(false)
    expect((await client.call('search', { search: 's', limit: 1 })).ok).toBe(true)
  })

  test('a terminal goes to the view that attached last, and the one before is told', async () => {
    const { connect, client, create } = await setUp()
    const session = await create('terminal')
    const other = await connect()
    await client.must('attachTerminal', { terminal: session, view: 'first', size: SIZE })
    await other.must('attachTerminal', { terminal: session, view: 'second', size: SIZE })
    await until(() => client.heard('terminal').at(-1)).toEqual({ view: 'first', update: { type: 'replaced' } })
    client.close()
    await until(
      async () => (await other.call('writeTerminal', { terminal: session, text: 'echo $((6 * 7))x\r' })).ok,
    ).toBe(true)
    await until(() => JSON.stringify(other.heard('terminal'))).toContain('42x')
  })

  test('a wait can be withdrawn, and says when the turn was stopped', async () => {
    const { client, create } = await setUp()
    const session = await create()
    await client.must('sendPrompt', { id: 'p', session, text: 'stream=100000@100' })
    await until(async () =>
      JSON.stringify(await client.must('itemPage', { session, parent: null, anchor: 'end' })),
    ).toContain('w1t')
    const withdraw = new AbortController()
    const waiting = client.call('waitForRest', { session }, withdraw.signal)
    expect(await client.must('activity')).toMatchObject({ sessions: 1 })
    withdraw.abort()
    expect((await waiting).code).toBe('cancelled')
    await client.must('stop', { session })
    for (let times = 0; times < 2; times++)
      expect((await client.must('waitForRest', { session })).outcome).toBe('stopped')
  })

  test('a turn is stored as interrupted for as long as it is open', async () => {
    const { services, client, create } = await setUp()
    const session = await create()
    function storedFailure() {
      const reader = openReader(services.paths.database).value
      const [{ failure }] = reader.sessions()
      reader.close()
      return failure?.kind
    }
    await client.must('sendPrompt', { id: 'p', session, text: 'stream=100000@100' })
    await until(storedFailure).toBe('interrupted')
    expect(await client.must('listSessions')).toMatchObject([{ status: 'working', failure: null }])
    await client.must('stop', { session })
    await client.must('waitForRest', { session })
    expect(storedFailure()).toBeUndefined()
  })

  test('there is one desktop at a time, and it gets the requests for a window', async () => {
    const { connect, client } = await setUp()
    const [first, second] = [await connect(), await connect()]
    expect((await client.call('showWindow', {})).code).toBe('not-found')
    expect([await first.must('attachDesktop'), await second.must('attachDesktop')]).toEqual([true, false])
    await client.must('showWindow', { session: 'a' })
    await until(() => first.heard('windowWanted')).toEqual([{ session: 'a' }])
    first.close()
    await until(() => client.must('hasDesktop')).toBe(false)
    expect(second.heard('windowWanted')).toEqual([])
  })

  test('the session viewed last is the one that a window began to watch last', async () => {
    const { services, connect, client, create } = await setUp()
    const [first, second] = [await create(), await create()]
    await client.must('watch', { sessions: [first] })
    await (await connect({ kind: 'subcommand' })).must('watch', { sessions: [second] })
    await services.store.settled()
    expect((await client.must('snapshot')).lastViewed).toBe(first)
  })
})
