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

export interface CommandRequest {
  id: string
  artifact: string
  command: string
  server: boolean
}

export type CommandOutcome = { output: string } & (
  | { type: 'exited'; code: number }
  | { type: 'serving' | 'stopped' | 'timed-out' | 'failed' }
)

export interface TerminalNeeds {
  session: string
  folder: string
  terminals: Terminals
  secretVariables: SecretVariables
  confinement: Confinement
  onChange(): void
}

/** One start of a command. */
interface CommandRun {
  output(): string
  ended: Promise<CommandOutcome>
  /** Resolves if it proves to be a server. */
  listening: Promise<void>
}

/** An artifact's command, in a terminal of its own. It can be started again once it has ended. */
export interface CommandTerminal {
  request: CommandRequest
  view: CommandView
  terminal: RestartableTerminal
  start(): CommandRun
  isConfined(): boolean
  /** Whether a process that started now would be more confined. */
  isOutdated(): Promise<boolean>
}

function outcomeOf(state: TerminalState, output: string): CommandOutcome {
  if (state.type === 'exited') return { ...state, output }
  return state.type === 'failed' ? { type: 'failed', output: state.message } : { type: 'stopped', output }
}

export function createCommandTerminal(request: CommandRequest, needs: TerminalNeeds): CommandTerminal {
  const { session, folder, terminals, secretVariables, confinement, onChange } = needs
  const { id, command, server } = request
  const view: CommandView = { id, command, running: false, isServer: server }
  let printed = ''
  let sandbox: Sandbox | undefined
  let wasWanted = false
  const output = () => withoutExitReport(printed)

  const findProgram: FindProgram = async (login) => {
    const program = await commandProgram(command, secretVariables, session)(login)
    if (!program.ok) return program
    // A server outlives the agent's process, so each command has a sandbox of its own.
    const opened = await confinement.open({ env: program.value.env })
    if (!opened.ok) return fail(opened.error.message)
    sandbox = opened.value
    return ok(sandbox ? sandbox.confine(program.value) : program.value)
  }
  const terminal = terminals.addCommand(id, folder, findProgram, (text) => {
    printed = tail(printed + text, OUTPUT_CHARS)
  })

  function start(): CommandRun {
    printed = ''
    sandbox = undefined
    wasWanted = confinement.isWanted()
    view.running = true
    view.crash = undefined
    let isOver = false
    terminal.start()
    onChange()

    const ended = terminal.ended().then(async (state) => {
      isOver = true
      sandbox?.readOutput(output())
      await sandbox?.close()
      view.running = false
      view.url = undefined
      return outcomeOf(state, output())
    })
    const listening = new Promise<void>((resolve) => {
      if (!server && !mayServe(command)) return
      const isOwn = (port: number) => !sandbox?.isOthersPort(port)
      void findAddress(output, () => !isOver, isOwn).then((url) => {
        if (!url || isOver) return
        view.url = url
        onChange()
        resolve()
      })
    })
    return { output, ended, listening }
  }

  return {
    request,
    view,
    terminal,
    start,
    isConfined: () => sandbox !== undefined,
    isOutdated: async () => (sandbox ? !(await sandbox.isSound()) : !wasWanted && confinement.isWanted()),
  }
}
