import { expect, test } from 'vitest'
import { hostOperations } from '#core/contract/contract.ts'
import { createAgentLimits } from '#main/host/api/agent-limits.ts'
import { fakeCommand, startOwner } from '../../support/services.ts'

const MODES = ['plan', 'ask', 'edits', 'auto']

async function setUp() {
  const services = await startOwner({ agents: { plain: fakeCommand('echo') } })
  const add = (id, agent, mode) => services.sessions.adopt({ id, agent, folder: services.folder, mode })
  for (const mode of MODES) add(mode, 'claude_local', mode)
  add('shell', 'terminal', 'ask')
  const limits = createAgentLimits(services)
  return { limits, passes: (behind, name, input = {}) => limits.check(behind, name, input).ok }
}

test('an agent gives work to its own mode and to narrower ones', async () => {
  const { passes } = await setUp()
  for (const [rank, own] of MODES.entries()) {
    const expected = MODES.slice(0, rank + 1)
    for (const name of ['createSession', 'createWorktreeSession', 'startBatch']) {
      expect(MODES.filter((mode) => passes([own], name, { agent: 'codex_local', mode }))).toEqual(expected)
    }
    expect(MODES.filter((session) => passes([own], 'sendPrompt', { session }))).toEqual(expected)
  }
  expect(passes(['plan'], 'createSession', { agent: 'codex_local' })).toBe(false)
  expect(passes(['auto', 'ask'], 'sendPrompt', { session: 'auto' })).toBe(false)
})

test('even in auto, it cannot answer, trust, change a mode or a setting, or reach a shell', async () => {
  const { limits, passes } = await setUp()
  const userOnly = ['answer', 'refuse', 'trustFolder', 'setMode', 'configureAgent', 'installAddon', 'writeTerminal']
  for (const name of [...userOnly, 'attachDesktop', 'retry', 'approveWork', 'mergeWork', 'shutDown']) {
    expect(hostOperations).toHaveProperty(name)
    expect(limits.check(['auto'], name, {}).code, name).toBe('forbidden')
    expect(passes([], name)).toBe(true)
  }
  for (const agent of ['terminal', 'plain']) expect(passes(['auto'], 'createSession', { agent })).toBe(false)
  expect(passes(['auto'], 'sendPrompt', { session: 'shell' })).toBe(false)
})

test('only the sessions of this host count', async () => {
  const { limits } = await setUp()
  const behind = (agentSession) => limits.sessionsBehind({ process: { pid: process.pid, agentSession } })
  expect([await behind('ask'), await behind('elsewhere'), await behind(undefined)]).toEqual([['ask'], [], []])
})
