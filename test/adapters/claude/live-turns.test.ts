import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { createGate } from '../../support/model-server/index.ts'
import { bash, call, DONE, NEVER, scratchHome, startClaude, until } from './live-claude.ts'

const COMPLETED = { type: 'turn-ended', outcome: 'completed' }
const INTERRUPTED = { type: 'turn-ended', outcome: 'interrupted' }
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

const spent = (claude) => claude.eventsOf('usage').map(({ usage }) => usage)

describe('turns on the real CLI', () => {
  test('text shows while it streams, a stop keeps it, and the next turn works', async () => {
    const claude = await startClaude({
      slow: [{ thinking: 'Let me see.', text: 'First half, second half', beforeGate: 'First half,', gate: NEVER }],
      next: [DONE],
    })
    const ending = claude.turn('[[slow]]')
    await until(() => claude.texts()[0] === 'First half,')
    claude.driver.interrupt()
    expect(await ending).toEqual(INTERRUPTED)
    expect(await claude.turn('[[next]]')).toEqual(COMPLETED)
    expect(claude.items().map((item) => item.text ?? item.outcome)).toEqual([
      'Let me see.',
      'First half,',
      'interrupted',
      'Done.',
      'completed',
    ])
    expect(claude.eventsOf('turn-started')).toEqual([])
  })

  test('a stop before the handshake has finished ends that turn and no other', async () => {
    const claude = await startClaude({ slow: [{ text: 'Never ends', gate: NEVER }], next: [DONE] })
    const ending = claude.turn('[[slow]]')
    claude.driver.interrupt()
    expect(await ending).toEqual(INTERRUPTED)
    expect(await claude.turn('[[next]]')).toEqual(COMPLETED)
    expect(claude.endings()).toHaveLength(2)
  })

  test.each([
    ['text', {}],
    ['thinking and text', { thinking: 'Hmm.' }],
  ])('a stream of %s that breaks leaves no doubled text', async (_name, more) => {
    const cut = Promise.withResolvers()
    const attempts = [
      { ...more, text: 'The whole answer', beforeGate: 'The whole', gate: cut.promise },
      { text: 'The whole answer' },
    ]
    const claude = await startClaude({ go: [() => attempts.shift()] })
    const ending = claude.turn('[[go]]')
    await until(() => claude.texts()[0] === 'The whole')
    cut.reject(new Error('Cut'))
    expect(await ending).toEqual(COMPLETED)
    expect(claude.texts()).toEqual(['The whole answer'])
    expect(claude.itemsOf('notice')).toMatchObject([{ level: 'warning' }])
  })

  test('a resumed conversation has its context, and counts only its own tokens', async () => {
    const place = scratchHome()
    const first = await startClaude(
      { one: [{ text: 'Noted.', usage: { input: 1000, output: 50, cached: 4000 } }] },
      { place },
    )
    await first.turn('[[one]] The password is marmalade')
    await first.quit()
    const second = await startClaude(
      { two: [{ text: 'Yes.', usage: { input: 2000, output: 100, cached: 8000 } }] },
      { place, resume: first.nativeId() },
    )
    expect(await second.turn('[[two]]')).toEqual(COMPLETED)
    expect(second.requests[0].raw).toContain('marmalade')
    expect(second.nativeId()).toBe(first.nativeId())

    const [{ costUsd }] = spent(first)
    expect(costUsd).toBeGreaterThan(0)
    expect(spent(second)).toEqual([
      { inputTokens: 2000, outputTokens: 100, cachedTokens: 8000, costUsd: expect.closeTo(costUsd * 2, 9) },
    ])
    expect(second.itemsOf('turn').map(({ usage }) => usage)).toEqual(spent(second))
    expect(second.eventsOf('context').at(-1)).toEqual({ type: 'context', used: 10_100, size: 1_000_000 })
  })

  test('an id can be resumed from the moment that it is announced', async () => {
    const place = scratchHome()
    const announced = Promise.withResolvers()
    const first = await startClaude(
      { slow: [{ text: 'Never ends', gate: NEVER }] },
      {
        place,
        host: {
          emit: (event) => event.nativeId && announced.resolve(first.quit('SIGKILL').then(() => event.nativeId)),
        },
      },
    )
    first.driver.prompt('[[slow]] marmalade')
    const second = await startClaude({ next: [DONE] }, { place, resume: await announced.promise })
    expect(await second.turn('[[next]]')).toEqual(COMPLETED)
    expect(second.requests[0].raw).toContain('marmalade')
  })

  test('slash commands show their output, and /clear gives an id that resumes', async () => {
    const place = scratchHome()
    const claude = await startClaude({ go: [DONE] }, { place })
    await claude.turn('[[go]] marmalade')
    const before = claude.nativeId()
    for (const command of ['/cost', '/context', '/compact', '/clear'])
      expect(await claude.turn(command)).toEqual(COMPLETED)
    expect(claude.items().filter((item) => item.kind !== 'turn')).toMatchObject([
      { kind: 'assistant', text: 'Done.' },
      { kind: 'stdout', text: expect.stringContaining('cost:') },
      { kind: 'assistant', text: expect.stringContaining('Context Usage') },
      { kind: 'notice', text: expect.stringContaining('was compacted') },
      { kind: 'notice', text: expect.stringContaining('was cleared') },
    ])
    expect(claude.eventsOf('context').at(-1).used).toBe(0)
    expect(claude.nativeId()).not.toBe(before)
    await claude.quit()

    const resumed = await startClaude({ go: [DONE] }, { place, resume: claude.nativeId() })
    expect(await resumed.turn('[[go]]')).toEqual(COMPLETED)
    expect(resumed.requests[0].raw).not.toContain('marmalade')
  })

  test('a resumed conversation keeps its model, unless it is reset before the handshake', async () => {
    const place = scratchHome()
    const models = []
    let resume: string | undefined
    for (const [model, reset] of [['haiku'], [undefined], [undefined, true]]) {
      const claude = await startClaude({ go: [DONE] }, { place, model, resume })
      if (reset) claude.driver.setModel(undefined)
      await claude.turn('[[go]]')
      await claude.quit()
      resume = claude.nativeId()
      models.push(claude.requests[0].model.split('-')[1])
    }
    expect(models).toEqual(['haiku', 'haiku', 'opus'])
  })

  test("the chosen model reaches the server, and no choice goes back to Claude's default", async () => {
    const claude = await startClaude({ go: [DONE] }, { model: 'haiku' })
    await claude.turn('[[go]]')
    for (const model of ['sonnet', undefined]) {
      claude.driver.setModel(model)
      await claude.turn('[[go]]')
    }
    expect(claude.requests.map(({ model }) => model.split('-')[1])).toEqual(['haiku', 'sonnet', 'opus'])
    const [{ models }] = claude.eventsOf('models')
    expect(models).toContainEqual({
      id: 'sonnet',
      name: 'Sonnet',
      description: expect.any(String),
      efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
    })
    expect(models.map(({ id }) => id)).not.toContain('default')
    expect(claude.items().map(({ kind }) => kind)).toEqual([
      'assistant',
      'turn',
      'assistant',
      'turn',
      'assistant',
      'turn',
    ])
  })

  test('tools report time-outs, ranges, images and diffs', async () => {
    const place = scratchHome({ 'project/a.txt': 'a\nb\n\nd\n', 'project/pixel.png': Buffer.from(PIXEL, 'base64') })
    const file_path = join(place.folder, 'a.txt')
    const claude = await startClaude(
      {
        go: [
          bash('sleep 30', { timeout: 200 }),
          call('Read', { file_path, offset: 2, limit: 2 }),
          call('Read', { file_path: join(place.folder, 'pixel.png') }),
          call('Read', { file_path }),
          call('Write', { file_path, content: 'a\nB\n\nd\n' }),
          call('NoSuchTool', {}),
          DONE,
        ],
      },
      { place, env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } },
    )
    await claude.turn('[[go]]')
    expect(claude.itemsOf('step')).toMatchObject([
      { state: 'failed', action: { timeout: 0.2 }, observation: { timeout: true, content: [] } },
      { action: { view_range: [2, 3] }, observation: { content: [{ text: '     2\tb\n     3\t' }] } },
      { observation: { content: [{ type: 'image', image_urls: [`data:image/png;base64,${PIXEL}`] }] } },
      { observation: { content: [{ text: '     1\ta\n     2\tb\n     3\t\n     4\td' }] } },
      {
        lines: { added: 1, removed: 1 },
        observation: { prev_exist: true, diff: expect.stringContaining('\n-b\n+B\n') },
      },
      { state: 'failed', observation: { kind: 'AgentErrorObservation' } },
    ])
  })
})

