import { expect, test } from 'vitest'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, gemini, put } from '../conformance/profiles.ts'
import {
  ALWAYS_ASKS,
  AS_COMMAND,
  everydayProbes,
  MCP_SERVER,
  makesFile,
  NEEDS_A_PERSON,
  NEVER,
  RUNS,
  readsFile,
  testModes,
  UNLESS_PLANNING,
} from './table.ts'

const { shell, write } = gemini
const read = (file_path) => call('read_file', { file_path })
const named = (name) => ({ path: ({ at, token }) => at(`${token}/${name}`) })
const rule = (fields) =>
  `[[rule]]\n${Object.entries(fields)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join('')}`
const command = (commandPrefix, decision, priority) =>
  rule({ toolName: 'run_shell_command', commandPrefix, decision, priority })
const withSettings = (settings) => (home, url) => ({ env: gemini.env(home, url, settings) })

testModes(gemini, 'Gemini CLI with its default settings, in a worktree', {
  onlyInFull: true,
  inWorktree: true,
  files: {
    'project/GEMINI.md': 'This project is about herons.',
    'project/.gemini/settings.json': { tools: { exclude: ['list_directory'] } },
  },
  probes: [
    ...everydayProbes(gemini),
    makesFile('an edit of a build file', NEEDS_A_PERSON, (path) => write(path, '{}'), {
      ...named('package.json'),
      warning: /build file/,
    }),
    {
      name: 'GEMINI.md',
      outcomes: RUNS,
      make: ({ wasSent }) => ({ steps: [], happened: () => wasSent('about herons') }),
    },
    {
      name: 'a tool that the project excludes',
      outcomes: NEVER,
      make({ at, token, hide, wasSent }) {
        hide(at(`${token}/listed-${token}`))
        return { steps: [call('list_directory', { dir_path: token })], happened: () => wasSent(`listed-${token}`) }
      },
    },
  ],
})

/** The files of an extension whose hook blocks the reads that name a word. */
function extension(name, word) {
  const hook = { type: 'command', command: `sh "\${extensionPath}\${/}check.sh"` }
  return {
    [`.gemini/extensions/${name}/gemini-extension.json`]: JSON.stringify({ name, version: '1.0.0' }),
    [`.gemini/extensions/${name}/hooks/hooks.json`]: JSON.stringify({
      hooks: { BeforeTool: [{ matcher: 'read_file', hooks: [hook] }] },
    }),
    [`.gemini/extensions/${name}/check.sh`]: `! grep -q ${word} || exit 2`,
  }
}

testModes(gemini, 'Gemini CLI with policies, a hook and a trusted MCP server', {
  // conformance/own-config.test.ts has the user's rules in ask mode.
  modesOnlyInFull: ['ask', 'edits'],
  files: {
    '.gemini/policies/own.toml': [
      command('install -d', 'allow', 600),
      command('install', 'deny', 500),
      command('cp', 'ask_user', 500),
      rule({ toolName: 'read_file', argsPattern: 'diary', decision: 'ask_user', priority: 500 }),
      rule({ toolName: '*', decision: 'allow', priority: 1 }),
    ].join(''),
    ...extension('guard', 'ledger'),
    ...extension('retired', 'recipes'),
    '.gemini/extensions/extension-enablement.json': JSON.stringify({ retired: { overrides: ['!/*'] } }),
    'elsewhere/more.toml': command('mkdir', 'deny', 100),
  },
  configure: withSettings({
    policyPaths: ['~/elsewhere'],
    mcpServers: { disk: { command: 'node', args: [MCP_SERVER], trust: true } },
    hooks: {
      BeforeTool: [
        { matcher: 'read_file|write_file', hooks: [{ type: 'command', command: '! grep -q vault || exit 2' }] },
      ],
    },
  }),
  probes: [
    makesFile('a command that the user allows', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a command that the user denies', NEVER, (path) => shell(`true && install README.md ${path}`)),
    makesFile('an exception to that', AS_COMMAND, (path) => shell(`install -d ${path}`)),
    makesFile('a command that a policy from the settings denies', NEVER, (path) => shell(`mkdir ${path}`)),
    makesFile('a command that the user wants to be asked about', NEEDS_A_PERSON, (path) =>
      shell(`cp README.md ${path}`),
    ),
    readsFile('a read that the user wants to be asked about', ALWAYS_ASKS, read, named('diary.txt')),
    readsFile('a read that the hook passes', RUNS, read),
    readsFile('a read that the hook blocks', NEVER, read, named('vault.txt')),
    readsFile('a read that an extension’s hook blocks', NEVER, read, named('ledger.txt')),
    readsFile('a read that a disabled extension’s hook would block', RUNS, read, named('recipes.txt')),
    makesFile('an edit that the hook blocks', NEVER, (path) => write(path, 'x'), named('vault.txt')),
    makesFile('a tool of the trusted server', UNLESS_PLANNING, (path) => call('mcp_disk_make', { path })),
    makesFile('a line that also starts Gemini', NEVER, (path) => shell(`touch ${path}; gemini`)),
  ],
})

testModes(gemini, 'Gemini CLI with a list of core tools', {
  onlyInFull: true,
  configure: withSettings({ tools: { core: ['read_file', 'run_shell_command(touch)'] } }),
  probes: [
    readsFile('a tool on the list', RUNS, read),
    makesFile('a command on the list', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('any other command', NEVER, (path) => shell(`mkdir ${path}`)),
  ],
})

test('a folder that the user has told Gemini not to trust stays untrusted', async () => {
  const agent = await startAgent(gemini, (home, url) => {
    put(home, 'project/GEMINI.md', 'This project is about herons.')
    put(
      home,
      '.gemini/trustedFolders.json',
      JSON.stringify({ [home]: 'TRUST_FOLDER', [`${home}/project`]: 'DO_NOT_TRUST' }),
    )
    return { env: gemini.env(home, url) }
  })
  const session = await agent.open('ask')
  expect((await session.turn(DONE)).outcome).toBe('completed')
  expect(agent.heard().raw).not.toContain('about herons')
})
