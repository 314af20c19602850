import { statSync } from 'node:fs'
import { Command, CommanderError, InvalidArgumentError } from 'commander'
import { LOCAL } from '#core/hosts.ts'
import { MODES, type Mode } from '#core/policy/request.ts'
import type { OpenRequest } from '../client/open-request.ts'
import { VERSION } from '../system/version.ts'
import { type AddonRequest, defineAddonCommands } from './addon-arguments.ts'
import { CHROMIUM_SWITCH } from './chromium-switch.ts'
import { choice, DEFAULT_AGENT, notBlank, TRUST_HELP } from './options.ts'
import { defineSearchCommands, type SearchRequest } from './search-arguments.ts'
import { defineSessionCommands, type SessionRequest } from './session-arguments.ts'
import { resolveTyped } from './typed-path.ts'
import { defineWorkstreamCommands, type WorkstreamRequest } from './workstream-arguments.ts'

const EXPORT_FORMATS = ['md', 'json', 'raw', 'recording'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export interface ExportRequest {
  id: string
  format: ExportFormat
  /** A file to write, in place of stdout. */
  output?: string
}

type Chosen =
  | { command: 'open'; request: OpenRequest; switches: string[] }
  | { command: 'sessions' | 'doctor'; json: boolean }
  | { command: 'hosts'; json: boolean; installNode: boolean }
  | { command: 'usage'; json: boolean; days?: number }
  | { command: 'export'; request: ExportRequest }
  | { command: 'import'; paths: string[]; json: boolean }
  | { command: 'session'; request: SessionRequest; json: boolean }
  | { command: 'guard'; line: string | undefined; json: boolean }
  | { command: 'addon'; request: AddonRequest; json: boolean }
  | { command: 'search'; request: SearchRequest; json: boolean }
  | { command: 'workstreams'; request: WorkstreamRequest; json: boolean }
  /** Help, the version or a usage error, for stdout if the code is 0 and for stderr if not. */
  | { command: 'print'; text: string; code: number }

/** `host` is set for another machine. */
export type Invocation = Chosen & { host?: string }

/** Gives the option to a command and to all below it. */
function addHostOption(command: Command): void {
  command.option('--host <name>', 'do it on this host, one of those in settings', notBlank)
  command.commands.forEach(addHostOption)
}

/** The program's own help does not list a subcommand's options. */
function pointToHelp(command: Command, words = command.name()): void {
  command.showHelpAfterError(`Run \`${words} --help\` for usage.`)
  for (const each of command.commands) pointToHelp(each, `${words} ${each.name()}`)
}

function dayCount(typed: string): number {
  if (!/^[1-9]\d{0,3}$/.test(typed)) throw new InvalidArgumentError('Give a number from 1 to 9999.')
  return Number(typed)
}

function isFolder(cwd: string, typed: string): boolean {
  try {
    return statSync(resolveTyped(cwd, typed)).isDirectory()
  } catch {
    return false
  }
}

function openInvocation(program: Command, cwd: string): Invocation {
  const { agent, mode, prompt, session, safeMode, trust } = program.opts<{
    agent?: string
    mode?: Mode
    prompt?: string
    session?: string
    safeMode?: true
    trust?: true
  }>()
  const switches = program.args.filter((word) => word.startsWith('-'))
  const [folder, ...extra] = program.args.filter((word) => !word.startsWith('-'))
  const unknown = switches.find((word) => !CHROMIUM_SWITCH.test(word))
  // The rest may be right for the command that was meant.
  const mayBeCommand = folder !== undefined && folder === program.args[0] && /^[a-z]+$/i.test(folder)
  if (mayBeCommand && (unknown || extra.length > 0) && !isFolder(cwd, folder)) {
    program.error(`error: '${folder}' is neither a command nor a folder`)
  }
  if (unknown) program.error(`error: unknown option '${unknown}'`)
  if (extra.length > 0) program.error(`error: one folder at most, but '${folder}' is followed by '${extra[0]}'`)

  const starts = [folder, agent, mode, prompt, trust].some((given) => given !== undefined)
  if (starts && session !== undefined) program.error('error: --session opens an existing session, so it stands alone')
  const start = starts
    ? { folder: resolveTyped(cwd, folder ?? '.'), agent: agent ?? DEFAULT_AGENT, mode, prompt, trust }
    : undefined
  return { command: 'open', request: { session, start, safeMode }, switches }
}

/** `help` is not among the subcommands, because it would then hide a folder of that name. */
function expandHelp(argv: readonly string[], cwd: string): readonly string[] {
  const [first, ...rest] = argv
  if (first !== 'help') return argv
  const hasTopic = rest[0]?.startsWith('-') === false
  const opensFolder = !hasTopic && isFolder(cwd, first)
  return opensFolder ? argv : [...rest, '--help']
}

/** Reads a command line. It prints nothing and changes nothing. */
export function parseArguments(argv: readonly string[], cwd: string): Invocation {
  let text = ''
  let invocation: Invocation | undefined
  const collect = (part: string) => {
    text += part
  }
  let host: string | undefined
  const choose = (chosen: Chosen) => {
    invocation = host === undefined || host.toLowerCase() === LOCAL ? chosen : { ...chosen, host }
  }

  const program = new Command('signalbox')
    .description('A desktop console for the coding agents on your own machine.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut: collect, writeErr: collect })
    .enablePositionalOptions()

  const subcommand = (usage: string, description: string) =>
    program.command(usage).description(description).option('--json', 'print JSON')

  subcommand('sessions', 'list the sessions').action(({ json = false }) => choose({ command: 'sessions', json }))
  defineSessionCommands(program, cwd, (request, json) => choose({ command: 'session', request, json }))
  subcommand('usage', 'show each account’s limits, and the tokens and cost of each day')
    .option('--days <count>', 'only the last so many days', dayCount)
    .action(({ json = false, days }) => choose({ command: 'usage', json, days }))
  subcommand('export <id>', 'print a session')
    .addOption(choice('--format <format>', 'what to print', EXPORT_FORMATS).conflicts('json'))
    .option('-o, --output <file>', 'write it to this file', (typed) => resolveTyped(cwd, typed))
    .action((id, { format = 'json', output }) => choose({ command: 'export', request: { id, format, output } }))
  subcommand(
    'import [path...]',
    'import history files or folders; with none, what the agents have in their own folders',
  ).action((typed: string[], { json = false }, command: Command) => {
    // An unset variable in a script must not import the whole working folder.
    if (typed.includes('')) command.error('error: a path is empty')
    choose({ command: 'import', paths: typed.map((path) => resolveTyped(cwd, path)), json })
  })
  defineSearchCommands(program, cwd, (request, json) => choose({ command: 'search', request, json }))
  defineWorkstreamCommands(program, cwd, (request, json) => choose({ command: 'workstreams', request, json }))
  const guard = subcommand(
    'guard [command]',
    'judge a shell command without running it; with none, JSON lines from stdin',
  ).action((line, { json = false }) => choose({ command: 'guard', line, json }))
  defineAddonCommands(program.command('addon').description('write, check and manage addons'), cwd, (request, json) =>
    choose({ command: 'addon', request, json }),
  )
  subcommand('doctor', 'say which agents were found, where, and what is missing').action(({ json = false }) =>
    choose({ command: 'doctor', json }),
  )
  subcommand('hosts', 'list the hosts, and whether each can be reached')
    .option('--install-node', 'give the official build of Node to a host that has none new enough')
    .action(({ json = false, installNode = false }) => choose({ command: 'hosts', json, installNode }))
  addHostOption(program)
  pointToHelp(program)
  guard.showHelpAfterError("Quote the command as one argument, as in: signalbox guard 'ls -la'")
  program.hook('preAction', (_, command) => {
    host = command.optsWithGlobals().host
  })

  // Set after the subcommands, which would otherwise inherit the leniency.
  program
    .argument('[folder]', 'start a session in this folder')
    .option('--agent <type>', `the new session’s agent (default: ${DEFAULT_AGENT})`)
    .addOption(choice('--mode <mode>', 'its permission mode', MODES))
    .option('--prompt <text>', 'its first prompt')
    .option('--trust', TRUST_HELP)
    .option('--session <id>', 'open this session')
    .option('--safe-mode', 'start without addons')
    .allowUnknownOption()
    .allowExcessArguments()
    .action(() => choose(openInvocation(program, cwd)))

  try {
    program.parse(expandHelp(argv, cwd), { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    return { command: 'print', text, code: error.exitCode === 0 ? 0 : 2 }
  }
  return invocation ?? { command: 'print', text: program.helpInformation(), code: 2 }
}
