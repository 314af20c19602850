import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { claudeEnv } from '../../support/claude-env.ts'
import { openDesk } from '../../support/desk.ts'
import { farAgent, farMachine } from '../../support/far-host.ts'
import { CAN_HOST, TRANSPORTS } from '../../support/far-machine.ts'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { startModelServer } from '../../support/model-server/index.ts'
import { PIXEL, PIXEL_URL } from '../../support/pixel.ts'
import { startOwner, until } from '../../support/services.ts'
import { createRandom } from '../../support/workload/random.ts'

async function setUp(transport, timing) {
  const far = await farMachine(transport)
  const scripts = {}
  const model = await startModelServer(scripts)
  onTestFinished(model.close)
  const { PATH: _, ...env } = claudeEnv(far.home, model.url)
  const folder = join(far.home, 'shop')
  mkdirSync(folder)
  const repository = initRepository(folder, far.home)
  repository.identify()
  repository.commit({
    'specs/one.md': '# One\n\nbuild: until [ -e ~/go ]; do sleep 0.05; done; echo 1 > one.txt\n',
    'specs/two.md': '---\ndependsOn: [one]\n---\n# Two\n\nbuild: cat one.txt > two.txt\n',
  })
  const streaming = farAgent(far, 'streaming-agent.mjs', { protocol: 'acp' })
  // The specs wait for a file in the home folder, which a sandbox would not show them.
  far.configure({
    sandbox: 'never',
    agents: { claude_local: { env }, streaming, builds: farAgent(far, 'spec-agent.mjs') },
  })
  const services = await startOwner({})
  const open = () => openDesk(services, { devbox: far.settings }, timing)
  const desk = await open()
  await desk.reaches('connected')
  const start = async (agent) => (await desk.must('createSession', { agent, folder: `devbox:${folder}` })).id
  return { far, folder, scripts, model, services, desk, open, start }
}

const textsOf = (rows, wanted) => rows.filter(({ kind }) => kind === wanted).map(({ text }) => text)
const wordsOf = (rows) =>
  [
    ...textsOf(rows, 'assistant')
      .join(' ')
      .matchAll(/w(\d+)t/g),
  ].map(([, n]) => Number(n))
const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1)

