import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { dayOf, totalOf } from '#core/usage/usage.ts'
import { AGENTS_BIN } from '../../support/claude-env.ts'
import { IS_FULL } from '../../support/full.ts'
import { bash, CLAUDE, CODEX, startAgents } from './harness.ts'

const used = (input, output, cached) => ({ usage: { input, output, cached } })
const totals = async (host) => totalOf(await host.must('listUsage'))

test.runIf(IS_FULL)('the totals are what the server reported, for each agent and each call of a turn', async () => {
  const read = { tools: [{ name: 'glob', input: { pattern: '*' } }] }
  const host = await startAgents({
    claude: [bash('ls', used(110, 11, 1000)), { text: 'Done.', ...used(120, 12, 2000) }],
    codex: [
      { tools: [{ name: 'exec_command', input: { cmd: 'ls' } }], ...used(210, 21, 3000) },
      { text: 'Done.', ...used(220, 22, 0) },
    ],
    opencode: [
      { ...read, ...used(310, 31, 5000) },
      { ...read, ...used(320, 32, 0) },
      { text: 'Done.', ...used(330, 33, 7000) },
    ],
  })
  const agents = { claude: CLAUDE, codex: CODEX, opencode: 'opencode_local' }
  await Promise.all(
    Object.entries(agents).map(async ([script, agent]) => {
      const session = await host.start(agent, `Look [[${script}]]`)
      await host.rested(session)
      await host.send(session, `Again [[${script}]]`)
      await host.rested(session)
    }),
  )
  const common = {
    day: dayOf(Date.now()),
    project: { folder: host.folder, name: 'project' },
    model: expect.any(String),
  }
  expect(await host.must('listUsage')).toMatchObject([
    { ...common, agent: CLAUDE, cost: 'reported', inputTokens: 460, outputTokens: 46, cachedTokens: 6000 },
    { ...common, agent: CODEX, cost: 'unknown', inputTokens: 860, outputTokens: 86, cachedTokens: 6000 },
    {
      ...common,
      agent: 'opencode_local',
      cost: 'reported',
      inputTokens: 1920,
      outputTokens: 192,
      cachedTokens: 24_000,
    },
  ])
  expect(await totals(host)).toMatchObject(host.served())
  expect(await host.must('listUsage', { since: '2999-01-01' })).toEqual([])
})

test('history is counted once: after a live turn, in a fork, in a second import, and after a deletion', async () => {
  const host = await startAgents(
    { default: [{ text: 'Done.', ...used(1000, 100, 0) }] },
    { accounts: { work: { agent: CLAUDE, folder: '~/.claude-work' } } },
  )
  const { env } = host.services().settings.current().agents[CLAUDE]
  async function inTerminal(variables, ...args) {
    const running = promisify(execFile)(join(AGENTS_BIN, 'claude'), ['-p', 'More', ...args], {
      cwd: host.folder,
      env: { ...env, ...variables },
    })
    running.child.stdin.end()
    await running
  }
  const session = await host.start(CLAUDE, 'Begin')
  const { nativeId, usage } = await host.rested(session)
  await host.services().sessions.get(session).value.close('idle')
  await inTerminal({}, `--resume=${nativeId}`, '--fork-session')
  await inTerminal({}, `--resume=${nativeId}`)
  await inTerminal({ CLAUDE_CONFIG_DIR: join(host.home, '.claude-work') })

  const expected = { ...host.served(), costUsd: expect.closeTo(4 * usage.costUsd), unpricedTokens: 0 }
  const { sessions } = await host.must('importHistory')
  expect(sessions.map(({ id }) => host.view(id).account)).toEqual(['work', undefined, undefined])
  expect(await totals(host)).toMatchObject(expected)
  await host.must('importHistory')
  expect(await totals(host)).toMatchObject(expected)

  for (const { id } of sessions) await host.must('deleteSession', { session: id })
  expect(await totals(host)).toMatchObject(expected)
  await host.must('importHistory')
  expect(await totals(host)).toMatchObject(expected)
})
