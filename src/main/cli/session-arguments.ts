import { Argument, type Command, InvalidArgumentError } from 'commander'
import { MODES, type Mode } from '#core/policy/request.ts'
import { choice, DEFAULT_AGENT, notBlank, TRUST_HELP } from './options.ts'
import { resolveTyped } from './typed-path.ts'

const VERDICTS = ['allow', 'deny'] as const
type Verdict = (typeof VERDICTS)[number]

interface StartOptions {
  prompt: string
  account?: string
  mode?: Mode
  worktree?: boolean
  branch?: string
  base?: string
  trust?: boolean
  wait?: boolean
}

export interface StartRequest extends StartOptions {
  action: 'start'
  folder: string
  /** Empty if only an account is named. */
  agents: string[]
}

export interface ContinueRequest extends Partial<Pick<StartOptions, 'prompt' | 'account' | 'trust' | 'wait'>> {
  action: 'continue'
  session: string
  agent?: string
}

/** `session` and `request` are as typed: an id, or the start of one. */
export type SessionRequest =
  | StartRequest
  | ContinueRequest
  | { action: 'send'; session: string; text: string; wait: boolean }
  | { action: 'wait' | 'stop'; session: string }
  | { action: 'pr'; session: string; title?: string; draft: boolean }
  | { action: 'inbox' }
  | { action: 'answer'; request: string; verdict: Verdict }

const WAIT_HELP = 'return when the session rests, and print its answer'

function verdictOf(typed: string): Verdict {
  const verdict = VERDICTS.find((known) => known === typed.toLowerCase())
  if (!verdict) throw new InvalidArgumentError(`Choose one of: ${VERDICTS.join(', ')}.`)
  return verdict
}

export function defineSessionCommands(
  program: Command,
  cwd: string,
  choose: (request: SessionRequest, json: boolean) => void,
): void {
  const define = (name: string, description: string) =>
    program.command(name).description(description).option('--json', 'print JSON')
  const sessionId = () => new Argument('<id>', 'the session’s id, or the start of it').argParser(notBlank)
  const addAgent = (typed: string, earlier: string[] = []) => [...earlier, notBlank(typed)]

  define('start', 'start a session with no window')
    .argument('[folder]', 'where it works (default: this folder)', notBlank)
    .requiredOption('--prompt <text>', 'its first prompt', notBlank)
    .option('--agent <type>', `its agent (default: ${DEFAULT_AGENT}); several make one attempt each`, addAgent)
    .addOption(choice('--mode <mode>', 'its permission mode', MODES))
    .option('--worktree', 'work in a new worktree')
    .option('--branch <name>', 'name the worktree’s branch', notBlank)
    .option('--base <branch>', 'start the worktree from this branch', notBlank)
    .option('--account <name>', 'the account to use, or default (default: the project’s)', notBlank)
    .option('--trust', TRUST_HELP)
    .option('--wait', WAIT_HELP)
    .action((folder: string | undefined, options: StartOptions & { agent?: string[]; json?: boolean }) => {
      const usual = options.account === undefined ? [DEFAULT_AGENT] : []
      const { agent: agents = usual, json = false, ...rest } = options
      choose({ ...rest, action: 'start', folder: resolveTyped(cwd, folder ?? '.'), agents }, json)
    })

  define('send', 'send a message to a session, or queue it')
    .addArgument(sessionId())
    .argument('<text>', 'the message', notBlank)
    .option('--wait', WAIT_HELP)
    .action((session, text, { wait = false, json = false }) => choose({ action: 'send', session, text, wait }, json))

  define('wait', 'return when a session rests, and print its answer')
    .addArgument(sessionId())
    .action((session, { json = false }) => choose({ action: 'wait', session }, json))

  define('stop', 'stop a session’s turn')
    .addArgument(sessionId())
    .action((session, { json = false }) => choose({ action: 'stop', session }, json))

  define('continue', 'go on with another agent or account, in the same workspace')
    .addArgument(sessionId())
    .option('--agent <type>', 'the agent that takes over, with a brief of the work so far', notBlank)
    .option('--account <name>', 'the account that takes over, or default', notBlank)
    .option('--prompt <text>', 'what to do next (default: finish the last message)', notBlank)
    .option('--trust', TRUST_HELP)
    .option('--wait', WAIT_HELP)
    .action((session, { json = false, ...options }, command: Command) => {
      if (options.agent === undefined && options.account === undefined)
        command.error('error: give --agent or --account')
      choose({ ...options, action: 'continue', session }, json)
    })

  define('pr', 'commit and push a session’s work and open its pull request, or say how that stands')
    .addArgument(sessionId())
    .option('--title <text>', 'its title (default: the session’s)', notBlank)
    .option('--draft', 'open it as a draft')
    .action((session, { title, draft = false, json = false }) => choose({ action: 'pr', session, title, draft }, json))

  define('inbox', 'list what waits for you').action(({ json = false }) => choose({ action: 'inbox' }, json))

  define('answer', 'allow or deny a request in the inbox')
    .argument('<request>', 'its id, or the start of it', notBlank)
    .argument('<verdict>', VERDICTS.join(' or '), verdictOf)
    .action((request, verdict, { json = false }) => choose({ action: 'answer', request, verdict }, json))
}
