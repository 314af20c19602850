import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createAdapter, loadAdapterConfig, validateCapabilities } from '#adapters/registry.ts'
import { claudeEnv } from '../support/claude-env.ts'
import { startModelServer } from '../support/model-server/index.ts'
import { fakeCommand, startOwner, until } from '../support/services.ts'

test.each([
  [{}, { useLocalCredentials: false }],
  [{ ANTHROPIC_API_KEY: 'k' }, { apiKey: 'k', useLocalCredentials: false }],
  [{ ANTHROPIC_API_KEY: 'k', CLAUDE_LOCAL_CREDENTIALS: 'TRUE' }, { useLocalCredentials: true }],
  [
    { ANTHROPIC_API_KEY: 'k', CLAUDE_LOCAL_CREDENTIALS: 'false' },
    { apiKey: 'k', useLocalCredentials: false },
  ],
])('%j is read as %j', (env, config) => {
  expect(loadAdapterConfig(env)).toEqual({ type: 'claude_local', ...config })
})

test('with no argument, the configuration comes from the process', () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'from-process')
  onTestFinished(vi.unstubAllEnvs)
  expect(loadAdapterConfig().apiKey).toBe('from-process')
})

test('a missing capability is named', () => {
  expect(validateCapabilities(createAdapter({}), ['web_fetch', 'bash_execute'])).toMatchObject({ ok: true })
  const plain = createAdapter({ type: 'cat', agents: { cat: { command: ['cat'] } } })
  expect(validateCapabilities(plain, ['file_read', 'web_search']).error).toMatch(/cat lacks file_read, web_search/)
  expect(() => createAdapter({ type: 'hal' })).toThrow(/no agent “hal”/)
})

test.each([
  ['nothing said', {}, {}, 'dummy-key'],
  ['the variable set', { CLAUDE_LOCAL_CREDENTIALS: '1' }, {}, undefined],
  ['the sign-in configured', {}, { useLocalCredentials: true }, undefined],
  ['a key configured', { CLAUDE_LOCAL_CREDENTIALS: '1' }, { apiKey: 'other-key' }, 'other-key'],
])('with %s, Claude gets the right key', async (_, variables, config, key) => {
  const {
    command: [path, ...args],
  } = fakeCommand('describe', 'exit=0')
  const owner = await startOwner({
    agents: { claude_local: { path, args, env: { ANTHROPIC_API_KEY: 'dummy-key', ...variables } } },
  })
  const { sessionId } = await owner
    .adapter('claude_local', config)
    .createExecutionRunner({ cwd: owner.folder, prompt: 'Hi' })
    .wait()
  const { rows } = (await owner.store.read('rawPage', sessionId, 'end')).value
  const line = await owner.store.read('wholeLine', sessionId, rows.find(({ stream }) => stream === 'stdout').position)
  const started = JSON.parse(line.value)
  expect(started.env.ANTHROPIC_API_KEY).toBe(key)
  expect(started.args.join()).not.toContain('-key')
})

describe('the runner', () => {
  async function runnerOf(steps, options) {
    const owner = await startOwner({ agents: { fake: fakeCommand(...steps) } })
    return {
      owner,
      runner: owner.adapter('fake').createExecutionRunner({ cwd: owner.folder, prompt: 'Go', ...options }),
    }
  }

  test('waits for a plain command to exit, and reports how', async () => {
    const { runner } = await runnerOf(['wait', 'print=one', 'print=two', 'exit=4'])
    expect(await runner.wait()).toMatchObject({
      success: false,
      stopped: false,
      output: 'one\ntwo',
      error: expect.stringContaining('code 4'),
    })
  })

  test('is stopped by its signal', async () => {
    const deadline = new AbortController()
    const { runner } = await runnerOf(['print=up', 'hang'], { signal: deadline.signal })
    runner.on('output', () => deadline.abort())
    await runner.start()
    expect(runner.isRunning()).toBe(true)
    expect(await runner.wait()).toMatchObject({ success: false, stopped: true })
    expect(runner.isRunning()).toBe(false)
  })

  test('ends when the user deletes its session', async () => {
    const { owner, runner } = await runnerOf(['hang'])
    await runner.start()
    await until(() => owner.sessions.list()[0].status).toBe('background')
    await owner.sessions.remove(owner.sessions.list()[0].id)
    expect(await runner.wait()).toMatchObject({ stopped: true })
  })

  test('starts nothing once stopped, or in a folder that is not there', async () => {
    const { owner, runner } = await runnerOf(['hang'])
    runner.stop()
    expect(await runner.wait()).toMatchObject({ stopped: true })
    expect((await owner.adapter('fake').runConflictAgent({ cwd: '/no/such', prompt: 'x' })).error).toMatch(/no folder/)
    expect(owner.sessions.list()).toEqual([])
  })
})

describe('the planning agent, on the real Claude CLI', () => {
  const specs = [
    { id: 'api', text: '# API' },
    { id: 'ui', text: '# UI' },
  ]
  const stream = (id, ...dependsOn) => ({ id, dependsOn, reason: 'Because.' })
  const good = { workstreams: [stream('api'), stream('ui', 'api')], advice: [] }
  const cyclic = { workstreams: [stream('api', 'ui'), stream('ui', 'api')], advice: [] }

  async function planWith(answer) {
    const model = await startModelServer({
      default: Array(4).fill(({ raw }) => ({ tools: [{ name: 'StructuredOutput', input: answer(raw) }] })),
    })
    onTestFinished(model.close)
    const owner = await startOwner((home) => ({ agents: { claude_local: { env: claudeEnv(home, model.url) } } }))
    return owner.adapter('claude_local').runPlanningAgent({ cwd: owner.folder, specs })
  }

  test('hears why its answer is wrong, and may correct it', async () => {
    expect(await planWith((raw) => (raw.includes('not listed before it') ? good : cyclic))).toMatchObject({
      success: true,
      data: good,
    })
  })

  test('fails if the second answer is wrong too', async () => {
    expect(await planWith(() => ({ ...good, workstreams: [stream('api')] }))).toMatchObject({
      success: false,
      error: expect.stringContaining('"ui" is missing'),
    })
  })
})