describe.runIf(CAN_HOST).each(TRANSPORTS)('through %s', (transport) => {
  test.runIf(IS_FULL)(
    'Claude does a task, and its approval and a typed message outlast the link and the app',
    async () => {
      const { far, folder, scripts, model, desk, open, start } = await setUp(transport)
      scripts.default = [{ tools: [{ name: 'Bash', input: { command: 'echo x >> made.txt' } }] }, { text: 'Made it.' }]
      scripts.next = [{ text: 'Seen.' }]
      const session = await start('claude_local')
      await desk.must('sendPrompt', { id: 'first', session, text: 'Make a file' })
      await until(() => desk.sessions.get(session)?.status).toBe('waiting')

      far.setDown(true)
      await until(() => desk.sessions.get(session)).toMatchObject({ status: 'waiting', unreachable: true })
      const answer = {
        id: 'a',
        session,
        approval: desk.sessions.get(session).approvals[0].id,
        reply: { verdict: 'allow' },
      }
      expect(await desk.call('answer', answer)).toMatchObject({
        code: 'disconnected',
        error: expect.stringMatching(/devbox is unreachable/),
      })
      await desk.must('sendPrompt', { id: 'second', session, text: 'Look [[next]]', images: [PIXEL_URL] })
      await desk.must('sendPrompt', { id: 'third', session, text: 'Never mind' })
      expect((await desk.fleet.get('devbox').messages.withdraw('third')).value.text).toBe('Never mind')
      await desk.close()

      const next = await open()
      expect(next.sessions.get(session)).toMatchObject({ status: 'waiting', unreachable: true })
      expect(next.view().kept).toMatchObject([{ session, text: 'Look [[next]]', imageCount: 1 }])
      const rows = await next.follow(session)
      far.setDown(false)
      await until(() => next.sessions.get(session).unreachable).toBeUndefined()
      await next.must('answer', answer)
      await until(() => textsOf(rows(), 'assistant')).toEqual(['Made it.', 'Seen.'])
      expect(textsOf(rows(), 'user')).toEqual(['Make a file', 'Look [[next]]'])
      expect(JSON.stringify(model.requests)).toContain(PIXEL)
      expect(next.view().kept).toEqual([])
      expect(readFileSync(join(folder, 'made.txt'), 'utf8')).toBe('x\n')
      expect(statSync(join(folder, 'made.txt')).uid).toBe(far.uid)

      const { files, checkpoints } = await next.must('changes', { session })
      expect(files).toMatchObject([{ path: 'made.txt' }])
      expect((await next.must('readFile', { session, path: 'made.txt' })).text).toBe('x\n')
      await until(() => next.sessions.get(session).status).toBe('idle')
      const { checkpoint, id: item } = rows().find(({ kind }) => kind === 'user')
      expect(checkpoints).toContain(checkpoint)
      await next.must('restoreFiles', {
        session,
        restoration: { kind: 'rewind', checkpoint, item, prompt: 'Make a file' },
      })
      expect(existsSync(join(folder, 'made.txt'))).toBe(false)
    },
  )

  test.runIf(IS_FULL)('a batch finishes with the client gone', async () => {
    const { far, folder, desk, open } = await setUp(transport)
    const options = { agent: 'builds', mode: 'auto', atOnce: 2, review: false }
    const { id } = await desk.must('startBatch', { folder: `devbox:${folder}`, ...options })
    await until(() => desk.heard('batch').at(-1)?.workstreams[0].state).toBe('working')
    await desk.close()
    far.write('go', '')
    await until(() => existsSync(join(folder, 'two.txt'))).toBe(true)
    const next = await open()
    await until(() => next.fleet.get('devbox').snapshot().batches).toMatchObject([{ id, state: 'merged' }])
  })

  test.runIf(IS_FULL || transport === 'command')(
    'seeded cuts of the link, and a silent one, lose and repeat nothing',
    async () => {
      const cuts = IS_FULL ? 50 : 2
      const { far, desk, start } = await setUp(transport, { silenceMs: 2000 })
      const session = await start('streaming')
      const rows = await desk.follow(session)
      const random = createRandom(21)
      const prompts = upTo(cuts + 1).map((n) => `say=m${n} stream=20@100`)
      const sending = []
      for (const [at, text] of prompts.entries()) {
        // Some cuts fall while it signs in or catches up.
        if (random.next() < 0.7 || at === cuts)
          await until(async () => (await desk.call('plan', { session })).ok).toBe(true)
        const send = () => sending.push(desk.must('sendPrompt', { id: `p${at}`, session, text }))
        if (at === cuts) {
          far.silence()
          send()
          await desk.reaches('unreachable')
          break
        }
        send()
        await delay(random.next() ** 3 * 400)
        far.cut()
        await delay(random.next() * 100)
      }
      await Promise.all(sending)

      await until(() => desk.view().kept).toEqual([])
      await until(() => wordsOf(rows()).at(-1)).toBe(20 * prompts.length)
      await until(() => desk.sessions.get(session)).toMatchObject({ status: 'idle', queue: [] })
      let page = await desk.must('itemPage', { session, parent: null, anchor: 'start' })
      const stored = [...page.rows]
      while (page.hasNewer) {
        page = await desk.must('itemPage', { session, parent: null, anchor: { after: stored.at(-1).id } })
        stored.push(...page.rows)
      }
      expect(textsOf(stored, 'user')).toEqual(prompts)
      expect(wordsOf(stored)).toEqual(upTo(20 * prompts.length))
      await until(rows).toEqual(stored.slice(-rows().length))
    },
    300_000,
  )
})

