import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { claudeAtLimit, claudeLimits, codexAtLimit, codexLimits, inSeconds } from '../../support/plan-limits.ts'
import { until } from '../../support/services.ts'
import { bash, CLAUDE, CODEX, startAgents } from './harness.ts'

const AGENTS = {
  [CLAUDE]: { atLimit: claudeAtLimit, limits: claudeLimits, weekly: 7 },
  [CODEX]: { atLimit: codexAtLimit, limits: codexLimits, weekly: 9 },
}

/** A plan that is used up for the next hour. */
function limitFor(agent, reply) {
  const plan = {
    reset: inSeconds(3600),
    answeredAt: [],
    step() {
      if (Date.now() < plan.reset * 1000) return AGENTS[agent].atLimit(plan.reset)
      plan.answeredAt.push(Date.now())
      return { ...reply, headers: AGENTS[agent].limits(0.42, plan.reset + 3600) }
    },
    /** Sets the clock of the host and the server to just before the reset. It runs on from there. */
    skipTheHour() {
      const now = Date.now.bind(Date)
      const ahead = plan.reset * 1000 - now() - 200
      const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + ahead)
      onTestFinished(() => clock.mockRestore())
    },
  }
  return plan
}

test.each([CLAUDE, CODEX])(
  '%s waits for its limit across a restart, and goes on once, with its queue',
  async (agent) => {
    const plan = limitFor(agent, { text: 'Done.' })
    const host = await startAgents({ default: [plan.step], next: [{ text: 'Next.' }] })
    const session = await host.start(agent, 'Mend the cart')
    await host.send(session, 'Then the tax [[next]]')

    const { failure } = await host.rested(session, 'failed')
    expect(failure).toMatchObject({ kind: 'rate-limit', resetsAt: plan.reset * 1000 })
    const meters = async () => (await host.must('appState')).meters.toSorted((a, b) => a.resetsAt - b.resetsAt)
    expect(await meters()).toMatchObject([
      { agent, window: 'five_hour', usedPercent: 100, resetsAt: plan.reset * 1000 },
      { agent, window: 'seven_day', usedPercent: AGENTS[agent].weekly },
    ])

    await host.must('waitForReset', { session })
    await host.send(session, 'And the docs [[next]]')
    await host.restart(plan.skipTheHour)
    expect(await meters()).toHaveLength(2)
    expect(await host.must('waitForRest', { session })).toMatchObject({ outcome: 'completed', answer: 'Next.' })

    expect(plan.answeredAt).toHaveLength(1)
    const prompts = host.items(session).flatMap(({ kind, text }) => (kind === 'user' ? text : []))
    expect(prompts).toEqual([
      'Mend the cart',
      expect.stringMatching(/interrupted.*\n\nMend the cart$/),
      'Then the tax [[next]]',
      'And the docs [[next]]',
    ])
    expect((await meters())[0]).toMatchObject({ window: 'five_hour', usedPercent: 42 })
  },
)

test('a stop calls a wait off, and a limit with no known end offers none', async () => {
  const host = await startAgents({ default: [claudeAtLimit(inSeconds(3600))], plain: [{ error: { status: 429 } }] })
  const session = await host.start(CLAUDE, 'Mend the cart')
  const other = await host.start(CODEX, 'Mend the tax [[plain]]')
  await host.rested(session, 'failed')
  await host.must('waitForReset', { session })
  expect(host.view(session).status).toBe('paused')
  expect((await host.must('activity')).sessions).toBeGreaterThan(0)
  const rest = host.must('waitForRest', { session })
  await host.must('stop', { session })
  expect((await rest).outcome).toBe('failed')

  expect((await host.rested(other, 'failed')).failure).toMatchObject({ kind: 'rate-limit' })
  expect((await host.call('waitForReset', { session: other })).error).toMatch(/no limit whose end is known/)
  expect((await host.must('appState')).meters.map(({ agent }) => agent)).toEqual([CLAUDE, CLAUDE])
})

