import { fork } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { AGENTS_BIN, claudeEnv } from '../support/claude-env.ts'
import { codexEnv } from '../support/codex-env.ts'
import { openDesk } from '../support/desk.ts'
import { farAgent, farMachine, must } from '../support/far-host.ts'
import { initRepository } from '../support/git.ts'
import { startModelServer } from '../support/model-server/index.ts'
import { claudeAtLimit, inSeconds } from '../support/plan-limits.ts'
import { startOwner, until } from '../support/services.ts'
import { createClock, SLEEPS } from './support/clock.ts'
import { prepareHost, SETTINGS } from './support/host-process.ts'
import { settingsWith } from './support/rig.ts'
import { readItems } from './support/shown.ts'

const HOUR_MS = 3_600_000

/** A shell line that says it has begun, and ends when the test lets it. */
const held = (name) => `touch "$HOME/${name}"; until [ -e "$HOME/go" ]; do sleep 0.1; done`
const outline = (items) =>
  items.flatMap(({ kind, level, text, outcome }) => {
    if (kind === 'notice') return level === 'info' ? [] : text
    return kind === 'turn' ? outcome : []
  })

function settingsFor(home, model) {
  function slowToStart(name, ...command) {
    const script = `#!/bin/sh\ncase "$*" in *--version*) ;; *) ${held(name)} ;; esac\nexec ${command.join(' ')} "$@"\n`
    writeFileSync(join(home, `slow-${name}`), script, { mode: 0o755 })
    return join(home, `slow-${name}`)
  }
  const { ANTHROPIC_API_KEY: _, ...claude } = claudeEnv(home, model.url)
  // The real agents keep the real clock, which is their model server's.
  const realClock = { LD_PRELOAD: '' }
  const agents = {
    ...SETTINGS.agents,
    slow: { command: [slowToStart('acp', ...SETTINGS.agents.streaming.command)], protocol: 'acp' },
    claude_local: { env: { ...claude, ...realClock, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' } },
    codex_local: {
      path: slowToStart('codex', join(AGENTS_BIN, 'codex')),
      env: { ...codexEnv(home, model.url), ...realClock },
    },
  }
  return { ...SETTINGS, agents }
}

describe.each(SLEEPS)('after an hour’s sleep in which $name', ({ timersRun }) => {
  test('all that a host was doing goes on', { timeout: 300_000 }, async () => {
    const scripts = { default: [{ text: 'Done.' }], limit: [claudeAtLimit(inSeconds(1800))] }
    const model = await startModelServer(scripts)
    onTestFinished(model.close)
    const { home, start } = await prepareHost((home) => settingsFor(home, model))
    const clock = createClock(home, timersRun)
    const client = await start(clock.env).connect()
    const ask = async (name, input = {}) => must(await client.call(name, input))
    const view = async (session) => (await ask('listSessions')).find(({ id }) => id === session)
    const begun = (name) => until(() => existsSync(join(home, name))).toBe(true)

    function addProject(name, files) {
      const folder = join(home, name)
      mkdirSync(folder)
      const repository = initRepository(folder, home)
      repository.identify()
      repository.commit(files)
      return { ...repository, folder }
    }
    const spec = `---\nverify: '${held('check')}'\n---\nbuild: echo once >> made.txt\n`
    const shop = addProject('shop', { 'specs/one.md': spec })
    const begin = async (agent, prompt, { folder } = shop) => (await ask('createSession', { agent, folder, prompt })).id

    const idle = await begin('streaming', 'say=before')
    const { session: rested } = await ask('waitForRest', { session: idle })
    const limited = await begin('claude_local', '[[limit]]')
    await ask('waitForRest', { session: limited })
    await ask('waitForReset', { session: limited })
    const asking = await begin('streaming', 'run=allowed')
    await until(() => view(asking)).toMatchObject({ status: 'waiting' })
    const { approvals } = await view(asking)
    const working = await begin('streaming', 'stream=5@1000 note=streamed until=go stream=5@1000')
    await begun('ledger')
    await ask('startBatch', { folder: shop.folder, agent: 'builds', mode: 'auto', atOnce: 1, review: false })
    await begun('check')

    // From here on each has a deadline of well under an hour: git in a worktree and in a checkpoint, and two greetings.
    const slow = addProject('slow', { '.gitattributes': '*.txt filter=slow\n', 'a.txt': 'one\n' })
    slow.git('config', 'filter.slow.smudge', `${held('smudge')}; cat`)
    slow.git('config', 'filter.slow.clean', `${held('clean')}; cat`)
    const inWorktree = client.call('createWorktreeSession', {
      agent: 'streaming',
      folder: slow.folder,
      prompt: 'say=a',
    })
    await begun('smudge')
    slow.write({ 'b.txt': 'new\n' })
    const starting = [
      await begin('streaming', 'say=a', slow),
      await begin('slow', 'say=a'),
      await begin('codex_local', 'Hi'),
    ]
    for (const name of ['clean', 'acp', 'codex']) await begun(name)
    expect((await view(limited)).status).toBe('paused')

    await clock.sleepAnHour(() => {
      scripts.limit = scripts.default
    })
    // The host has then had its timers' turn.
    await ask('activity')
    await delay(200)
    writeFileSync(join(home, 'go'), '')

    expect.soft((await view(asking)).approvals).toEqual(approvals)
    await ask('answer', { id: 'a', session: asking, approval: approvals[0].id, reply: { verdict: 'allow' } })
    await ask('sendPrompt', { id: 'b', session: idle, text: 'say=after' })
    const made = await inWorktree
    expect.soft(made.error).toBeUndefined()
    const others = [working, asking, ...starting, ...(made.ok ? [made.value.id] : [])]
    const expected = [
      [idle, ['completed', 'completed']],
      [limited, [expect.stringMatching(/failed/), 'completed']],
      ...others.map((session) => [session, ['completed']]),
    ]
    for (const [session, turns] of expected) {
      const { outcome, error } = await ask('waitForRest', { session })
      expect.soft({ outcome, error }).toEqual({ outcome: 'completed' })
      expect.soft(outline(await readItems({ must: ask }, session))).toEqual(turns)
    }
    await until(async () => (await ask('listBatches')).map(({ state }) => state)).not.toContain('running')
    const { state, problem } = (await ask('listBatches')).find(({ specsFolder }) => specsFolder).workstreams[0]
    expect.soft({ state, problem, made: shop.read('made.txt') }).toEqual({ state: 'merged', made: 'once\n' })

    expect((await ask('waitForRest', { session: working })).answer.match(/w\d+t/g)).toHaveLength(10)
    expect(readFileSync(join(home, 'ledger'), 'utf8')).toBe('streamed\nallowed\n')
    const { nativeId, updatedAt } = await view(idle)
    expect(nativeId).toBe(rested.nativeId)
    expect(updatedAt - rested.updatedAt, 'the host’s clock has moved').toBeGreaterThan(HOUR_MS)
    expect((await ask('appState')).problems).toEqual([])
  })

  test('a link that died meanwhile is made again, and brings what was missed', async () => {
    const far = await farMachine('ssh')
    far.configure(settingsWith((script) => farAgent(far, script).command))
    const other = await openDesk(await startOwner({}), { devbox: far.settings })
    await other.reaches('connected')
    const prompt = 'note=first until=go'
    const { id: session } = await other.must('createSession', {
      agent: 'streaming',
      folder: `devbox:${far.home}`,
      prompt,
    })

    const { home, env } = await prepareHost()
    const clock = createClock(home, timersRun)
    const args = [join(process.env.SIGNALBOX_OUT_DIR, 'main'), JSON.stringify(far.settings)]
    const laptop = fork(join(import.meta.dirname, 'support/laptop.ts'), args, {
      env: { ...env, ...clock.env, ELECTRON_RUN_AS_NODE: '1' },
      execArgv: [],
    })
    let known = null
    laptop.on('message', (told) => (known = told))
    await until(() => known).toMatchObject({
      host: { status: { state: 'connected' } },
      sessions: [{ status: 'working' }],
    })

    await clock.sleepAnHour(async () => {
      await other.close()
      far.silence()
      far.write('go', '')
    })
    laptop.send({ id: 'woken', session, text: 'note=second' })
    await until(() => readFileSync(join(far.home, 'ledger'), 'utf8')).toBe('first\nsecond\n')
    await until(() => known).toMatchObject({
      host: { status: { state: 'connected' }, kept: [] },
      sessions: [{ status: 'idle', failure: null, queue: [] }],
    })
    expect(readFileSync(join(far.home, 'ledger'), 'utf8')).toBe('first\nsecond\n')
    expect(known.now - Date.now(), 'the laptop’s clock has moved').toBeGreaterThan(HOUR_MS / 2)
  })
})
