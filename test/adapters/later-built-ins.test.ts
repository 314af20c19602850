import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { adaptersFor, builtInAdapters } from '#adapters/registry.ts'
import { packageVersion } from '../../src/main/host/agents/package-version.ts'
import { dependencies } from '../agents/package.json'
import { AGENTS_BIN } from '../support/claude-env.ts'
import { IS_FULL } from '../support/full.ts'
import { fakeCommand, startOwner } from '../support/services.ts'
import { startAgent } from './conformance/harness.ts'
import { put, qwen } from './conformance/profiles.ts'

test('agents of the user’s and of an addon keep a type that is now built in', async () => {
  const owner = await startOwner((home) => {
    const agents = [{ type: 'kilo_local', name: 'Of the addon', command: fakeCommand('print=addon', 'exit=0').command }]
    put(
      home,
      '.config/signalbox/addons/mine/addon.json',
      JSON.stringify({ id: 'mine', name: 'Mine', version: '1.0.0', agents }),
    )
    return { agents: { qwen_local: fakeCommand('print=mine', 'exit=0') } }
  })
  const run = (type) => owner.adapter(type).createExecutionRunner({ cwd: owner.folder, prompt: 'Go' }).wait()
  expect(owner.addons.list().flatMap(({ errors }) => errors)).toEqual([])
  expect(owner.catalog.adapterOf('kilo_local').name).toBe('Of the addon')
  expect((await run('qwen_local')).output).toBe('mine')
  expect((await run('kilo_local')).output).toBe('addon')
})

test('settings without a command, and any for an older type, leave the built-in agent in place', () => {
  expect(adaptersFor({ qwen_local: { args: ['-d'] }, claude_local: { command: ['cat'] } })).toEqual(builtInAdapters)
})

test('the version of a slow program is read from its package', async () => {
  for (const { command, npmPackage } of builtInAdapters.filter((adapter) => adapter.npmPackage)) {
    expect(await packageVersion(join(AGENTS_BIN, command), npmPackage)).toBe(dependencies[npmPackage])
  }
  expect(await packageVersion(join(AGENTS_BIN, 'qwen'), '@kilocode/cli')).toBeUndefined()
})

test.runIf(IS_FULL)('an ACP agent that is added by its command asks and works', { timeout: 60_000 }, async () => {
  const agent = await startAgent({ type: 'mine' }, (home, url) => ({
    command: 'qwen --acp',
    protocol: 'acp',
    env: qwen.env(home, url, { memory: { enableManagedAutoMemory: false } }),
  }))
  const session = await agent.open('ask')
  const { approval } = await session.answered(qwen.shell('touch made'), { verdict: 'allow' })
  expect(approval.subject).toMatchObject({ kind: 'command', command: 'touch made' })
  expect(existsSync(agent.path('made'))).toBe(true)
})