async function startBatch(scripts, settings, atOnce = 1) {
  const host = await startAgents(scripts, { sandbox: 'never', ...settings })
  const repository = initRepository(host.folder, host.home)
  repository.commit({ '.gitignore': 'specs\n' })
  repository.identify()
  repository.write({ 'specs/one.md': 'First [[one]]', 'specs/two.md': 'Second [[two]]' })
  await host.must('startBatch', { folder: host.folder, agent: CLAUDE, mode: 'auto', atOnce, review: false })
  const batch = () => host.services().workstreams.list()[0]
  await until(() => batch().workstreams[0].step).toBe('Waits for a limit to reset')
  return { ...host, batch, repository }
}

test.runIf(IS_FULL)('a batch waits at a limit by itself, also across a restart, and then merges all', async () => {
  const plan = limitFor(CLAUDE, bash('echo one > one.txt'))
  const done = { text: 'Done.' }
  const host = await startBatch({ one: [plan.step, done], two: [bash('echo two > two.txt'), done] })
  await host.restart(plan.skipTheHour)
  await until(() => host.batch().state).not.toBe('running')
  expect(host.batch().workstreams.map(({ state }) => state)).toEqual(['merged', 'merged'])
  expect(readFileSync(join(host.folder, 'one.txt'), 'utf8')).toBe('one\n')
  expect(plan.answeredAt).toHaveLength(1)
})

test.runIf(IS_FULL)('another agent can finish a workstream that waits, and the batch goes on', async () => {
  const shell = { tools: [{ name: 'exec_command', input: { cmd: 'echo one > one.txt' } }] }
  const done = { text: 'Done.' }
  const scripts = {
    one: [claudeAtLimit(inSeconds(3600))],
    codex: [shell, done],
    two: [bash('echo two > two.txt'), done],
  }
  const host = await startBatch(scripts)
  await host.must('continueWith', { session: host.batch().workstreams[0].session, agent: CODEX, prompt: '[[codex]]' })
  await until(() => host.batch().state).not.toBe('running')
  expect(host.batch().workstreams).toMatchObject([
    { state: 'merged', agent: CODEX },
    { state: 'merged', agent: CLAUDE },
  ])
})

test.runIf(IS_FULL)(
  'a conflict goes to whoever has the workstream now, and its wait for a limit holds up no merge',
  async () => {
    const shell = (cmd) => ({ tools: [{ name: 'exec_command', input: { cmd } }] })
    const plan = limitFor(CODEX, shell('echo both > one.txt'))
    const done = { text: 'Done.' }
    const scripts = {
      one: [(request) => (request.headers['anthropic-version'] ? claudeAtLimit(inSeconds(3600)) : plan.step()), done],
      codex: [shell('echo one > one.txt'), done],
      two: [bash('until [ -e ~/go ]; do sleep 0.05; done; echo two > two.txt'), done],
    }
    const accounts = { second: { agent: CODEX, folder: '~/.codex-second', share: true } }
    const host = await startBatch(scripts, { accounts }, 2)
    const standing = () => host.batch().workstreams.map(({ state, step }) => `${state}: ${step}`)
    host.repository.commit({ 'one.txt': 'rival\n' })
    const { session } = host.batch().workstreams[0]
    await host.must('continueWith', { session, account: 'second', prompt: '[[codex]]' })
    await until(() => standing()[0]).toBe('merging: Waits for a limit to reset')
    const settler = host.view(host.batch().workstreams[0].sideSession)
    expect(settler).toMatchObject({
      agent: CODEX,
      account: 'second',
      status: 'failed',
      failure: { kind: 'rate-limit' },
    })

    host.write('go', '')
    await until(standing).toEqual(['merging: Waits for a limit to reset', 'merged: Merged'])
    await host.restart(() => {})
    await until(() => host.batch().workstreams[0].sideSession).not.toBe(settler.id)
    await until(() => standing()[0]).toBe('merging: Waits for a limit to reset')
    plan.skipTheHour()
    await expect.poll(standing, { timeout: 60_000 }).toEqual(['merged: Merged', 'merged: Merged'])
    expect([host.repository.read('one.txt'), plan.answeredAt.length]).toEqual(['both\n', 1])
  },
)
