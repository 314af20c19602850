import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { GREETING_DEADLINE_MS, OPENING_DEADLINE_MS } from '#adapters/acp/handshake.ts'
import { createAcpAdapter } from '#adapters/acp/index.ts'
import { busyAgent, fakeAgent } from './fake-agent.ts'
import { outline, startDriver } from './harness.ts'

function useFakeClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
}

/** The driver and the transcript say the same. */
function expectFailure(agent, kind, words) {
  const { failure } = agent.endings().at(-1)
  expect(failure).toEqual({ kind, message: expect.stringMatching(words) })
  expect(agent.items().at(-1)).toMatchObject({ kind: 'turn', outcome: 'failed', text: failure.message })
}

test('a preset adds to the arguments and the environment', () => {
  const launch = ({ mode }) => ({ args: [mode], env: { A: '1' } })
  const adapter = createAcpAdapter({ id: 'a', name: 'A', command: 'a', args: ['--acp'], launch })
  expect(adapter.launch({ mode: 'plan' })).toEqual({ args: ['--acp', 'plan'], env: { A: '1' } })
})

describe('the handshake', () => {
  test('holds a prompt until the session is open, and passes it whole', async () => {
    const agent = fakeAgent()
    const long = `& %PATH%\n${'é'.repeat(40_000)}`
    void agent.prompt(long)
    await agent.open()
    expect((await agent.prompted()).text).toBe(long)
    expect(agent.methods()).toEqual(['initialize', 'session/new', 'session/prompt'])
  })

  test('fails when nothing answers, and is tried again with the next prompt', async () => {
    useFakeClock()
    const agent = fakeAgent()
    const ended = agent.prompt('First')
    const late = await agent.next('initialize')
    agent.print('Usage: tool [options]')
    vi.advanceTimersByTime(GREETING_DEADLINE_MS)
    await ended
    expectFailure(agent, 'other', /did not answer.*--acp/)
    expect(outline(agent.items())).toContain('stdout: Usage: tool [options]')

    agent.print({ id: late.id, result: { protocolVersion: 1 } })
    void agent.prompt('Second')
    await agent.open()
    expect((await agent.prompted()).text).toBe('Second')
    expect(agent.endings()).toHaveLength(1)
  })

  test('fails when the session never opens', async () => {
    useFakeClock()
    const agent = fakeAgent()
    const ended = agent.prompt('Go')
    await agent.greet()
    await agent.next('session/new')
    vi.advanceTimersByTime(OPENING_DEADLINE_MS)
    await ended
    expectFailure(agent, 'other', /took too long/)
  })

  test('fails at once with a program that echoes its input', async () => {
    const run = startDriver({ onWrite: (line) => setImmediate(run.print, line) })
    await run.prompt('Go')
    expectFailure(run, 'other', /does not speak the Agent Client Protocol/)
  })

  test.for([
    [{ protocolVersion: 2 }, /version 2/],
    [{ capabilities: {} }, /does not speak/],
    [null, /does not speak/],
  ])('fails on the greeting %j', async ([greeting, words]) => {
    const agent = fakeAgent()
    await agent.reply('initialize', greeting)
    expectFailure(agent, 'other', words)
  })

  test.for([undefined, 'old'])('says so when a sign-in is needed (resuming %s)', async (resume) => {
    const agent = fakeAgent({ resume })
    await agent.greet()
    await agent.refuse(resume ? 'session/load' : 'session/new', { code: -32000, message: 'Log in first' })
    expectFailure(agent, 'signed-out', /not signed in.*Log in first/)
  })
})

describe('resuming', () => {
  test('the id is given once the agent has answered', async () => {
    const agent = await busyAgent()
    expect(agent.events('identified')).toEqual([])
    agent.say('Hello')
    agent.turn.end()
    expect(agent.events('identified')).toEqual([{ type: 'identified', nativeId: 's1' }])
  })

  test('a refused id means that the context is lost', async () => {
    const agent = fakeAgent({ resume: 'old' })
    void agent.prompt('Go')
    await agent.greet()
    await agent.refuse('session/load', {
      code: -32603,
      message: 'Internal error',
      data: { details: 'No such session' },
    })
    expectFailure(agent, 'context-lost', /context is gone.*No such session/)
  })

  test.for([undefined, 'old'])('an agent that cannot resume starts afresh and says so (%s)', async (resume) => {
    const agent = fakeAgent({ resume })
    void agent.prompt('Go')
    await agent.greet({})
    await agent.reply('session/new', { sessionId: 's1' })
    ;(await agent.prompted()).end()
    expect(outline(agent.items())).toEqual(['user: Go', expect.stringMatching(/context .* is gone/), 'turn completed'])
    expect(agent.events('identified')).toEqual([])
  })

  test('an agent that resumes without a replay is asked to', async () => {
    const agent = fakeAgent({ resume: 'old' })
    await agent.greet({ sessionCapabilities: { resume: {} } })
    expect(await agent.reply('session/resume')).toMatchObject({ sessionId: 'old' })
  })

  test('replayed steps start no tool, and a replayed cost is the mark to count from', async () => {
    const agent = fakeAgent({ resume: 's1' })
    void agent.prompt('Go')
    await agent.greet()
    const load = await agent.next('session/load')
    agent.update('tool_call', { toolCallId: 'old', kind: 'execute', status: 'completed' })
    agent.update('plan', { entries: [] })
    agent.update('usage_update', { used: 1, size: 9, cost: { amount: 3, currency: 'USD' } })
    agent.print({ id: load.id, result: null })
    agent.say('A straggler')
    const turn = await agent.prompted()
    agent.update('usage_update', { used: 2, size: 9, cost: { amount: 4, currency: 'USD' } })
    turn.end()
    expect(outline(agent.items())).toEqual(['user: Go', 'turn completed'])
    expect([agent.events('usage')[0].usage.costUsd, agent.items()[1].usage.costUsd]).toEqual([1, 1])
    expect([...agent.events('tool-started'), ...agent.events('said'), ...agent.events('saying')]).toEqual([])
  })
})

