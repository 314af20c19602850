import { type Command, InvalidArgumentError, Option } from 'commander'
import { MODES, type Mode } from '#core/policy/request.ts'
import { DEFAULT_AT_ONCE, MAX_AT_ONCE } from '#core/workstreams/view.ts'
import type { SpecsLocation } from '../host/workstreams/service.ts'
import { choice, DEFAULT_AGENT, TRUST_HELP } from './options.ts'

interface Options {
  agent?: string
  mode?: Mode
  atOnce: number
  propose: boolean
  review: boolean
  accept?: true
  pr?: true
  trust?: true
}

export interface WorkstreamRequest extends Options {
  action: 'plan' | 'run' | 'status' | 'cleanup'
  place: SpecsLocation
}

const AGENT_HELP: Partial<Record<WorkstreamRequest['action'], string>> = {
  plan: `the agent to ask (default: ${DEFAULT_AGENT})`,
  run: `for the specs that name none (default: that of an unfinished run, or ${DEFAULT_AGENT})`,
}

const PREPARATION = `
To prepare each worktree of this repository:
  git config signalbox.setup "npm ci"     a command to run in it
  git config --add signalbox.copy .env    an ignored file, folder or glob to copy into it`

function atOnce(typed: string): number {
  const count = /^\d+$/.test(typed) ? Number(typed) : 0
  if (count < 1 || count > MAX_AT_ONCE) throw new InvalidArgumentError(`Give a number from 1 to ${MAX_AT_ONCE}.`)
  return count
}

export function defineWorkstreamCommands(
  program: Command,
  cwd: string,
  choose: (request: WorkstreamRequest, json: boolean) => void,
): void {
  /** All four take --agent, --mode and --trust, so that a script can give each the same arguments. */
  function define(action: WorkstreamRequest['action'], description: string): Command {
    const agent = new Option('--agent <type>', AGENT_HELP[action] ?? '')
    return program
      .command(action)
      .description(description)
      .argument('[specs]', 'the folder of Markdown specs (default: specs, at the top of the repository)')
      .addOption(agent.hideHelp(!AGENT_HELP[action]))
      .addOption(choice('--mode <mode>', 'the permission mode', MODES).hideHelp(action !== 'run'))
      .addOption(new Option('--trust', TRUST_HELP).hideHelp(!AGENT_HELP[action]))
      .option('--json', 'print JSON')
      .action((specs: string | undefined, { json, ...options }: Options & { json?: true }, command: Command) => {
        if (specs === '') command.error('error: the folder’s name is empty')
        if (action === 'run' && options.mode === 'plan') command.error('error: nothing can be built in plan mode')
        if (action === 'plan' && !options.propose && (options.accept || !options.review))
          command.error('error: --no-propose leaves nothing to do with --accept or --no-review')
        choose({ ...options, action, place: { folder: cwd, specs } }, json ?? false)
      })
  }

  define('plan', 'have an agent propose the order of a folder of specs, and review each')
    .option('--accept', 'accept the last proposal, or else a new one, without asking')
    .option('--no-propose', 'only review the specs')
    .option('--no-review', 'only propose an order')
  define('run', 'build each spec in a worktree of its own, and merge them into this branch')
    .option('-j, --at-once <count>', 'how many are built at the same time', atOnce, DEFAULT_AT_ONCE)
    .option('--pr', 'end each as a pull request, stacked on those that it depends on, in place of merging it')
    .addHelpText('after', PREPARATION)
  define('status', 'say how far each workstream is')
  define('cleanup', 'remove the worktrees and branches that are clean and merged')
}
