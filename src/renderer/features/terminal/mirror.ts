import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import type { TerminalSize, TerminalState, TerminalUpdate } from '#core/contract/terminal.ts'
import { MAX_SIZE, MIN_SIZE } from '#core/terminal.ts'
import { bridge } from '../../state/bridge.ts'
import { onTerminalUpdate } from '../../state/events.ts'
import { fileLinks } from './file-links.ts'
import { connectInput } from './input.ts'
import { readTheme } from './theme.ts'
import { createXterm } from './xterm.ts'

/** Each new width wraps the whole scrollback again, in main too, so a drag is followed in steps. */
const RESIZE_MS = 50

/** `elsewhere`: another window or pane has attached to the terminal since this one did. */
export type MirrorState = TerminalState | { type: 'elsewhere' }

interface MirrorEvents {
  onState(state: MirrorState): void
  onFind(): void
}

export interface Mirror {
  /** Shows the terminal here, also if another window has taken it. */
  attach(): Promise<void>
  focus(): void
  setScreenReader(on: boolean): void
  onMatches: SearchAddon['onDidChangeResults']
  /** Upwards is the usual way: the newest output is at the bottom. */
  find(text: string, direction: 'up' | 'down', incremental?: boolean): void
  endFind(): void
  dispose(): void
}

/** Shows in `container` the screen that the host keeps for a terminal. */
export function createMirror(container: HTMLElement, id: string, { onState, onFind }: MirrorEvents): Mirror {
  const terminal = createXterm(container, id)
  const fit = new FitAddon()
  const search = new SearchAddon()
  const disposed = new AbortController()
  const { signal } = disposed
  let colours = applyTheme()
  let view: string | undefined
  let resizing: number | undefined

  function applyTheme() {
    const read = readTheme(container)
    terminal.options.theme = read.theme
    void bridge.setTerminalPalette({ palette: read.palette })
    return read
  }

  function fittingSize(): TerminalSize {
    const proposed = fit.proposeDimensions()
    const within = (side: 'cols' | 'rows') =>
      Math.min(Math.max(proposed?.[side] || terminal[side], MIN_SIZE[side]), MAX_SIZE[side])
    return { cols: within('cols'), rows: within('rows') }
  }

  async function attach(): Promise<void> {
    view = crypto.randomUUID()
    const attached = await bridge.attachTerminal({ terminal: id, view, size: fittingSize() })
    if (!attached.ok) onState({ type: 'failed', message: attached.error })
  }

  function detach(): void {
    if (view) void bridge.detachTerminal({ view })
    view = undefined
  }

  /** A hidden window's timers are slowed, and so would its acknowledgements be. */
  const followVisibility = () => (document.hidden ? detach() : void attach())

  function apply(update: TerminalUpdate, to: string): void {
    switch (update.type) {
      case 'output':
        terminal.write(update.text, () => void bridge.acknowledgeTerminal({ view: to, chars: update.text.length }))
        break
      case 'size':
        terminal.write('', () => signal.aborted || terminal.resize(update.size.cols, update.size.rows))
        break
      case 'state':
        onState(update.state)
        break
      case 'replaced':
        view = undefined
        onState({ type: 'elsewhere' })
        break
      case 'dropped':
        void attach()
    }
  }

  function resize(): void {
    resizing = undefined
    if (view) void bridge.resizeTerminal({ terminal: id, size: fittingSize() })
  }

  terminal.loadAddon(fit)
  terminal.loadAddon(search)
  terminal.registerLinkProvider(fileLinks(terminal, id))
  connectInput(terminal, id, onFind, signal)
  const unsubscribe = onTerminalUpdate((update, to) => {
    if (to === view) apply(update, to)
  })
  const observer = new ResizeObserver(() => {
    resizing ??= window.setTimeout(resize, RESIZE_MS)
  })
  observer.observe(container)
  // Its cells change size with the zoom and from one display to another.
  for (const screen of container.getElementsByClassName('xterm-screen')) observer.observe(screen)
  const onTheme = () => {
    colours = applyTheme()
  }
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', onTheme, { signal })
  document.addEventListener('visibilitychange', followVisibility, { signal })
  window.addEventListener('pagehide', detach, { signal })
  followVisibility()

  return {
    attach,
    focus: () => terminal.focus(),
    setScreenReader(on: boolean): void {
      terminal.options.screenReaderMode = on
    },
    onMatches: search.onDidChangeResults,

    find(text: string, direction: 'up' | 'down', incremental = false): void {
      const { match } = colours
      const decorations = {
        matchBorder: match,
        matchOverviewRuler: match,
        activeMatchColorOverviewRuler: match,
      }
      search[direction === 'up' ? 'findPrevious' : 'findNext'](text, { decorations, incremental })
    },
    endFind: () => search.clearDecorations(),

    dispose(): void {
      disposed.abort()
      detach()
      unsubscribe()
      observer.disconnect()
      clearTimeout(resizing)
      terminal.dispose()
    },
  }
}
