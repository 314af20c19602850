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

export interface TerminalContext {
  loginEnvironment(): Promise<Environment>
  /** What every process of the terminal's workspace is given. */
  workspaceEnvironment(): Promise<Environment>
  palette(): Palette | undefined
  onOutput?(text: string): void
}

export interface Program {
  executable: Executable
  env: Environment
}

/** Finds what a terminal runs, given the login shell's environment with its workspace's variables. */
export type FindProgram = (login: Environment) => Promise<Result<Program>>

type Viewer = (update: TerminalUpdate) => void

/** A terminal of a session or a dock: a shell, a command or an agent, started on demand and again after it has ended. */
export interface RestartableTerminal {
  folder: string
  state(): TerminalState
  /** It is starting or running. */
  isLive(): boolean
  activity(): Activity
  onChange(listener: () => void): () => void
  /** Does nothing while it is live. */
  start(): void
  /** Resolves when the process tree is gone. */
  stop(): Promise<void>
  /** How the latest start ended, once its process tree is gone. */
  ended(): Promise<TerminalState>
  write(data: string | Buffer): Result<void>
  /** Starts it if need be, pastes a text and presses Enter. */
  enter(text: string): void
  /** Sends the viewer the whole screen, and then each change. It has one viewer at most. */
  attach(viewer: Viewer, size: TerminalSize): void
  detach(): void
  /** The viewer has drawn this much more. */
  acknowledge(chars: number): void
  resize(size: TerminalSize): void
}

export function createRestartableTerminal(
  folder: string,
  context: TerminalContext,
  findProgram: FindProgram = findShell,
): RestartableTerminal {
  const changed = createSignal()
  let state: TerminalState = { type: 'stopped' }
  let activity: Activity = { name: '', busy: false }
  let terminal: Terminal | undefined
  let viewer: Viewer | undefined
  let size: TerminalSize | undefined
  let early: ((started: Terminal) => void)[] = []
  let latestRun = Promise.resolve()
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
      Promise.race([context.loginEnvironment(), stopped]),
      import('./terminal.ts'),
    ])
    if (!login) return undefined
    const added = await context.workspaceEnvironment()
    const program = await findProgram({ ...login, ...added })
    if (!program.ok) return program
    const { executable, env } = program.value
    const { palette, onOutput } = context
    return createTerminal({ executable, env: { ...env, ...added }, cwd: folder, size, palette, onActivity, onOutput })
  }

  async function runToExit(): Promise<void> {
    stopping = new AbortController()
    const { signal } = stopping
    const stopped = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)))
    activity = { name: '', busy: false }
    setState({ type: 'starting' })
    const launched = await launch(stopped).catch((error) =>
      fail(`The program could not be started: ${messageOf(error)}`),
    )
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
    if (!isLive()) latestRun = runToExit()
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
    ended: () => latestRun.then(() => state),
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

    async stop(): Promise<void> {
      stopping.abort()
      await latestRun
      // A screen that nobody is looking at is not worth its memory.
      if (!viewer) terminal = undefined
    },
  }
}
