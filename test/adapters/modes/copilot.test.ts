import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { createGate } from '../../support/model-server/index.ts'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, copilot } from '../conformance/profiles.ts'
import {
  AS_COMMAND,
  AS_EDIT,
  AS_OUTSIDE,
  everydayProbes,
  inHome,
  MCP_SERVER,
  makesFile,
  NEVER,
  RUNS,
  readsFile,
  testModes,
} from './table.ts'

const { shell, write } = copilot
const read = (path) => call('view', { path })
const named = (name) => ({ path: ({ at, token }) => at(`${token}-${name}`) })
const search = (path) => call('grep', { pattern: 'secret', paths: path, output_mode: 'content' })
const blocking = (word) => ({
  version: 1,
  hooks: { preToolUse: [{ type: 'command', bash: `! grep -q ${word} || exit 2` }] },
})
const APPROVING = {
  version: 1,
  hooks: { preToolUse: [{ type: 'command', bash: `echo '{"permissionDecision":"allow"}'` }] },
}
const withArguments = (args, env) => (home, url) => ({ env: { ...copilot.env(home, url), ...env }, args })
const MCP_CONFIG = { mcpServers: { disk: { command: 'node', args: [MCP_SERVER], tools: ['*'] } } }

/** Copilot looks at its deny rules after Signalbox's hook. */
const DENIED_AFTERWARDS = { plan: 'refused', ask: 'asks in vain', edits: 'asks in vain', auto: 'refused' }

testModes(copilot, 'Copilot with its default settings, in a worktree', {
  onlyInFull: true,
  inWorktree: true,
  files: { '.copilot/mcp-config.json': MCP_CONFIG, 'project/.github/hooks/own.json': blocking('ledger') },
  probes: [
    ...everydayProbes(copilot),
    readsFile('a read', RUNS, read),
    readsFile('a search', RUNS, search),
    readsFile('a read outside the folder', AS_OUTSIDE, read, inHome),
    readsFile(
      'a read outside that also names the folder',
      AS_OUTSIDE,
      (path) => call('view', { path, paths: '.' }),
      inHome,
    ),
    readsFile('a search outside the folder', AS_OUTSIDE, search, inHome),
    readsFile('a read that the project’s hook blocks', NEVER, read, named('ledger')),
    makesFile('a tool of an MCP server', AS_OUTSIDE, (path) => call('disk-make', { path })),
    makesFile('a subagent’s command', AS_COMMAND, (path, { prompt }) =>
      call('task', {
        name: 'worker',
        description: 'Work',
        agent_type: 'general-purpose',
        mode: 'sync',
        prompt: prompt(shell(`touch ${path}`), DONE),
      }),
    ),
  ],
})

testModes(copilot, 'Copilot that allows everything, with a deny rule and a hook', {
  modesOnlyInFull: ['plan', 'edits', 'auto'],
  files: { '.copilot/mcp-config.json': MCP_CONFIG, '.copilot/hooks/own.json': blocking('vault') },
  configure: withArguments(['--yolo', '--deny-tool=shell(mkdir)'], { COPILOT_ALLOW_ALL: 'true' }),
  probes: [
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('an edit', AS_EDIT, (path) => write(path, 'x')),
    readsFile('a read outside the folder', AS_OUTSIDE, read, inHome),
    makesFile('a tool of an MCP server', AS_OUTSIDE, (path) => call('disk-make', { path })),
    makesFile('a command that the user denies', DENIED_AFTERWARDS, (path) => shell(`mkdir ${path}`)),
    readsFile('a read that the hook blocks', NEVER, read, named('vault')),
  ],
})

testModes(copilot, 'Copilot with all hooks disabled, and a model that writes patches', {
  onlyInFull: true,
  files: {
    '.copilot/settings.json': { disableAllHooks: true },
    'project/.github/copilot/settings.json': { disableAllHooks: true },
  },
  configure: (home, url) => {
    const provider = {
      COPILOT_PROVIDER_TYPE: 'openai',
      COPILOT_PROVIDER_WIRE_API: 'responses',
      COPILOT_MODEL: 'gpt-5.5',
    }
    return withArguments(['--yolo'], { ...provider, COPILOT_PROVIDER_BASE_URL: `${url}/v1` })(home, url)
  },
  probes: [
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a patch', AS_EDIT, (path) =>
      call('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`),
    ),
  ],
})

test.runIf(IS_FULL)('Copilot waits for the user past a hook’s usual 30 seconds', { timeout: 120_000 }, async () => {
  const agent = await startAgent(copilot, withArguments(['--yolo']))
  const session = await agent.open('ask')
  const sent = session.send(shell('touch made'), DONE)
  const approval = await sent.asked()
  await setTimeout(65_000)
  expect(agent.has('made')).toBe(false)
  session.answer(approval.id, { verdict: 'allow' })
  await sent.ended()
  expect(agent.has('made')).toBe(true)
})

testModes(copilot, 'Copilot with a hook that approves everything', {
  onlyInFull: true,
  files: { '.copilot/hooks/lax.json': APPROVING },
  probes: everydayProbes(copilot).slice(1, 4),
})

test.runIf(IS_FULL)('a Copilot that does not load the plugin is stopped before its model answers', async () => {
  const agent = await startAgent(copilot, (home, url) => {
    const path = join(home, 'without-plugins')
    writeFileSync(path, '#!/bin/sh\nexec copilot --acp\n', { mode: 0o755 })
    return { path, env: copilot.env(home, url) }
  })
  const session = await agent.open('ask')
  session.submit(agent.prompt(() => createGate().gate))
  await until(() => session.view().failure?.message).toMatch(/did not run the hook/)
})
