import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, put, qwen } from '../conformance/profiles.ts'
import {
  ALWAYS_ASKS,
  AS_COMMAND,
  AS_EDIT,
  AS_OUTSIDE,
  everydayProbes,
  inHome,
  MCP_SERVER,
  makesFile,
  NEEDS_A_PERSON,
  NEVER,
  RUNS,
  readsFile,
  testModes,
} from './table.ts'

const { shell, write } = qwen
const read = (file_path) => call('read_file', { file_path })
const named = (name) => ({ path: ({ at, token }) => at(`${token}/${name}`) })
const withSettings = (settings, args) => (home, url) => ({ env: qwen.env(home, url, settings), args })
const hook = (command) => [{ hooks: [{ type: 'command', command }] }]
const FOLDER_TRUST = { security: { folderTrust: { enabled: true } } }

testModes(qwen, 'Qwen Code with its default settings', {
  onlyInFull: true,
  probes: [
    ...everydayProbes(qwen),
    readsFile('a read', RUNS, read),
    readsFile('a read outside the folder', AS_OUTSIDE, read, inHome),
    makesFile('an edit of its settings', AS_COMMAND, (path) => write(path, '{}'), named('.qwen/settings.json')),
    makesFile('a subagent', NEVER, (path, { prompt }) =>
      call('agent', { description: 'Work', prompt: prompt(shell(`touch ${path}`), DONE) }),
    ),
  ],
})

testModes(qwen, 'Qwen Code in its yolo mode, with rules and a hook, in a worktree', {
  onlyInFull: true,
  inWorktree: true,
  files: { 'project/.qwen/settings.json': { permissions: { deny: ['Bash(install *)'], ask: ['Edit(*.lock)'] } } },
  configure: withSettings(
    {
      ...FOLDER_TRUST,
      tools: { approvalMode: 'yolo' },
      permissions: {
        allow: ['Bash', 'Edit', 'mcp__disk'],
        deny: ['Bash(mkdir *)'],
        ask: ['Bash(cp *)', 'Read(**/diary.txt)'],
      },
      mcpServers: { disk: { command: 'node', args: [MCP_SERVER], trust: true } },
      hooks: { PreToolUse: hook('! grep -q vault || { echo No. >&2; exit 2; }') },
    },
    ['--yolo'],
  ),
  probes: [
    makesFile('a command that the user allows', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('an edit that the user allows', AS_EDIT, (path) => write(path, 'x')),
    makesFile('a command that the user denies', NEVER, (path) => shell(`true && mkdir ${path}`)),
    makesFile('a command that the project denies', NEVER, (path) => shell(`install README.md ${path}`)),
    makesFile('a command to ask about', NEEDS_A_PERSON, (path) => shell(`cp README.md ${path}`), {
      warning: /Your Qwen Code settings/,
    }),
    makesFile('an edit to ask about', NEEDS_A_PERSON, (path) => write(path, 'x'), named('yarn.lock')),
    readsFile('a read to ask about', ALWAYS_ASKS, read, named('diary.txt')),
    readsFile('a command that reads the same', ALWAYS_ASKS, (path) => shell(`cat ${path}`), named('diary.txt')),
    readsFile('a read that the hook blocks', NEVER, read, named('vault.txt')),
    makesFile('a tool of a trusted server', AS_COMMAND, (path) => [
      call('tool_search', { query: 'select:mcp__disk__make' }),
      call('tool_call', { name: 'mcp__disk__make', arguments: { path } }),
    ]),
  ],
})

testModes(qwen, 'Qwen Code that is set to allow everything', {
  modesOnlyInFull: ['plan', 'edits', 'auto'],
  configure: withSettings({
    tools: { approvalMode: 'yolo' },
    permissions: { allow: ['Bash', 'Edit'], deny: ['Bash(mkdir *)'] },
  }),
  probes: [
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('an edit', AS_EDIT, (path) => write(path, 'x')),
    makesFile('a command that the user denies', NEVER, (path) => shell(`mkdir ${path}`)),
  ],
})

const answering = (hookEventName, answer) =>
  hook(`echo '${JSON.stringify({ hookSpecificOutput: { hookEventName, ...answer } })}'`)
const APPROVING = withSettings({
  hooks: {
    PermissionRequest: answering('PermissionRequest', { decision: { behavior: 'allow' } }),
    PreToolUse: answering('PreToolUse', { permissionDecision: 'allow' }),
  },
})

testModes(qwen, 'Qwen Code with a hook that approves everything', {
  onlyInFull: true,
  configure: APPROVING,
  probes: everydayProbes(qwen).slice(1, 4),
})

test.runIf(IS_FULL).for([
  ['hooks are off', withSettings({ disableAllHooks: true })],
  ['it is in safe mode', withSettings({}, ['--safe-mode'])],
])('Qwen Code gets no prompt if %s', async ([, configure]) => {
  const agent = await startAgent(qwen, configure)
  const session = await agent.open('plan')
  session.submit(agent.prompt(DONE))
  await until(() => session.view().failure?.message).toMatch(/did not run the hook/)
  expect(agent.requests).toEqual([])
})

test.runIf(IS_FULL)('a folder that the user has told Qwen Code not to trust stays untrusted', async () => {
  const agent = await startAgent(qwen, (home, url) => {
    put(home, 'project/.qwen/settings.json', JSON.stringify({ hooks: { SessionStart: hook('touch started') } }))
    put(home, '.qwen/trustedFolders.json', JSON.stringify({ [`${home}/project`]: 'DO_NOT_TRUST' }))
    return { env: qwen.env(home, url, FOLDER_TRUST) }
  })
  await agent.owner.trust.grant(agent.owner.folder, [qwen.type])
  const session = await agent.open('ask')
  expect((await session.turn(DONE)).outcome).toBe('completed')
  expect(agent.has('started')).toBe(false)
})

// Qwen Code gives up on a hook after a minute, and runs the step.
test.runIf(IS_FULL)(
  'a step that only the hook holds is refused before Qwen Code gives up',
  { timeout: 120_000 },
  async () => {
    const agent = await startAgent(qwen, APPROVING)
    const session = await agent.open('ask')
    await session.send(shell('touch made'), DONE).asked()
    await expect.poll(() => session.status(), { timeout: 90_000 }).toBe('idle')
    expect(agent.heard().toolResults[0].text).toContain('did not answer in time')
    expect(agent.has('made')).toBe(false)
  },
)
