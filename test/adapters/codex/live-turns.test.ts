import { describe, expect, test } from 'vitest'
import { textOf } from '#core/transcript/content.ts'
import { createGate } from '../../support/model-server/index.ts'
import { COMPLETED, call, DONE, exec, INTERRUPTED, NEVER, scratchHome, startCodex, until } from './live-codex.ts'

const usageOf = (codex) => codex.eventsOf('usage').map(({ usage }) => usage)
const spent = (inputTokens, outputTokens, cachedTokens) => ({ inputTokens, outputTokens, cachedTokens, costUsd: 0 })

describe('turns on the real CLI', () => {
  test('a resumed conversation keeps its context, and repeats neither history nor usage', async () => {
    const scripts = {
      one: [{ thinking: 'Let me think.', text: 'First.', usage: { input: 100, output: 10, cached: 0 } }],
      two: [{ text: 'Second.', usage: { input: 30, output: 5, cached: 110 } }],
    }
    const place = scratchHome()
    const first = await startCodex(scripts, { place })
    expect(await first.turn('[[one]]')).toEqual(COMPLETED)
    expect(first.items().map(({ kind, text }) => [kind, text])).toEqual([
      ['thinking', 'Let me think.'],
      ['assistant', 'First.'],
      ['turn', undefined],
    ])

    const second = await startCodex(scripts, { place, resume: first.nativeId() })
    const { failure } = await second.turn('[[two]]')
    expect(failure).toEqual({ kind: 'other', message: expect.stringContaining('open in another Codex window') })
    await first.kill()
    expect(await second.turn('[[two]]')).toEqual(COMPLETED)
    expect(second.requests[0].raw).toContain('First.')
    expect(second.items().map(({ text }) => text)).toEqual([failure.message, 'Second.', undefined])
    expect(usageOf(second)).toEqual([spent(30, 5, 110)])
    expect(second.itemsOf('turn')[1].usage).toEqual(spent(30, 5, 110))
    expect(second.eventsOf('context').at(-1)).toEqual({ type: 'context', used: 145, size: 258_400 })
  })

  test('a conversation that is killed as soon as it is identified can be resumed', async () => {
    const scripts = { slow: [() => NEVER], next: [DONE] }
    const place = scratchHome()
    const first = await startCodex(scripts, { place })
    await until(() => first.eventsOf('models').length > 0)
    expect(first.nativeId()).toBeUndefined()
    first.driver.prompt('[[slow]]')
    await until(first.nativeId)
    await first.kill()
    const second = await startCodex(scripts, { place, resume: first.nativeId() })
    expect(await second.turn('[[next]]')).toEqual(COMPLETED)
    expect(second.requests[0].prompts).toContain('[[slow]]')
  })

  test('an unknown conversation is lost context, said once', async () => {
    const codex = await startCodex({}, { resume: '00000000-0000-4000-8000-000000000000' })
    const { failure } = await codex.turn('Hello')
    expect(failure.kind).toBe('context-lost')
    expect(codex.items()).toMatchObject([{ kind: 'turn', outcome: 'failed', text: failure.message }])
    expect([codex.endings().length, codex.requests.length, codex.nativeId()]).toEqual([1, 0, undefined])
  })

  test('models are listed, and one can be chosen and given up again, also across a resume', async () => {
    const place = scratchHome()
    async function modelUsedBy(codex, choice) {
      codex.driver.setModel(choice)
      await codex.turn('Hello')
      return codex.requests.at(-1).model
    }
    const first = await startCodex({ default: [DONE] }, { place })
    expect(await modelUsedBy(first, 'gpt-6-sol')).toBe('gpt-6-sol')
    expect(first.eventsOf('models')[0].models).toContainEqual(expect.objectContaining({ id: 'gpt-6-sol' }))
    await first.kill()
    const second = await startCodex({ default: [DONE] }, { place, resume: first.nativeId(), model: 'gpt-6-sol' })
    expect(await modelUsedBy(second, undefined)).toBe('gpt-5.5')
    // Codex compacts the conversation for a model of another family.
    expect(second.texts('notice')).toEqual([expect.stringContaining('The conversation was compacted')])
  })

  test('an output schema reaches the model, and its answer is what was said', async () => {
    const outputSchema = {
      type: 'object',
      properties: { n: { type: 'number' } },
      required: ['n'],
      additionalProperties: false,
    }
    const codex = await startCodex({ default: [{ text: '{"n":1}' }] }, { outputSchema, mode: 'plan' })
    await codex.turn('Count')
    expect(JSON.parse(codex.requests[0].raw).text.format.schema).toEqual(outputSchema)
    expect(codex.eventsOf('said')).toEqual([{ type: 'said', text: '{"n":1}' }])
  })

  test('an interrupt works before the turn has an id, and in the middle of a text', async () => {
    const codex = await startCodex({ slow: [{ text: 'Half of it.', gate: NEVER, beforeGate: 'Half' }], next: [DONE] })
    const early = codex.turn('[[slow]]')
    codex.driver.interrupt()
    expect(await early).toEqual(INTERRUPTED)

    const before = codex.texts().length
    const late = codex.turn('[[slow]]')
    await until(() => codex.texts().length > before)
    codex.driver.interrupt()
    expect(await late).toEqual(INTERRUPTED)
    expect(await codex.turn('[[next]]')).toEqual(COMPLETED)
    expect(codex.texts().slice(before)).toEqual(['Half', 'Done.'])
  })

  test('an interrupt ends the command that was running', async () => {
    const codex = await startCodex({ go: [exec('for n in $(seq 600); do echo tick; sleep 0.1; done'), DONE] })
    const ending = codex.turn('[[go]]')
    await until(() => codex.itemsOf('step')[0]?.progress?.includes('tick'))
    codex.driver.interrupt()
    expect(await ending).toEqual(INTERRUPTED)
    const { exit_code } = await until(() => codex.itemsOf('step')[0].observation)
    expect(exit_code).not.toBe(0)
    expect(codex.states()).toEqual(['interrupted'])
    expect(codex.eventsOf('tool-started', 'tool-ended').map(({ type }) => type)).toEqual(['tool-started', 'tool-ended'])
  })

  test('an answer that breaks off is shown once, after one warning', async () => {
    const { gate, release } = createGate()
    const broken = { text: 'Whole answer.', gate: gate.then(() => Promise.reject(new Error('cut'))) }
    const codex = await startCodex({ go: [() => (codex.requests.length === 1 ? broken : { text: 'Whole answer.' })] })
    const ending = codex.turn('[[go]]')
    await until(() => codex.texts().length > 0)
    release()
    expect(await ending).toEqual(COMPLETED)
    expect(codex.items().map(({ text }) => text)).toEqual([
      'The connection to the model failed. Trying again (1 of 1).',
      'Whole answer.',
      undefined,
    ])
  })
})

