import { startDeadline } from '#adapters/deadline.ts'
import type { CommandView } from '#core/contract/artifacts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import type { StoredServer } from '../../store/server-table.ts'
import type { Docks } from '../terminals/docks.ts'
import {
  type CommandOutcome,
  type CommandRequest,
  type CommandTerminal,
  createCommandTerminal,
  type TerminalNeeds,
} from './command-terminal.ts'

/** Time for a server to fail at once, or to listen before the next command calls it. */
const SERVER_GRACE_MS = 2000
/** Longer than an install or a build. It ends a command that waits for an answer which nobody will give. */
const COMMAND_DEADLINE_MS = 30 * 60_000
/** How often a confined server's sandbox is checked between the agent's steps. */
const SANDBOX_CHECK_MS = 3000
/** Of those that have ended and are no servers. Each has a tab, and its card has the end of its output. */
const KEPT_TERMINALS = 2
const TAB_CHARS = 30

interface Entry extends CommandTerminal {
  /** It has proved to be a server, and is not being started again. */
  isServing: boolean
  /** Settles when its latest start has ended. */
  ended: Promise<unknown>
}

interface CommandsContext extends TerminalNeeds {
  docks: Pick<Docks, 'lend' | 'close'>
  workspace(): string
  /** A server that had started has ended by itself, with an error. */
  onCrash(command: string, code: number): void
  /** These are the servers that can be started again. */
  onServers(servers: StoredServer[]): void
}

/** Runs the commands of a session's artifacts, each in a terminal of its workspace's dock. */
export interface Commands {
  list(): CommandView[]
  /** Resolves when the command has ended, or has proved to be a server. */
  run(request: CommandRequest, stopped: AbortSignal): Promise<CommandOutcome>
  /** Starts a server again, for the user. Resolves when it is up, or has ended. */
  restart(id: string): Promise<Result<void>>
  /** Lists servers of an earlier launch, without starting them. */
  recall(servers: StoredServer[]): void
  /** Starts the servers again that are less confined than they should be. */
  renewServers(): Promise<unknown>
  /** Ends them all. The servers can be started again, unless the session is `gone`. */
  close(gone: boolean): Promise<void>
}

export function createCommands(context: CommandsContext): Commands {
  const { terminals, docks, onChange, onCrash } = context
  const entries = new Map<string, Entry>()
  /** Keeps a server that is being started again from starting after the rest were ended. */
  let closing = new AbortController()

  const all = () => [...entries.values()]
  const saveServers = () => context.onServers(all().flatMap(({ view, request }) => (view.isServer ? request : [])))

  async function stop({ terminal, ended }: Entry): Promise<void> {
    await terminal.stop()
    await ended
  }

  const drop = (dropped: Entry[]) => Promise.all(dropped.map(({ view }) => docks.close(view.id)))

  function add(request: CommandRequest): Entry {
    const { id, command } = request
    const entry: Entry = { ...createCommandTerminal(request, context), isServing: false, ended: Promise.resolve() }
    entries.set(id, entry)
    docks.lend({
      id,
      workspace: context.workspace(),
      name: oneLine(command, TAB_CHARS),
      terminal: entry.terminal,
      isServer: () => entry.view.isServer,
      restart: () => restart(id),
      onClosed(isQuitting) {
        entries.delete(id)
        if (entry.view.isServer && !isQuitting) saveServers()
        terminals.forgetCommand(id)
        onChange()
      },
    })
    return entry
  }

  function noteCrash({ view }: Entry, end: CommandOutcome): void {
    if (end.type !== 'exited' || end.code === 0) return
    view.crash = { code: end.code, output: end.output, at: Date.now() }
    onChange()
    onCrash(view.command, end.code)
  }

  async function launch(entry: Entry, stopped: AbortSignal): Promise<CommandOutcome> {
    const { view, terminal } = entry
    const { output, ended, listening } = entry.start()
    const checks = setInterval(() => entry.isConfined() && renew(entry), SANDBOX_CHECK_MS).unref()
    entry.ended = ended.then(() => {
      clearInterval(checks)
      entry.isServing = false
      void drop(
        all()
          .filter(({ view }) => !view.running && !view.isServer)
          .slice(0, -KEPT_TERMINALS),
      )
      onChange()
    })
    const decided = new AbortController()
    const { signal } = decided
    stopped.addEventListener('abort', terminal.stop, { signal })
    const patience = Promise.withResolvers<'late'>()
    const callOff = startDeadline(view.isServer ? SERVER_GRACE_MS : COMMAND_DEADLINE_MS, () => patience.resolve('late'))
    const first = await Promise.race([ended, listening, patience.promise])
    callOff()
    decided.abort()

    if (typeof first === 'object' || stopped.aborted) return ended
    if (first === 'late' && !view.isServer) return terminal.stop().then(() => ({ type: 'timed-out', output: output() }))
    entry.isServing = true
    view.isServer = true
    saveServers()
    onChange()
    void ended.then((end) => noteCrash(entry, end))
    return { type: 'serving', output: output() }
  }

  async function run(request: CommandRequest, stopped: AbortSignal): Promise<CommandOutcome> {
    // An older server would still have the port.
    const isReplaced = ({ request: { command, artifact }, view }: Entry) =>
      command === request.command ||
      (request.server && artifact !== request.artifact && (view.running || view.isServer))
    await drop(all().filter(isReplaced))
    if (stopped.aborted) return { type: 'stopped', output: '' }
    const entry = add(request)
    if (entry.view.isServer) saveServers()
    return launch(entry, stopped)
  }

  async function restart(id: string): Promise<Result<void>> {
    const entry = entries.get(id)
    if (!entry?.view.isServer) return fail('That server has been replaced or closed.', 'not-found')
    const { signal } = closing
    entry.isServing = false
    await stop(entry)
    // Of two restarts at once, the first has started it.
    if (signal.aborted || entries.get(id) !== entry || entry.view.running) return ok()
    const end = await launch(entry, signal)
    noteCrash(entry, end)
    return end.type === 'failed' ? fail(end.output) : ok()
  }

  async function renew(entry: Entry): Promise<void> {
    if (entry.isServing && (await entry.isOutdated()) && entry.isServing) await restart(entry.view.id)
  }

  return {
    run,
    restart,
    list: () => all().map(({ view }) => ({ ...view })),
    renewServers: () => Promise.all(all().map(renew)),

    recall(servers) {
      if (entries.size > 0) return
      for (const server of servers) add({ ...server, server: true })
      onChange()
    },

    async close(gone) {
      closing.abort()
      closing = new AbortController()
      await Promise.all(all().map(stop))
      await drop(all().filter(({ view }) => gone || !view.isServer))
    },
  }
}