describe('background work on the real CLI', () => {
  const delegate = [call('Agent', { description: 'Look', prompt: '[[child]]' }), DONE]

  test('a subagent outlives its turn, asks, reports back, and is paid for', async () => {
    const { gate, release } = createGate()
    const claude = await startClaude({
      go: delegate,
      child: [{ ...bash('touch made'), text: 'Working.', gate }, { text: 'All made.' }],
    })
    await claude.turn('[[go]]')
    expect(claude.itemsOf('step')).toMatchObject([{ state: 'running', background: true }])
    expect(claude.eventsOf('background').at(-1).count).toBe(1)

    release()
    await until(() => claude.endings().length === 2)
    expect(claude.eventsOf('turn-started', 'turn-ended')).toEqual([COMPLETED, { type: 'turn-started' }, COMPLETED])
    expect(claude.eventsOf('background').at(-1).count).toBe(0)
    expect(claude.screened.map(({ subject }) => subject.kind)).toEqual(['bookkeeping', 'command'])
    expect(claude.asked).toHaveLength(1)
    const [agent] = claude.itemsOf('step')
    expect([agent.state, textOf(agent.observation.content)]).toEqual(['done', 'All made.'])
    const inside = claude.items().filter((item) => item.parent === agent.id)
    expect(inside.map((item) => item.text ?? item.state)).toEqual(['Working.', 'done', 'All made.'])
    expect(spent(claude).reduce((sum, usage) => sum + usage.inputTokens, 0)).toBe(claude.requests.length * 100)
  })

  test("a foreground subagent's words are forwarded", async () => {
    const claude = await startClaude({
      go: [call('Agent', { description: 'Look', prompt: '[[child]]', run_in_background: false }), DONE],
      child: [{ ...bash('echo hi'), text: 'Working.' }, { text: 'Said hi.' }],
    })
    await claude.turn('[[go]]')
    expect(claude.texts()).toEqual(['Working.', 'Said hi.', 'Done.'])
  })

  test('a stop between turns ends a background subagent', async () => {
    const claude = await startClaude({ go: delegate, child: [{ text: 'Never ends', gate: NEVER }] })
    await claude.turn('[[go]]')
    claude.driver.interrupt()
    await until(() => claude.eventsOf('background').at(-1).count === 0)
    await until(() => claude.itemsOf('step')[0].state !== 'running')
    expect(claude.itemsOf('step')[0].state).toBe('interrupted')
  })

  test('a background command gets its exit code when it ends', async () => {
    const wait = 'for i in $(seq 900); do [ -e go ] && break; sleep 0.05; done; exit 3'
    const claude = await startClaude({
      go: [bash(wait, { run_in_background: true }), DONE],
      end: [bash('touch go'), DONE],
    })
    await claude.turn('[[go]]')
    expect(claude.itemsOf('step')).toMatchObject([{ state: 'running', background: true }])
    await claude.turn('[[end]]')
    await until(() => claude.itemsOf('step')[0].state !== 'running')
    expect(claude.itemsOf('step')[0]).toMatchObject({ state: 'failed', observation: { exit_code: 3 } })
  })
})

