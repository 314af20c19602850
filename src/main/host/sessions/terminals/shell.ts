import type { Palette, TerminalSize, TerminalState, TerminalUpdate } from '#core/contract/terminal.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { createSignal } from '#core/signal.ts'
import type { Environment } from '../../processes/environment.ts'
import type { Executable } from '../../processes/executable.ts'
import type { Activity } from './activity.ts'
import { findShell } from './command.ts'
import type { Terminal } from './terminal.ts'

/** What is typed while the shell starts is kept for it, up to this many keys and pastes. */
const MAX_EARLY_WRITES = 1000

export interface ShellServices {
  loginEnvironment(): Promise<Environment>
  palette(): Palette | undefined
  onOutput?(text: string): void
}

export interface Program {
  executable: Executable
  env: Environment
}

/** Finds what a terminal runs, given the login shell's environment. */
export type FindProgram = (login: Environment) => Promise<Result<Program>>

type Viewer = (update: TerminalUpdate) => void

export type Shell = ReturnType<typeof createShell>

/** A session's terminal: the user's shell or an agent, started on demand and again after it has ended. */
export function createShell(folder: string, services: ShellServices, findProgram: FindProgram = findShell) {
  const changed = createSignal()
  let state: TerminalState = { type: 'stopped' }
  let activity: Activity = { name: '', busy: false }
  let terminal: Terminal | undefined
  let viewer: Viewer | undefined
  let size: TerminalSize | undefined
  let early: ((started: Terminal) => void)[] = []
  let life = Promise.resolve()
  let stopping = new AbortController()

  const isLive = () => state.type === 'starting' || state.type === 'running'

  function setState(next: TerminalState): void {
    state = next
    viewer?.({ type: 'state', state })
    changed.emit()
  }

  function onActivity(now: Activity): void {
    activity = now
    changed.emit()
  }

  /** Gives nothing if it is stopped first: a slow login shell must not hold up a quit. */
  async function launch(stopped: Promise<undefined>): Promise<Result<Terminal> | undefined> {
    const [login, { createTerminal }] = await Promise.all([
      Promise.race([services.loginEnvironment(), stopped]),
      import('./terminal.ts'),
    ])
    if (!login) return undefined
    const shell = await findProgram(login)
    if (!shell.ok) return shell
    const { palette, onOutput } = services
    return createTerminal({ ...shell.value, cwd: folder, size, palette, onActivity, onOutput })
  }

  async function live(): Promise<void> {
    stopping = new AbortController()
    const { signal } = stopping
    const stopped = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)))
    activity = { name: '', busy: false }
    setState({ type: 'starting' })
    const launched = await launch(stopped).catch((error) => fail(`The shell could not be started: ${messageOf(error)}`))
    const typed = early
    early = []
    if (!launched?.ok) return setState(launched ? { type: 'failed', message: launched.error } : { type: 'stopped' })

    terminal?.watch(undefined)
    terminal = launched.value
    void stopped.then(terminal.stop)
    show()
    for (const type of typed) type(terminal)
    setState({ type: 'running' })
    const { code } = await terminal.exited
    setState(signal.aborted ? { type: 'stopped' } : { type: 'exited', code })
  }

  function show(): void {
    if (size) terminal?.resize(size)
    terminal?.watch(viewer)
  }

  function start(): void {
    if (!isLive()) life = live()
  }

  function write(data: string | Buffer): Result<void> {
    if (state.type !== 'starting') return terminal?.write(data) ?? ok()
    if (early.length >= MAX_EARLY_WRITES) return fail('The shell has not started yet. Wait for its prompt.')
    early.push((started) => started.write(data))
    return ok()
  }

  return {
    folder,
    isLive,
    start,
    write,
    state: () => state,
    /** How the latest start ended, once its process tree is gone. */
    ended: () => life.then(() => state),
    activity: () => activity,
    onChange: changed.subscribe,
    acknowledge: (chars: number) => terminal?.acknowledge(chars),

    enter(text: string): void {
      start()
      if (state.type === 'running') terminal?.enter(text)
      else early.push((started) => started.enter(text))
    },

    attach(next: Viewer, wanted: TerminalSize): void {
      viewer = next
      size = wanted
      show()
      next({ type: 'state', state })
    },

    detach(): void {
      viewer = undefined
      terminal?.watch(undefined)
    },

    resize(wanted: TerminalSize): void {
      size = wanted
      terminal?.resize(size)
    },

    /** Resolves when the process tree is gone. */
    async stop(): Promise<void> {
      stopping.abort()
      await life
      // A screen that nobody is looking at is not worth its memory.
      if (!viewer) terminal = undefined
    },
  }
}
