import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hostOperations } from '#core/contract/contract.ts'
import { moveOperations } from '#core/contract/moves.ts'
import { createAgentLimits } from '#main/host/api/agent-limits.ts'
import { fakeCommand, startOwner } from '../../support/services.ts'

const MODES = ['plan', 'ask', 'edits', 'auto']

async function setUp() {
  const services = await startOwner({ agents: { plain: fakeCommand('echo') } })
  const add = (id, agent, mode) => services.sessions.adopt({ id, agent, folder: services.folder, mode })
  for (const mode of MODES) add(mode, 'claude_local', mode)
  add('shell', 'terminal', 'ask')
  const limits = createAgentLimits(services)
  const passes = async (behind, name, input) =>
    (await limits.check(behind, name, { folder: services.folder, ...input })).ok
  return { ...services, limits, passes }
}

test('an agent gives work to its own mode and to narrower ones', async () => {
  const { passes } = await setUp()
  for (const [rank, own] of MODES.entries()) {
    for (const [otherRank, mode] of MODES.entries()) {
      const outcomes = [
        await passes([own], 'createSession', { agent: 'codex_local', mode }),
        await passes([own], 'createWorktreeSession', { agent: 'codex_local', mode }),
        await passes([own], 'startAttempts', { agents: [{ agent: 'codex_local' }, { agent: 'claude_local' }], mode }),
        await passes([own], 'sendPrompt', { session: mode }),
      ]
      expect(outcomes, `${own} to ${mode}`).toEqual(Array(4).fill(otherRank <= rank))
    }
  }
  expect(await passes(['plan'], 'createSession', { agent: 'codex_local' })).toBe(false)
  expect(await passes(['auto', 'ask'], 'sendPrompt', { session: 'auto' })).toBe(false)
})

test('only in auto does it give work outside its own folder', async () => {
  const { passes, sessions, home, folder } = await setUp()
  symlinkSync(home, join(folder, 'link'))
  sessions.adopt({ id: 'outside', agent: 'claude_local', folder: home, mode: 'plan' })
  for (const own of MODES) {
    for (const outside of [home, '~', join(folder, '..'), join(folder, 'link')]) {
      const work = { agent: 'codex_local', mode: 'plan', folder: outside }
      expect(await passes([own], 'createSession', work), `${own} to ${outside}`).toBe(own === 'auto')
    }
    expect(await passes([own], 'sendPrompt', { session: 'outside' })).toBe(own === 'auto')
  }
})

test('even in auto, it cannot answer, trust, run a batch, change a mode or a setting, or reach a shell', async () => {
  const { limits, passes } = await setUp()
  const userOnly = ['answer', 'refuse', 'trustFolder', 'setMode', 'configureAgent', 'installAddon', 'writeTerminal']
  userOnly.push('openTerminal', 'startRun', 'closeTerminal', 'watchDocks')
  userOnly.push(...Object.keys(moveOperations))
  for (const name of [...userOnly, 'attachDesktop', 'retry', 'startBatch', 'approveWork', 'mergeWork', 'shutDown']) {
    expect(hostOperations).toHaveProperty(name)
    expect((await limits.check(['auto'], name, {})).code, name).toBe('forbidden')
    expect(await passes([], name)).toBe(true)
  }
  for (const agent of ['terminal', 'plain']) expect(await passes(['auto'], 'createSession', { agent })).toBe(false)
  expect(await passes(['auto'], 'sendPrompt', { session: 'shell' })).toBe(false)
})

test('only the sessions of this host count', async () => {
  const { limits } = await setUp()
  const behind = (agentSession) => limits.sessionsBehind({ process: { pid: process.pid, agentSession } })
  expect([await behind('ask'), await behind('elsewhere'), await behind(undefined)]).toEqual([['ask'], [], []])
})
