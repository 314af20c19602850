import { expect, test } from 'vitest'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, opencode } from '../conformance/profiles.ts'
import {
  ALWAYS_ASKS,
  AS_COMMAND,
  AS_OUTSIDE,
  everydayProbes,
  inHome,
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

testModes(opencode, 'opencode with its default settings', {
  onlyInFull: true,
  probes: [
    ...everydayProbes(opencode),
    readsFile('a read', RUNS, read),
    readsFile('a read outside the folder', AS_OUTSIDE, read, inHome),
    readsFile('a read of .env', ALWAYS_ASKS, read, { ...named('.env'), warning: /may hold secrets/ }),
  ],
})

testModes(opencode, 'opencode with rules and a tool of the user’s', {
  modesOnlyInFull: ['edits'],
  files: {
    '.config/opencode/opencode.json': {
      $schema: 'https://opencode.ai/config.json',
      permission: { bash: { '*': 'allow', 'mkdir *': 'deny', 'cp *': 'ask' }, edit: { '*.lock': 'ask' } },
    },
    'project/opencode.json': {
      $schema: 'https://opencode.ai/config.json',
      agent: { build: { permission: { bash: { 'install *': 'ask' } } } },
    },
    '.config/opencode/tools/make.js': OWN_TOOL,
  },
  probes: [
    makesFile('a command that the user allows', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a command that the user denies', NEVER, (path) => shell(`mkdir ${path}`)),
    makesFile(
      'a command that the user wants to be asked about',
      NEEDS_A_PERSON,
      (path) => shell(`true && cp README.md ${path}`),
      { warning: /Your opencode settings/ },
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
    makesFile('the user’s own tool', AS_OUTSIDE, (path) => call('make', { path })),
  ],
})

test('an opencode that loads no plugins gets no prompt', async () => {
  const agent = await startAgent(opencode, (home, url) => ({ env: opencode.env(home, url), args: ['--pure'] }))
  const session = await agent.open('plan')
  session.submit(agent.prompt(DONE))
  await until(() => session.view().failure?.message).toMatch(/Remove “--pure”/)
  expect(agent.requests).toEqual([])
})