test.runIf(IS_FULL && CAN_HOST)(
  'one page has the sessions, terminals and search of all hosts, and a silent one delays no other',
  async () => {
    const { far, folder, desk, start } = await setUp('command', { silenceMs: 600_000 })
    const remote = await start('streaming')
    const local = (await desk.must('createSession', { agent: 'terminal', folder })).id
    await until(() => desk.sessions.get(remote)?.project).toEqual({ folder: `devbox:${folder}`, name: 'shop' })
    expect(desk.sessions.get(local).project.folder).toBe(folder)

    expect(await desk.must('listFolders', { folder: 'devbox:' })).toMatchObject({
      folder: `devbox:${far.home}`,
      names: ['shop'],
    })
    const into = `devbox:${join(folder, 'specs')}`
    expect(await desk.must('cloneRepository', { folder: into, url: `${folder}/.git` })).toBe(`${into}/shop`)
    expect((await desk.call('cloneRepository', { folder: into, url: folder })).error).toContain('is there already')
    expect((await desk.call('cloneRepository', { folder: into, url: '/absent' })).error).toContain('does not exist')
    expect((await desk.call('setBuilderKey', { key: 'secret' }, 'devbox')).code).toBe('forbidden')
    expect((await desk.call('findHistory', {}, 'absent')).code).toBe('not-found')

    const locked = createServer((_, response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end(),
    )
    await once(locked.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => locked.close().closeAllConnections())
    const cloning = desk.call('cloneRepository', { folder: into, url: `http://127.0.0.1:${locked.address().port}/api` })
    for (const [asked, text] of [
      ['Username', 'ada'],
      ['Password', null],
    ]) {
      await until(() => desk.view().prompts).toMatchObject([{ host: 'devbox', text: expect.stringContaining(asked) }])
      await desk.must('answerCredential', { prompt: desk.view().prompts[0].id, text })
    }
    expect((await cloning).error).toContain('could not read Password')
    // The user did not ask for this one, and has just declined another.
    const { value: other } = await desk.fleet.get('devbox').connect()
    const unasked = await other.call('cloneRepository', {
      folder,
      url: `http://127.0.0.1:${locked.address().port}/api`,
    })
    expect(unasked.error).toContain('could not read Username')

    const terminal = await desk.must('openTerminal', { session: remote })
    const attach = (view) => desk.must('attachTerminal', { terminal, view, size: { cols: 80, rows: 24 } })
    const screenOf = (view) => JSON.stringify(desk.heard('terminal').filter((event) => event.view === view))
    await attach('first')
    await until(async () => (await desk.call('writeTerminal', { terminal, text: 'echo uid$(id -u)\r' })).ok).toBe(true)
    await until(() => screenOf('first')).toContain(`uid${far.uid}`)
    far.cut()
    await until(() => screenOf('first')).toContain('dropped')
    await attach('second')
    await until(() => screenOf('second')).toContain(`uid${far.uid}`)

    await desk.must('sendPrompt', { id: 'p', session: remote, text: 'say=needle' })
    await until(
      () =>
        desk
          .heard('session')
          .filter(({ id }) => id === remote)
          .at(-1).status,
    ).toBe('idle')
    async function search(query) {
      const slices = [await desk.must('search', { search: 's', limit: 10, query })]
      while (!slices.at(-1).done) slices.push(await desk.must('search', { search: 's', limit: 10 }))
      return slices.flatMap(({ hits }) => hits.map(({ session }) => session))
    }
    await until(() => search({ text: 'needle' })).toEqual([remote, remote])
    expect(await search({ text: 'needle', folder })).toEqual([])

    expect((await desk.call('sendPrompt', { id: 'q', session: remote, text: ' ' })).error).toBe(
      'Write a message first.',
    )
    far.setDown(true)
    await desk.reaches('unreachable')
    await desk.must('sendPrompt', { id: 'late', session: 'devbox:deleted', text: 'Are you there?' })
    far.setDown(false)
    await until(() => desk.view().kept).toMatchObject([
      { text: 'Are you there?', refusal: expect.stringContaining('no session') },
    ])
    await until(() => desk.sessions.get(remote).unreachable).toBeUndefined()

    far.silence()
    expect(await desk.must('search', { search: 't', limit: 10, query: { text: 'needle' } })).toEqual({
      hits: [],
      done: false,
    })
    await desk.must('watch', { sessions: [remote, local] })
    await desk.must('refreshPullRequests', { now: false })
    expect(desk.view().status.state).toBe('connected')

    await desk.fleet.setHosts({})
    expect([...desk.sessions.keys()]).toEqual([local])
  },
)
