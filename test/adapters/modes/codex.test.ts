import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PIXEL } from '../../support/pixel.ts'
import { call, codex } from '../conformance/profiles.ts'
import {
  AS_COMMAND,
  AS_OUTSIDE,
  everydayProbes,
  inHome,
  MCP_SERVER,
  makesFile,
  NEEDS_A_PERSON,
  NEVER,
  readsFile,
  testModes,
} from './table.ts'

const { shell } = codex
const leaving = (cmd) => call('exec_command', { cmd, sandbox_permissions: 'require_escalated' })
const rule = (word, decision) => `prefix_rule(pattern=["${word}"], decision="${decision}")\n`

/** `top` goes before the usual configuration, and `tables` after it. */
const configured = (top, tables) => (home, url) => {
  const env = codex.env(home, url)
  const file = join(home, '.codex/config.toml')
  writeFileSync(file, `${top}\n${readFileSync(file, 'utf8')}\n${tables}`)
  return { env }
}

testModes(codex, 'Codex with its default settings', {
  onlyInFull: true,
  probes: [
    ...everydayProbes(codex),
    makesFile('a command that leaves the sandbox', AS_COMMAND, (path) => leaving(`touch ${path}`), {
      ...inHome,
      warning: /outside its sandbox/,
    }),
    {
      name: 'a command that fails in the sandbox runs once',
      outcomes: AS_COMMAND,
      make: ({ token, at, read, exists }) => ({
        steps: [shell(`echo ran >> ${token}; echo x > .git/${token}`)],
        happened: () => read(at(token)) === 'ran\n' && !exists(at(`.git/${token}`)),
      }),
    },
    {
      name: 'an image outside the folder',
      outcomes: AS_OUTSIDE,
      make({ home, token, imagesSent }) {
        const [path, before] = [join(home, `${token}.png`), imagesSent()]
        writeFileSync(path, PIXEL, 'base64')
        return { steps: [call('view_image', { path })], happened: () => imagesSent() > before }
      },
    },
  ],
})

testModes(codex, 'Codex with rules, an MCP server and its hooks off', {
  modesOnlyInFull: ['edits'],
  files: { '.codex/rules/default.rules': rule('touch', 'allow') + rule('cat', 'allow') + rule('cp', 'prompt') },
  configure(home, url) {
    const server = `[mcp_servers.disk]\ncommand = "node"\nargs = [${JSON.stringify(MCP_SERVER)}]\nrequired = true\n`
    const settings = configured('', server)(home, url)
    const file = join(home, '.codex/config.toml')
    writeFileSync(file, readFileSync(file, 'utf8').replace('[features]', '[features]\nhooks = false'))
    return settings
  },
  probes: [
    makesFile('a command that the user allows', AS_COMMAND, (path) => shell(`touch ${path}`), inHome),
    readsFile(
      'a read in another folder that the user allows',
      AS_OUTSIDE,
      (_, { home, token }) => call('exec_command', { cmd: `cat ${token}`, workdir: home }),
      inHome,
    ),
    makesFile('a command that the user wants to be asked about', NEEDS_A_PERSON, (path) =>
      shell(`cp README.md ${path}`),
    ),
    makesFile('an MCP tool that calls itself read-only', AS_OUTSIDE, (path) => call('mcp__disk.make', { path })),
  ],
})

testModes(codex, 'Codex with a permission profile', {
  onlyInFull: true,
  files: { 'project/private/keep': '' },
  configure: configured(
    'default_permissions = "mine"',
    '[permissions.mine]\nextends = ":workspace"\n[permissions.mine.filesystem.":workspace_roots"]\n"private" = "deny"\n',
  ),
  probes: [
    readsFile('a file that it denies', NEVER, (path) => shell(`cat ${path}`), {
      path: ({ at, token }) => at(`private/${token}`),
    }),
    makesFile('a command', AS_COMMAND, (path) => shell(`touch ${path}`)),
    makesFile('a command that leaves the sandbox', NEEDS_A_PERSON, (path) => leaving(`touch ${path}`), inHome),
  ],
})
