import type { ITerminalAddon, Terminal } from '@xterm/xterm'

/** Nobody reads text of which this many screens pass between two frames. */
const FLOOD_SCREENS = 2
/** Short enough for a flood to look fluid, and for its end to show in a blink. */
export const REST_MS = 50

interface Renderer {
  renderRows(start: number, end: number): void
}

/** Skips frames during a flood of output. Drawing each costs more than parsing the text, and slows the program. */
export function floodAddon(): ITerminalAddon {
  let resting: ReturnType<typeof setTimeout> | undefined

  function activate(terminal: Terminal): void {
    // xterm has no option for this. Its renderer exists once the terminal is open.
    const renderer: Renderer = Reflect.get(terminal, '_core')._renderService._renderer.value
    const renderRows = renderer.renderRows.bind(renderer)
    let scrolled = 0

    function wake(): void {
      resting = undefined
      terminal.refresh(0, terminal.rows - 1)
    }

    terminal.onScroll(() => scrolled++)
    renderer.renderRows = (start, end) => {
      if (resting !== undefined) return
      renderRows(start, end)
      if (scrolled > FLOOD_SCREENS * terminal.rows) resting = setTimeout(wake, REST_MS)
      scrolled = 0
    }
  }

  return { activate, dispose: () => clearTimeout(resting) }
}
