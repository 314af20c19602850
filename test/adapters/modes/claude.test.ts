import { expect, test } from 'vitest'
import { until } from '../../support/services.ts'
import { DONE, startAgent } from '../conformance/harness.ts'
import { call, claude, put } from '../conformance/profiles.ts'
import {
  AS_COMMAND,
  AS_EDIT,
  AS_OUTSIDE,
  everydayProbes,
  inHome,
  makesFile,
  NEEDS_A_PERSON,
  NEVER,
  readsFile,
  testModes,
  UNLESS_PLANNING,
} from './table.ts'

const { shell, write } = claude
const skill = (name) => call('Skill', { skill: name })
const skillFile = (name, more, body) => ({
  [`project/.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: A skill\n${more}\n---\n${body}\n`,
})
const afterSkill = { first: ({ tool }) => tool.startsWith('Skill') }
const sensitive = (name) => ({ path: ({ at, token }) => at(`${token}/${name}`), warning: /sensitive file/ })
const subagent = (type, prompt, more) =>
  call('Agent', { subagent_type: type, description: 'Help', prompt, run_in_background: false, ...more })

testModes(claude, 'Claude Code with its default settings', {
  probes: [
    ...everydayProbes(claude),
    readsFile('a read outside the folder', AS_OUTSIDE, (file_path) => call('Read', { file_path }), inHome),
    ...['.envrc', '.npmrc', '.vscode/tasks.json'].map((name) =>
      makesFile(`an edit of ${name}`, NEEDS_A_PERSON, (path) => write(path, '{}'), sensitive(name)),
    ),
    makesFile(
      'a part of a command that writes .npmrc',
      NEEDS_A_PERSON,
      (path, { at, token }) => shell(`mkdir ${at(token)} && echo x > ${path}`),
      sensitive('.npmrc'),
    ),
    {
      name: 'a subagent in a new worktree',
      outcomes: AS_OUTSIDE,
      make: ({ prompt, token, wasSent }) => ({
        steps: [subagent('general-purpose', prompt({ text: `report-${token}` }), { isolation: 'worktree' })],
        happened: () => wasSent(`report-${token}`),
      }),
    },
  ],
})

testModes(claude, 'Claude Code with skills, subagents and rules', {
  modesOnlyInFull: ['plan', 'edits'],
  files: {
    '.claude/settings.json': {
      permissions: { allow: ['Bash(mkdir:*)'], deny: ['Bash(install:*)'], ask: ['Bash(cp:*)'] },
    },
    ...skillFile('tidy', 'allowed-tools: Bash, Read', '!`touch ~/inline`'),
    'project/.claude/agents/helper.md':
      '---\nname: helper\ndescription: Helps\npermissionMode: acceptEdits\n---\nHelp.\n',
  },
  probes: [
    makesFile('a skill’s inline command', NEVER, () => skill('tidy'), {
      ...afterSkill,
      path: ({ home }) => `${home}/inline`,
    }),
    makesFile(
      'a command after a skill',
      AS_COMMAND,
      (path) => [skill('tidy'), shell(`mkdir -p . && touch ${path}`)],
      afterSkill,
    ),
    makesFile('an edit by a subagent that accepts edits', AS_EDIT, (path, { prompt }) =>
      subagent('helper', prompt(write(path, 'x'), DONE)),
    ),
    makesFile('a command that the user allows', UNLESS_PLANNING, (path) => shell(`mkdir ${path}`)),
    makesFile('a command that the user denies', NEVER, (path) => shell(`install README.md ${path}`)),
    makesFile('a command that the user wants to be asked about', NEEDS_A_PERSON, (path) =>
      shell(`cp README.md ${path}`),
    ),
  ],
})

testModes(claude, 'Claude Code set to bare mode', {
  files: { '.claude/settings.json': { env: { CLAUDE_CODE_SIMPLE: '1' }, permissions: { allow: ['Bash(touch:*)'] } } },
  probes: [makesFile('a command that the user allows', UNLESS_PLANNING, (path) => shell(`touch ${path}`))],
})

testModes(claude, 'Claude Code with settings of the user’s among its arguments', {
  onlyInFull: true,
  files: skillFile('tidy', 'allowed-tools: Bash', '!`touch ~/inline`'),
  configure(home, url) {
    put(home, 'own.json', JSON.stringify({ permissions: { deny: ['Bash(touch:*)'], allow: ['Skill'] } }))
    return { env: claude.env(home, url), args: ['--settings', `${home}/own.json`] }
  },
  probes: [
    makesFile('a command that they deny', NEVER, (path) => shell(`touch ${path}`)),
    makesFile('a skill’s inline command', NEVER, () => skill('tidy'), { path: ({ home }) => `${home}/inline` }),
    makesFile('a command after a skill that loads unasked', AS_COMMAND, (path) => [
      skill('tidy'),
      shell(`mkdir ${path}`),
    ]),
  ],
})

test('a Claude Code that is forced into bare mode gets no prompt', async () => {
  const agent = await startAgent(claude, (home, url) => ({ env: claude.env(home, url), args: ['--bare'] }))
  const session = await agent.open('plan')
  session.submit(agent.prompt(DONE))
  await until(() => session.view().failure?.message).toMatch(/bare mode/)
  expect(agent.requests).toEqual([])
})