describe('a turn', () => {
  test('streams what the agent says, but no thought, and nothing after a stop or its end', async () => {
    const agent = fakeAgent()
    void agent.prompt('Go')
    await agent.open()
    const turn = await agent.prompted()
    agent.say('One')
    agent.update('agent_thought_chunk', { content: { type: 'text', text: 'Hm' } })
    agent.say(' two')
    agent.driver.interrupt()
    agent.say(' stopped')
    turn.end()
    agent.say('Late')
    expect(agent.events('saying').map(({ delta }) => delta)).toEqual(['One', ' two'])
  })

  test('that is stopped before the session opens never reaches the agent', async () => {
    const agent = fakeAgent()
    const ended = agent.prompt('Go')
    agent.driver.interrupt()
    await agent.open()
    expect(await ended).toEqual({ type: 'turn-ended', outcome: 'interrupted' })
    expect(agent.methods()).not.toContain('session/prompt')

    void agent.prompt('Again')
    ;(await agent.prompted()).end()
    expect(outline(agent.items())).toEqual(['user: Go', 'turn interrupted', 'user: Again', 'turn completed'])
  })

  test('that is stopped is no failure, even if the agent calls it one', async () => {
    const agent = await busyAgent()
    agent.update('tool_call', { toolCallId: 'a', title: 'sleep', kind: 'execute', status: 'in_progress' })
    agent.driver.interrupt()
    await agent.next('session/cancel')
    agent.turn.fail({ code: -32603, message: 'Aborted' })
    expect(await agent.ended).toMatchObject({ outcome: 'interrupted' })
    expect(outline(agent.items())).toEqual(['user: Go', 'command interrupted: sleep', 'turn interrupted'])
    expect(agent.events('tool-ended')).toHaveLength(1)
  })

  test.for([
    ['max_tokens', /length limit/],
    ['max_turn_requests', /limit of steps/],
    ['refusal', /refused/],
    ['paused', /“paused”, so the work may be unfinished/],
  ])('that ends with %s says why', async ([stopReason, words]) => {
    const agent = await busyAgent()
    agent.turn.end(stopReason)
    expectFailure(agent, 'other', words)
  })

  test.for([
    [{ code: -32603, message: 'Internal error: Overloaded' }, 'overloaded', /overloaded/],
    [{ code: -32603, message: 'Quota exceeded for this API key' }, 'rate-limit', /Wait a while/],
    [{ code: 500, message: `Bad gateway ${'x'.repeat(99_000)}` }, 'other', /^.{0,800}$/],
    ['broken', 'other', /could not finish/],
  ])('that fails is explained (%#)', async ([error, kind, words]) => {
    const agent = await busyAgent()
    agent.turn.fail(error)
    expectFailure(agent, kind, words)
  })

  test('outlives junk, unknown updates, unknown methods and stray replies', async () => {
    const agent = await busyAgent()
    agent.print('npm warn something')
    agent.print('[1, 2]')
    agent.update('from_the_future', {})
    agent.print({ id: 999, result: {} })
    agent.print({ id: 'x', method: 'terminal/create', params: {} })
    agent.print({ id: 'y', method: 'session/request_permission', params: {} })
    expect((await agent.replyTo('x')).error.code).toBe(-32601)
    expect((await agent.replyTo('y')).error.code).toBe(-32602)
    agent.say('Still here')
    agent.turn.end()
    expect(outline(agent.items())).toEqual([
      'user: Go',
      'stdout: npm warn something\n[1, 2]',
      'assistant: Still here',
      'turn completed',
    ])
    expect(agent.sent.filter(({ error }) => error)).toHaveLength(2)
  })
})

test.each([
  ['among its input, as Gemini does', { inputTokens: 1200, totalTokens: 1242 }],
  ['apart, as opencode does', { inputTokens: 900, totalTokens: 1242 }],
])('cached tokens count once when an agent reports them %s', async (_, counts) => {
  const { turn, ...agent } = await busyAgent()
  turn.end('end_turn', { ...counts, outputTokens: 42, cachedReadTokens: 300 })
  const usage = { inputTokens: 900, cachedTokens: 300, outputTokens: 42 }
  expect([agent.events('usage')[0].usage, agent.items().at(-1).usage]).toMatchObject([usage, usage])
})
