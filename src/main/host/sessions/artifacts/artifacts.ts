import type { AgentDefinition, DriverEvent } from '#adapters/definition.ts'
import type { WorkbenchView } from '#core/contract/artifacts.ts'
import type { ConsoleRecord } from '#core/log.ts'
import { createSignal } from '#core/signal.ts'
import { oneLine } from '#core/text.ts'
import type { Confinement } from '../sandbox/confinement.ts'
import type { SessionData } from '../session-data.ts'
import type { Docks } from '../terminals/docks.ts'
import type { Terminals } from '../terminals/terminals.ts'
import { ActionRunner, type RunnerContext } from './action-runner.ts'
import { createArtifactReader } from './artifact-reader.ts'
import type { SecretVariables } from './command-program.ts'
import { type Commands, createCommands } from './commands.ts'
import { createDrafts, type Drafts } from './drafts.ts'

const NAMED_COMMAND_CHARS = 100

type TurnEnd = DriverEvent & { type: 'turn-ended' | 'failed' }

export interface ArtifactNeeds {
  terminals: Terminals
  docks: Docks
}

interface ArtifactCallbacks extends Pick<RunnerContext, 'ask' | 'log' | 'checkpointed' | 'tell' | 'refusalToWrite'> {
  confinement: Confinement
  secretVariables: SecretVariables
  /** The agent whose process is up. */
  agent(): AgentDefinition | undefined
  /** Passes a driver's event on to the session. */
  emit(event: DriverEvent): void
  /** Logs a record, with or without a process. */
  note(record: ConsoleRecord): void
}

/** Stands between a session and its driver: it carries out the agent's artifacts, and keeps the turn open meanwhile. */
export interface Artifacts {
  drafts: Drafts
  commands: Commands
  view(): WorkbenchView
  onChange(listener: () => void): () => void
  beginTurn(): void
  onDriverEvent(event: DriverEvent): void
  /** Whether only the artifacts keep the turn open, so that the agent has nothing to interrupt. */
  holdsTurn(): boolean
  /** Ends the running action, and skips the rest. Servers that are up stay up. */
  stop(): void
  /** The process is gone, but what it asked for is still done. Gives whether the agent had ended its turn. */
  finish(): Promise<boolean>
}

export function createArtifacts(
  data: SessionData,
  { terminals, docks }: ArtifactNeeds,
  callbacks: ArtifactCallbacks,
): Artifacts {
  const { id: session, folder } = data.record()
  const changed = createSignal()
  const drafts = createDrafts(changed.emit)
  const commands = createCommands({
    session: data.record().id,
    folder,
    terminals,
    docks,
    workspace: () => data.record().workspace,
    onServers: (servers) => data.write({ op: 'servers', session, servers }),
    secretVariables: callbacks.secretVariables,
    confinement: callbacks.confinement,
    onChange: changed.emit,
    onCrash,
  })
  let opened = 0
  let settled = 0
  let current: ActionRunner | undefined
  let settling = Promise.resolve()
  /** How the turn will end. While this is set, the agent itself has none. */
  let held: TurnEnd | undefined
  let exited = false

  function runner(): ActionRunner {
    if (!current) drafts.clear()
    current ??= new ActionRunner({ ...callbacks, folder, drafts, commands })
    return current
  }

  const reader = createArtifactReader({
    log: callbacks.log,
    drafts,
    runner,
    onOpen() {
      opened++
      changed.emit()
      // A plain command has no turns, so its artifact makes one.
      if (runner().halted || data.state().turn !== 'none') return
      held = { type: 'turn-ended', outcome: 'completed' }
      callbacks.emit({ type: 'turn-started' })
    },
    onClose(artifact) {
      const own = runner()
      settling = own.drained().then(() => settle(artifact, own.stopped))
    },
  })

  function settle(artifact: string, stopped: boolean): void {
    void callbacks.log({ type: 'artifact-settled', artifact, stopped })
    settled++
    changed.emit()
    if (settled < opened || !held || exited) return
    const end = held
    held = undefined
    callbacks.emit(stopped && end.type === 'turn-ended' ? { ...end, outcome: 'interrupted' } : end)
  }

  function onCrash(command: string, code: number): void {
    const text = `The server “${oneLine(command, NAMED_COMMAND_CHARS)}” exited with code ${code}.`
    callbacks.note({ type: 'notice', level: 'error', text })
  }

  /** A failure or a stop halts the actions of one turn only. */
  function beginTurn(): void {
    if (!reader.isInArtifact() || current?.halted) reader.endMessage()
    if (settled === opened || current?.halted) current = undefined
  }

  return {
    beginTurn,
    drafts,
    commands,
    onChange: changed.subscribe,
    view: (): WorkbenchView => ({ session, opened, settled, drafts: drafts.list(), commands: commands.list() }),

    onDriverEvent(event) {
      const { artifacts, conversational } = callbacks.agent() ?? {}
      const { process, turn } = data.state()
      // What an agent says as it is being stopped begins nothing.
      const listening = artifacts && (reader.isInArtifact() || (process !== 'closing' && turn !== 'stopping'))
      if (listening && event.type === 'saying') reader.read(event.delta)
      if (event.type === 'turn-started') beginTurn()
      const isEnd = event.type === 'turn-ended' || event.type === 'failed'
      if (event.type === 'turn-ended' && event.outcome === 'interrupted') current?.stop()
      if (conversational && (isEnd || event.type === 'said')) reader.endMessage()
      if (isEnd && settled < opened) held = event
      else callbacks.emit(event)
    },

    holdsTurn: () => held !== undefined || exited,

    stop(): void {
      current?.stop()
      if (!callbacks.agent()?.conversational) reader.endMessage()
    },

    async finish(): Promise<boolean> {
      exited = true
      reader.endMessage()
      await settling
      const end = held
      exited = false
      held = current = undefined
      // An ordinary end is left to the exit, or the next prompt would go to the process that is gone.
      if (end?.type === 'failed') callbacks.emit(end)
      return end !== undefined
    },
  }
}