describe('failures on the real CLI', () => {
  test.each([
    ['a refused key', 401, {}, 'signed-out', /was refused.*“claude auth login”/],
    ['a rate limit', 429, {}, 'rate-limit', /limit\. Wait/],
    ['an overload', 529, {}, 'overloaded', /overloaded\. Wait/],
    ['another error', 400, {}, 'other', /try again.*Scripted error 400/],
    ['no credentials', 401, { ANTHROPIC_API_KEY: undefined }, 'signed-out', /not signed in.*“claude auth login”/],
  ])('%s is told once, in plain words', async (_name, status, env, kind, words) => {
    const place = scratchHome()
    const claude = await startClaude(
      { go: [{ error: { status } }] },
      { place, env: { CLAUDE_CODE_MAX_RETRIES: '0', ...env } },
    )
    const { failure } = await claude.turn('[[go]]')
    expect(failure).toEqual({ kind, message: expect.stringMatching(words) })
    expect(claude.endings()).toHaveLength(1)
    expect(claude.items().filter((item) => item.kind !== 'notice')).toMatchObject([
      { kind: 'turn', outcome: 'failed', text: failure.message },
    ])

    // The next try is a new process, with whatever id this one announced.
    await claude.quit()
    const next = await startClaude({ go: [DONE] }, { place, resume: claude.nativeId() })
    expect(await next.turn('[[go]]')).toEqual(COMPLETED)
  })

  test('an unknown id loses the context, and is not announced', async () => {
    const claude = await startClaude({}, { resume: '00000000-0000-4000-8000-000000000000' })
    const { failure } = await claude.turn('Hello')
    expect(failure.kind).toBe('context-lost')
    expect(claude.nativeId()).toBeUndefined()
    expect(claude.items()).toMatchObject([{ kind: 'turn', outcome: 'failed', text: failure.message }])
  })
})
