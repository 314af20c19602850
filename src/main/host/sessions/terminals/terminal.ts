import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { type IPty, spawn } from 'node-pty'
import type { Palette, TerminalSize } from '#core/contract/terminal.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Environment } from '../../processes/environment.ts'
import type { Executable } from '../../processes/executable.ts'
import { checkFolder, checkProgram } from '../../processes/launch-checks.ts'
import { endTree } from '../../processes/process-tree.ts'
import { startWatchdog } from '../../processes/watchdog.ts'
import { type Activity, watchActivity } from './activity.ts'
import { DEFAULT_PALETTE } from './colours.ts'
import { EXIT_OSC, heldCommand, reportedCode, TERM, terminalEnvironment } from './command.ts'
import { createFlow, type Viewer } from './flow.ts'
import { foregroundCommand } from './foreground.ts'
import { createInput } from './input.ts'
import { createScreen } from './screen.ts'

const DEFAULT_SIZE = { cols: 100, rows: 30 }
/** How long `enter` waits for a line editor. A plain shell has none, and takes the text as typed ahead. */
const PROMPT_DEADLINE_MS = 3000

export interface TerminalOptions {
  executable: Executable
  cwd: string
  /** From `childEnvironment`. The terminal adds its own description and the run id. */
  env: Environment
  size?: TerminalSize
  palette?(): Palette | undefined
  onActivity?(activity: Activity): void
  onOutput?(text: string): void
}

export interface Terminal {
  write(data: string | Buffer): Result<void>
  /** Pastes a text once the program is ready for one, and presses Enter. */
  enter(text: string): void
  resize(size: TerminalSize): void
  /** Sends the whole screen and then each change, also after the exit. `undefined` hides the terminal. */
  watch(viewer: Viewer | undefined): void
  acknowledge(chars: number): void
  /** Ends the whole tree, by force after a deadline. */
  stop(): void
  /** After the last output was drawn and the tree is gone. 128 + n for signal n. */
  exited: Promise<{ code: number }>
}

/** Runs any program in a terminal. Load this module on first use: it brings the emulator with it. */
export async function createTerminal(options: TerminalOptions): Promise<Result<Terminal>> {
  const { executable, cwd, size = DEFAULT_SIZE } = options
  const file = resolve(cwd, executable.file)
  for (const check of await Promise.all([checkFolder(cwd), checkProgram(file)])) {
    if (!check.ok) return check
  }
  const runId = randomUUID()
  const command = heldCommand({ ...executable, file }, runId)
  let callOff = async () => {}
  try {
    callOff = await startWatchdog(runId)
    const startedAt = Date.now()
    const pty = spawn(command.file, command.args, {
      ...size,
      name: TERM,
      cwd,
      env: terminalEnvironment(options.env, runId),
    })
    return ok(run({ pty, runId, startedAt, callOff }, options))
  } catch (error) {
    await callOff()
    return fail(`${file} could not be started in a terminal (${messageOf(error)}). Close other programs and try again.`)
  }
}

interface Started {
  pty: IPty
  runId: string
  startedAt: number
  callOff(): Promise<void>
}

function run({ pty, runId, startedAt, callOff }: Started, options: TerminalOptions): Terminal {
  const input = createInput(pty)
  const flow = createFlow(pty)
  const activity = watchActivity(() => foregroundCommand(pty.pid), options.onActivity ?? (() => {}))
  const screen = createScreen({
    size: { cols: pty.cols, rows: pty.rows },
    palette: () => options.palette?.() ?? DEFAULT_PALETTE,
    onReply: input.write,
    onDrawn(text) {
      flow.drawn(text)
      activity.checkSoon()
      if (screen.terminal.modes.bracketedPasteMode) enterWaiting()
    },
  })
  const ending = Promise.withResolvers<void>()
  const closed = Promise.withResolvers<number>()
  const waiting: string[] = []
  let promptDeadline: NodeJS.Timeout | undefined
  let reported: number | undefined
  let endedAt: number | undefined

  screen.terminal.onTitleChange(activity.titled)
  screen.terminal.parser.registerOscHandler(EXIT_OSC, (data) => {
    reported ??= reportedCode(data, runId)
    if (reported !== undefined) ending.resolve()
    return true
  })
  pty.onData((text) => {
    flow.received(text)
    screen.write(text)
    options.onOutput?.(text)
  })
  pty.onExit(({ exitCode, signal }) => {
    endedAt = Date.now()
    ending.resolve()
    closed.resolve(signal ? 128 + signal : exitCode)
  })

  function write(data: string | Buffer): Result<void> {
    if (data.includes('\r')) activity.entered()
    return input.write(data)
  }

  function enterWaiting(): void {
    clearTimeout(promptDeadline)
    for (const text of waiting.splice(0)) {
      const lines = text.replaceAll('\x1b', '').replace(/\r?\n/g, '\r')
      write(screen.terminal.modes.bracketedPasteMode ? `\x1b[200~${lines}\x1b[201~\r` : `${lines}\r`)
    }
  }

  async function runToExit(): Promise<{ code: number }> {
    await ending.promise
    input.close()
    activity.stop()
    clearTimeout(promptDeadline)
    await endTree({
      runId,
      // On Windows the pid is known only once the console is connected.
      root: {
        pid: pty.pid,
        startedAt,
        get endedAt() {
          return endedAt
        },
      },
    })
    if (endedAt === undefined && process.platform === 'win32') pty.kill()
    const [code] = await Promise.all([closed.promise, callOff()])
    await screen.settled()
    return { code: reported ?? code }
  }

  return {
    write,
    exited: runToExit(),
    stop: ending.resolve,
    acknowledge: flow.acknowledge,

    enter(text) {
      waiting.push(text)
      clearTimeout(promptDeadline)
      promptDeadline = setTimeout(enterWaiting, screen.terminal.modes.bracketedPasteMode ? 0 : PROMPT_DEADLINE_MS)
    },

    resize(size) {
      screen.terminal.resize(size.cols, size.rows)
      flow.send({ type: 'size', size })
      if (input.isOpen()) pty.resize(size.cols, size.rows)
    },

    watch(viewer) {
      flow.watch(viewer)
      if (!viewer) return
      flow.send({ type: 'size', size: screen.size() })
      flow.send({ type: 'output', text: screen.snapshot() })
    },
  }
}
