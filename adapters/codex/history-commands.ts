import { BoundedMap } from '#core/bounded-map.ts'
import { tail } from '#core/text.ts'
import { textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { Action } from '#core/transcript/tools.ts'
import type { CallOutput } from './history-output.ts'
import type { HistoryEvent } from './history-records.ts'
import { type At, callEntry, resultEntry } from './steps.ts'

/** Codex keeps 64 processes. The others here have ended, and wait only for a late word of how. */
const REMEMBERED_COMMANDS = 128
/** Of a command that is polled for hours, the end is kept. */
const MAX_POLLED_CHARS = 1_000_000

type CommandEnd = HistoryEvent & { type: 'exec_command_end' }

interface Command {
  id: string
  name: string
  action: Action
  at: At
  /** `called` until the model has had its first output. */
  stage: 'called' | 'running' | 'ended'
  printed: string
  /** Its output in one piece, where the event of its end has that. */
  whole?: string
  exitCode?: number
  isError?: boolean
}

/** Gathers each command of an older history into one step: its first output, later polls, and the event of its end. */
export interface Commands {
  call(at: At, id: string, name: string, action: Action): Entry
  /** Undefined if the call is no command. */
  output(at: At, id: string, output: CallOutput): Entry[] | undefined
  /** The call that started the process with this number. Each subagent counts by itself. */
  callOf(at: At, process: number): string | undefined
  ended(at: At, event: CommandEnd): Entry[]
  /** Shows what was printed by those that were never seen to end. */
  flush(ts: string): Entry[]
}

export function createCommands(): Commands {
  const running = new Set<Command>()
  const commands = new BoundedMap<string, Command>(REMEMBERED_COMMANDS)
  const processes = new BoundedMap<string, Command>(REMEMBERED_COMMANDS)

  function finish(command: Command, ts: string, interrupted = false): Entry[] {
    const { id, at, whole, printed, exitCode, isError } = command
    command.stage = 'ended'
    running.delete(command)
    const is_error = Boolean(exitCode || isError)
    const content = textParts(whole || printed)
    return [
      resultEntry(
        { ...at, ts },
        id,
        { kind: 'TerminalObservation', is_error, content, exit_code: exitCode },
        interrupted,
      ),
    ]
  }

  const find = (id: string) => commands.get(id) ?? [...running].find((command) => command.id === id)

  return {
    call(at, id, name, action) {
      commands.set(id, { id, name, action, at, stage: 'called', printed: '' })
      return callEntry(at, id, name, action)
    },

    callOf: ({ parentKey }, process) => processes.get(`${parentKey} ${process}`)?.id,

    output({ ts, parentKey }, id, { text, exitCode, isError, runningAs }) {
      const command = find(id)
      if (!command) return undefined
      if (runningAs !== undefined) processes.set(`${parentKey} ${runningAs}`, command)
      if (command.stage === 'ended' && (command.whole || text === '')) return []
      command.printed = command.stage === 'called' ? text : tail(command.printed + text, MAX_POLLED_CHARS)
      command.exitCode ??= exitCode
      command.isError = isError
      if (runningAs === undefined || command.exitCode !== undefined) return finish(command, ts)
      if (command.stage === 'running') return []
      command.stage = 'running'
      running.add(command)
      const [oldest] = running
      const dropped = oldest && running.size > REMEMBERED_COMMANDS ? finish(oldest, ts, true) : []
      return [...dropped, callEntry(command.at, id, command.name, command.action, true)]
    },

    ended({ ts }, { call_id, exit_code, aggregated_output }) {
      const command = find(call_id)
      if (!command || exit_code === undefined || (command.stage === 'ended' && (command.exitCode ?? 0) === exit_code))
        return []
      command.exitCode = exit_code
      command.whole = aggregated_output
      return finish(command, ts)
    },

    flush: (ts) => [...running].flatMap((command) => finish(command, ts, true)),
  }
}
