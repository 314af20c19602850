import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type { CommandView } from '#core/contract/artifacts.ts'
import type { TerminalState } from '#core/contract/terminal.ts'
import { fail, ok } from '#core/result.ts'
import { tail } from '#core/text.ts'
import type { Confinement } from '../sandbox/confinement.ts'
import type { Sandbox } from '../sandbox/sandbox.ts'
import { withoutExitReport } from '../terminals/command.ts'
import type { FindProgram, RestartableTerminal } from '../terminals/restartable-terminal.ts'
import type { Terminals } from '../terminals/terminals.ts'
import { commandProgram, type SecretVariables } from './command-program.ts'
import { findAddress, mayServe } from './server-address.ts'

/** The end of the output is what explains a failure, and this much still fits a small model's context. */
const OUTPUT_CHARS = 12_000
/** Time for a server to fail at once, or to listen before the next command calls it. */
const SERVER_GRACE_MS = 2000
/** Longer than an install or a build. It ends a command that waits for an answer which nobody will give. */
const COMMAND_DEADLINE_MS = 30 * 60_000
/** How often a confined server's sandbox is checked between the agent's steps. */
const SANDBOX_CHECK_MS = 3000
/** Each holds a screen with its scrollback. */
const KEPT_TERMINALS = 8

interface CommandRequest {
  id: string
  artifact: string
  command: string
  server: boolean
}

type CommandOutcome = { output: string } & (
  | { type: 'exited'; code: number }
  | { type: 'serving' | 'stopped' | 'timed-out' | 'failed' }
)

interface Started {
  view: CommandView
  request: CommandRequest
  terminal: RestartableTerminal
  /** It has proved to be a server, and is not being started again. */
  isServing: boolean
  /** Whether a process that started now would be more confined. */
  isOutdated(): Promise<boolean>
}

interface CommandsContext {
  session: string
  folder: string
  terminals: Terminals
  secretVariables: SecretVariables
  confinement: Confinement
  onChange(): void
  /** A server that had started has ended by itself, with an error. */
  onCrash(command: string, code: number): void
}

function outcomeOf(state: TerminalState, output: string): CommandOutcome {
  if (state.type === 'exited') return { ...state, output }
  return state.type === 'failed' ? { type: 'failed', output: state.message } : { type: 'stopped', output }
}

/** Runs the commands of a session's artifacts, each in a terminal of its own. */
export interface Commands {
  list(): CommandView[]
  /** Resolves when the command has ended, or has proved to be a server. */
  run(request: CommandRequest, stopped: AbortSignal): Promise<CommandOutcome>
  stop(id: string): Promise<unknown>
  /** Starts the servers again that are less confined than they should be. */
  renewServers(): Promise<unknown>
  /** Ends them all, servers too. */
  close(): Promise<void>
}

export function createCommands({
  session,
  folder,
  terminals,
  secretVariables,
  confinement,
  onChange,
  onCrash,
}: CommandsContext): Commands {
  const started = new Map<string, Started>()
  /** Keeps a server that is being renewed from starting after the rest were ended. */
  let closing = new AbortController()

  const stopWhere = (wanted: (each: Started) => boolean) =>
    Promise.all(
      [...started.values()].filter((each) => each.view.running && wanted(each)).map(({ terminal }) => terminal.stop()),
    )

  function forgetEnded(keep: number): void {
    const ended = [...started.values()].filter(({ view }) => !view.running)
    for (const { view } of ended.slice(0, Math.max(0, ended.length - keep))) {
      started.delete(view.id)
      terminals.forgetCommand(view.id)
    }
    onChange()
  }

  function start(request: CommandRequest) {
    const { id, command, server } = request
    let printed = ''
    const output = () => withoutExitReport(printed)
    let sandbox: Sandbox | undefined
    const findProgram: FindProgram = async (login) => {
      const program = await commandProgram(command, secretVariables, session)(login)
      if (!program.ok) return program
      // A server outlives the agent's process, so each command has a sandbox of its own.
      const opened = await confinement.open({ env: program.value.env })
      if (!opened.ok) return fail(opened.error.message)
      sandbox = opened.value
      return ok(sandbox ? sandbox.confine(program.value) : program.value)
    }
    const terminal = terminals.runCommand(id, folder, findProgram, (text) => {
      printed = tail(printed + text, OUTPUT_CHARS)
    })
    const view: CommandView = { id, command, running: true }
    const wasWanted = confinement.isWanted()
    const isOutdated = async () => (sandbox ? !(await sandbox.isSound()) : !wasWanted && confinement.isWanted())
    const entry: Started = { view, request, terminal, isServing: false, isOutdated }
    started.set(id, entry)
    const checks = setInterval(() => sandbox && renew(entry), SANDBOX_CHECK_MS).unref()
    onChange()

    const ended = terminal.ended().then(async (state) => {
      clearInterval(checks)
      sandbox?.readOutput(output())
      await sandbox?.close()
      view.running = false
      view.url = undefined
      forgetEnded(KEPT_TERMINALS)
      return outcomeOf(state, output())
    })
    const listening = new Promise<void>((resolve) => {
      if (!server && !mayServe(command)) return
      const isOwn = (port: number) => !sandbox?.isOthersPort(port)
      void findAddress(output, () => view.running, isOwn).then((url) => {
        if (!url) return
        view.url = url
        onChange()
        resolve()
      })
    })
    return { entry, output, ended, listening }
  }

  async function run(request: CommandRequest, stopped: AbortSignal): Promise<CommandOutcome> {
    // An older server would still have the port.
    await stopWhere(
      ({ request: { command, artifact } }) =>
        command === request.command || (request.server && artifact !== request.artifact),
    )
    if (stopped.aborted) return { type: 'stopped', output: '' }
    const { entry, output, ended, listening } = start(request)
    const { view, terminal } = entry
    const decided = new AbortController()
    const { signal } = decided
    stopped.addEventListener('abort', terminal.stop, { signal })
    const patience = delay(request.server ? SERVER_GRACE_MS : COMMAND_DEADLINE_MS, 'late' as const, { signal })
    const first = await Promise.race([ended, listening, patience])
    decided.abort()

    if (typeof first === 'object' || stopped.aborted) return ended
    if (first === 'late' && !request.server)
      return terminal.stop().then(() => ({ type: 'timed-out', output: output() }))
    entry.isServing = true
    void ended.then((end) => {
      if (end.type !== 'exited' || end.code === 0) return
      view.crash = { code: end.code, output: end.output }
      onChange()
      onCrash(request.command, end.code)
    })
    return { type: 'serving', output: output() }
  }

  async function renew(entry: Started): Promise<void> {
    const { signal } = closing
    if (!entry.isServing || !(await entry.isOutdated()) || !entry.isServing || !entry.view.running) return
    entry.isServing = false
    const end = await run({ ...entry.request, id: randomUUID() }, signal)
    if (end.type === 'exited' && end.code !== 0) onCrash(entry.request.command, end.code)
  }

  return {
    run,
    list: (): CommandView[] => [...started.values()].map(({ view }) => ({ ...view })),
    stop: (id: string) => stopWhere(({ view }) => view.id === id),
    renewServers: () => Promise.all([...started.values()].filter(({ view }) => view.running).map(renew)),

    async close(): Promise<void> {
      closing.abort()
      closing = new AbortController()
      await stopWhere(() => true)
      forgetEnded(0)
    },
  }
}
