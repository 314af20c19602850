import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import type { Palette, TerminalSize } from '#core/contract/terminal.ts'
import { ignoreHugeRepeats, SCROLLBACK_LINES } from '#core/terminal.ts'
import { trackColours } from './colours.ts'
import { internalsOf } from './internals.ts'
import { snapshotOf } from './snapshot.ts'

/** Room for a link. Longer sequences are pictures and the like, which the page ignores whatever their start is. */
const MAX_UNFINISHED_CHARS = 16 * 1024
const GROUND_STATE = 0

export interface ScreenOptions {
  size: TerminalSize
  palette(): Palette
  /** An answer to a query, for the program. */
  onReply(text: string): void
  /** Text that is now on the screen, in batches. */
  onDrawn(text: string): void
}

/** The terminal that a program talks to, shown or not. The page only mirrors it. */
export interface Screen {
  terminal: Terminal
  size(): TerminalSize
  /** Text that takes another terminal of the same size to this one's state. */
  snapshot(): string
  write(text: string): void
  /** Resolves when all that was written has been drawn. */
  settled(): Promise<void>
}

export function createScreen({ size, palette, onReply, onDrawn }: ScreenOptions): Screen {
  const terminal = new Terminal({
    ...size,
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    logLevel: 'off',
    windowsPty: process.platform === 'win32' ? { backend: 'conpty' } : {},
  })
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  ignoreHugeRepeats(terminal.parser)
  const restoreColours = trackColours(terminal.parser, palette, onReply)
  terminal.onData(onReply)

  let drawn = ''
  /** The start of a sequence whose end has not come. A page that attaches now needs it to make sense of the rest. */
  let unfinished = ''

  function flush(): void {
    const text = drawn
    if (text === '') return
    drawn = ''
    const between = internalsOf(terminal)._inputHandler._parser.currentState === GROUND_STATE
    const start = text.lastIndexOf('\x1b')
    const lastSequence = start < 0 ? unfinished + text : text.slice(start)
    unfinished = between ? '' : lastSequence.slice(0, MAX_UNFINISHED_CHARS)
    onDrawn(text)
  }
  // xterm parses in slices of 12 ms, and says so after each.
  terminal.onWriteParsed(flush)

  return {
    terminal,
    size: (): TerminalSize => ({ cols: terminal.cols, rows: terminal.rows }),
    snapshot: () => snapshotOf(terminal) + restoreColours() + unfinished,
    write(text: string): void {
      terminal.write(text, () => {
        drawn += text
      })
    },
    settled: () => new Promise<void>((resolve) => terminal.write('', resolve)),
  }
}
