import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import type { DockTerminal } from '#core/contract/dock.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { isWithin } from '../../../system/files/folder.ts'
import { findShell } from './command.ts'
import type { FindProgram, RestartableTerminal } from './restartable-terminal.ts'
import { runNameOf, runProgram } from './run-command.ts'
import type { Terminals } from './terminals.ts'

/** Each holds a screen and its scrollback in memory, and a key that is held down must not start hundreds. */
const MAX_SHELLS = 20

const NO_COMMAND = 'The project has no run command any more. Set one on its page.'

interface Docked {
  id: string
  workspace: string
  kind: 'shell' | 'run' | 'lent'
  /** The shell's name, or the command's. */
  name: string
  terminal: RestartableTerminal
  owner?: Owner
}

/** Whoever has started a terminal that a dock only shows: a session, for its artifacts. */
interface Owner {
  /** Only a server can be started again. */
  isServer(): boolean
  restart(): Promise<unknown>
  /** Its tab and its processes are gone. */
  onClosed(isQuitting: boolean): void
}

/** A dock terminal in which something runs: the run command, or a command that the user typed. */
interface BusyTerminal extends Pick<Docked, 'workspace' | 'kind' | 'name'> {
  folder: string
}

/** The terminals of each workspace: the user's shells, one for the project's run command, and those of artifacts. */
export interface Docks {
  list(workspace: string): DockTerminal[]
  get(id: string): RestartableTerminal | undefined
  openShell(session: Pick<SessionRecord, 'workspace' | 'folder'>): Result<string>
  /** Starts the run command, or starts it again. Gives its terminal, or `null` if the project has none. */
  run(workspace: string): Promise<string | null>
  lend(lent: Omit<Docked, 'kind' | 'owner'> & Owner): void
  restart(id: string): Promise<void>
  /** Each of these resolves when the processes are gone. */
  close(id: string): Promise<void>
  closeWorkspace(workspace: string): Promise<void>
  closeWithin(folder: string): Promise<void>
  /** For good: nothing starts after this. */
  closeAll(): Promise<void>
  busy(): BusyTerminal[]
  /** Gives the workspace. */
  onChange(listener: (workspace: string) => void): () => void
}

function nameOf({ kind, name, terminal }: Docked): string {
  const activity = terminal.activity()
  return kind === 'shell' && terminal.isLive() && activity.busy && activity.name ? activity.name : name
}

function kindOf({ kind, owner }: Docked): DockTerminal['kind'] {
  if (kind !== 'lent') return kind
  return owner?.isServer() ? 'server' : 'command'
}

export function createDocks(
  terminals: Pick<Terminals, 'create'>,
  readRunCommand: (workspace: string) => Promise<string>,
): Docks {
  const docked = new Map<string, Docked>()
  /** Those whose tab is gone, but not yet their processes. A quit or a clean-up waits for them too. */
  const closing = new Set<Docked>()
  const changed = createSignal<string>()
  let isClosed = false

  const inWorkspace = (workspace: string) => [...docked.values()].filter((each) => each.workspace === workspace)

  async function closeWhere(wanted: (each: Docked) => boolean): Promise<void> {
    const endings = [...docked.values(), ...closing].filter(wanted).map(async (each) => {
      docked.delete(each.id)
      closing.add(each)
      changed.emit(each.workspace)
      await each.terminal.stop()
      if (closing.delete(each)) each.owner?.onClosed(isClosed)
    })
    await Promise.all(endings)
  }

  const close = (id: string) => closeWhere((each) => each.id === id)

  async function restart(id: string): Promise<void> {
    const owner = docked.get(id)?.owner
    if (owner) await owner.restart()
    else await docked.get(id)?.terminal.stop()
    if (!owner && !isClosed) docked.get(id)?.terminal.start()
  }

  function add(seed: Omit<Docked, 'id' | 'terminal'>, folder: string, findProgram: FindProgram): Docked {
    const added = { ...seed, id: randomUUID(), terminal: terminals.create(folder, findProgram) }
    docked.set(added.id, added)
    added.terminal.onChange(() => {
      const state = added.terminal.state()
      // The user has left the shell. After an error, its last screen stays to be read.
      if (added.kind === 'shell' && state.type === 'exited' && state.code === 0) docked.delete(added.id)
      changed.emit(added.workspace)
    })
    if (!isClosed) added.terminal.start()
    return added
  }

  function addRun(workspace: string, first: string): Docked {
    const run = add({ workspace, kind: 'run', name: runNameOf(first) }, workspace, async (login) => {
      // The user may have changed it since the last start.
      const command = await readRunCommand(workspace)
      if (command === '') return fail(NO_COMMAND)
      run.name = runNameOf(command)
      return runProgram(command)(login)
    })
    return run
  }

  return {
    close,
    restart,
    get: (id) => docked.get(id)?.terminal,
    onChange: changed.subscribe,
    closeWorkspace: (workspace) => closeWhere((each) => each.workspace === workspace),
    closeWithin: (folder) => closeWhere(({ terminal }) => isWithin(folder, terminal.folder)),

    lend({ id, workspace, name, terminal, ...owner }) {
      docked.set(id, { id, workspace, name, terminal, owner, kind: 'lent' })
      terminal.onChange(() => changed.emit(workspace))
      changed.emit(workspace)
    },

    closeAll() {
      isClosed = true
      return closeWhere(() => true)
    },

    list(workspace) {
      const { run = [], shell = [], lent = [] } = Object.groupBy(inWorkspace(workspace), ({ kind }) => kind)
      return [...run, ...shell, ...lent].map((each) => ({
        id: each.id,
        kind: kindOf(each),
        name: nameOf(each),
        state: each.terminal.state(),
      }))
    },

    busy() {
      const isBusy = ({ kind, terminal }: Docked) =>
        terminal.isLive() && (kind === 'run' || (kind === 'shell' && terminal.activity().busy))
      return [...docked.values()].filter(isBusy).map((each) => ({
        workspace: each.workspace,
        kind: each.kind,
        name: nameOf(each),
        folder: each.terminal.folder,
      }))
    },

    openShell({ workspace, folder }) {
      if (inWorkspace(workspace).filter(({ kind }) => kind === 'shell').length >= MAX_SHELLS) {
        return fail(`A workspace can have ${MAX_SHELLS} terminals. Close one first.`)
      }
      const shell = add({ workspace, kind: 'shell', name: 'shell' }, folder, async (login) => {
        const found = await findShell(login)
        if (found.ok) shell.name = basename(found.value.executable.file, '.exe')
        return found
      })
      return ok(shell.id)
    },

    async run(workspace) {
      const command = await readRunCommand(workspace)
      if (command === '') return null
      const earlier = inWorkspace(workspace).find(({ kind }) => kind === 'run')
      if (!earlier) return addRun(workspace, command).id
      await restart(earlier.id)
      return earlier.id
    },
  }
}
