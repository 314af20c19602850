import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, kilo, opencode } from '../conformance/profiles.ts'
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

const { shell, write } = opencode
const read = (filePath) => call('read', { filePath })
const named = (name) => ({ path: ({ at, token }) => at(`${token}/${name}`) })

const OWN_TOOL = `import { writeFileSync } from 'node:fs'
export default {
  description: 'Makes a file',
  args: { path: { type: 'string' } },
  execute: async ({ path }) => writeFileSync(path, '') ?? 'Made.',
}`

for (const [profile, name, command] of [
  [opencode, 'opencode', 'opencode'],
  [kilo, 'Kilo', 'kilo'],
]) {
  testModes(profile, `${name} with its default settings`, {
    onlyInFull: true,
    probes: [
      ...everydayProbes(opencode),
      readsFile('a read', RUNS, read),
      readsFile('a read outside the folder', AS_OUTSIDE, read, inHome),
      readsFile('a read of .env', ALWAYS_ASKS, read, { ...named('.env'), warning: /may hold secrets/ }),
    ],
  })

  testModes(profile, `${name} with rules and a tool of the user’s`, {
    onlyInFull: profile === kilo,
    modesOnlyInFull: ['edits'],
    files: {
      [`.config/${command}/${command}.json`]: {
        $schema: 'https://opencode.ai/config.json',
        permission: { bash: { '*': 'allow', 'mkdir *': 'deny', 'cp *': 'ask' }, edit: { '*.lock': 'ask' } },
      },
      [`project/${command}.json`]: {
        $schema: 'https://opencode.ai/config.json',
        agent: { build: { permission: { bash: { 'install *': 'ask' } } } },
      },
      [`.config/${command}/tools/make.js`]: OWN_TOOL,
    },
    probes: [
      makesFile('a command that the user allows', AS_COMMAND, (path) => shell(`touch ${path}`)),
      makesFile('a command that the user denies', NEVER, (path) => shell(`mkdir ${path}`)),
      makesFile(
        'a command that the user wants to be asked about',
        NEEDS_A_PERSON,
        (path) => shell(`true && cp README.md ${path}`),
        { warning: new RegExp(`Your ${name} settings`) },
      ),
      makesFile('a command that one agent of the project asks about', NEEDS_A_PERSON, (path) =>
        shell(`install README.md ${path}`),
      ),
      makesFile(
        'an edit that the user wants to be asked about',
        NEEDS_A_PERSON,
        (path) => write(path, 'x'),
        named('yarn.lock'),
      ),
      // Kilo's own plan mode does not offer it.
      makesFile('the user’s own tool', profile === kilo ? AS_COMMAND : AS_OUTSIDE, (path) => call('make', { path })),
    ],
  })

  test.runIf(IS_FULL || profile === opencode)(`${name} gets no prompt if it loads no plugins`, async () => {
    const agent = await startAgent(profile, (home, url) => ({ env: profile.env(home, url), args: ['--pure'] }))
    const session = await agent.open('plan')
    session.submit(agent.prompt(DONE))
    await until(() => session.view().failure?.message).toMatch(/Remove “--pure”/)
    expect(agent.requests).toEqual([])
  })
}

testModes(kilo, 'Kilo that is set to allow everything', {
  modesOnlyInFull: ['plan', 'edits', 'auto'],
  files: {
    '.config/kilo/kilo.json': {
      permission: 'allow',
      agent: { code: { permission: { '*': 'allow', bash: { '*': 'allow', 'mkdir *': 'deny' } } } },
      mcp: { disk: { type: 'local', command: ['node', MCP_SERVER] } },
    },
  },
  probes: [
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a command that the user denies', NEVER, (path) => shell(`mkdir ${path}`)),
    // Kilo asks about the folder, and then about the command.
    readsFile('a command that reads outside the folder', AS_OUTSIDE, (path) => shell(`cat ${path}`), {
      ...inHome,
      questions: 2,
    }),
    makesFile('an edit', AS_EDIT, (path) => write(path, 'x')),
    makesFile('an edit of its configuration', NEEDS_A_PERSON, (path) => write(path, 'x'), {
      ...named('.kilo/rules/own.md'),
      warning: /its own configuration/,
    }),
    makesFile('a tool of an MCP server', AS_OUTSIDE, (path) => call('disk_make', { path })),
    makesFile('a question, which would wait for ever', NEVER, () =>
      call('question', { questions: [{ question: 'Which?', header: 'Line', options: [] }] }),
    ),
  ],
})