describe('subagents on the real CLI', () => {
  test.each([
    ['gpt-5.5', call('multi_agent_v1.spawn_agent', { message: 'Look.' })],
    ['gpt-6-sol', call('collaboration.spawn_agent', { task_name: 'scout', message: 'Look.', fork_turns: 'none' })],
  ])('with %s, one outlives its turn, asks, and is nested in its step', async (model, spawn) => {
    const { gate, release } = createGate()
    const codex = await startCodex(
      { go: [spawn, DONE], default: [exec('touch no'), { text: 'Found nothing.' }], next: [DONE] },
      { model, user: () => gate.then(() => ({ verdict: 'deny', reason: 'Only look.' })) },
    )
    expect(await codex.turn('[[go]]')).toEqual(COMPLETED)
    await until(() => codex.asked.length > 0)
    expect(codex.states()).toEqual(['running', 'running'])
    release()
    await until(() => codex.eventsOf('background').length === 2)
    expect(codex.eventsOf('background').map(({ count }) => count)).toEqual([1, 0])
    expect(codex.endings()).toEqual([COMPLETED])
    expect(codex.eventsOf('said')).toEqual([{ type: 'said', text: 'Done.' }])

    const [task] = codex.itemsOf('step')
    expect([task.action.kind, task.state, textOf(task.observation.content)]).toEqual([
      'TaskAction',
      'done',
      'Found nothing.',
    ])
    expect(codex.items().filter(({ parent }) => parent === task.id)).toMatchObject([
      { state: 'denied' },
      { text: 'Found nothing.' },
    ])
    await codex.turn('[[next]]')
    const told = codex.requests.filter(({ raw }) => raw.includes('Only look.'))
    expect(told.map(({ script }) => (script ? 'main' : 'subagent'))).toEqual(['subagent'])
  })
})

describe('failures on the real CLI', () => {
  test('each is put in plain words, once, and the next turn works', async () => {
    const limit = JSON.stringify({ type: 'usage_limit_reached', plan_type: 'plus', resets_at: 4_102_488_000 })
    const cases = [
      [{ status: 401 }, 'signed-out', /was refused\. Sign in.*“codex login”/],
      [{ status: 429 }, 'rate-limit', /rate limit\. Wait/],
      [{ status: 429, message: limit }, 'rate-limit', /usage limit\. It resets at Jan \w+, 2100 \d+:\d+ [AP]M\. Wait/],
      [{ status: 503, message: '{"code":"server_is_overloaded"}' }, 'overloaded', /overloaded/],
      [{ status: 400, message: 'No such thing' }, 'other', /could not finish.*No such thing/],
    ]
    const scripts = Object.fromEntries(cases.map(([error], index) => [index, [{ error }]]))
    const codex = await startCodex({ ...scripts, next: [DONE] })
    for (const [index, [, kind, words]] of cases.entries()) {
      const { failure } = await codex.turn(`[[${index}]]`)
      expect(failure).toEqual({ kind, message: expect.stringMatching(words) })
      expect(codex.items().filter(({ text }) => text === failure.message)).toMatchObject([{ outcome: 'failed' }])
    }
    expect(await codex.turn('[[next]]')).toEqual(COMPLETED)
  })

  test.each([
    [
      'no account',
      { config: (usual) => `${usual}requires_openai_auth = true\n` },
      'Codex is not signed in. Sign in, then send your message again. “codex login”',
    ],
    ['no key', { env: () => ({ MOCK_API_KEY: '' }) }, 'Codex has no API key. Set MOCK_API_KEY in'],
  ])('with %s, the user is told how to sign in', async (_name, options, words) => {
    const codex = await startCodex({}, options)
    const { failure } = await codex.turn('Hello')
    expect(failure).toEqual({ kind: 'signed-out', message: expect.stringContaining(words) })
    expect(codex.items()).toMatchObject([{ outcome: 'failed', text: failure.message }])
  })
})
