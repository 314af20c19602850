import type { ITheme } from '@xterm/xterm'
import type { Palette } from '#core/contract/terminal.ts'

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']
const ANSI = [...HUES, ...HUES.map((hue) => `bright-${hue}`)]

const camelCase = (name: string) => name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase())
const inHex = (channel = '0') => Number(channel).toString(16).padStart(2, '0')

/** xterm takes plain colours, and only a property that uses a variable resolves its `light-dark()`. */
function resolveColour(inside: HTMLElement, variable: string): string {
  const probe = inside.appendChild(document.createElement('span'))
  probe.style.color = `var(--${variable})`
  const [red, green, blue] = getComputedStyle(probe).color.match(/\d+/g) ?? []
  probe.remove()
  return `#${inHex(red)}${inHex(green)}${inHex(blue)}`
}

export function readTheme(element: HTMLElement) {
  const colour = (variable: string) => resolveColour(element, variable)
  const palette: Palette = {
    foreground: colour('text'),
    background: colour('terminal-background'),
    ansi: ANSI.map((name) => colour(`terminal-${name}`)),
  }
  const { foreground, background, ansi } = palette
  const theme: ITheme = {
    ...Object.fromEntries(ANSI.map((name, index) => [camelCase(name), ansi[index]])),
    foreground,
    background,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: `${colour('accent')}55`,
    selectionInactiveBackground: `${colour('accent')}44`,
  }
  return { palette, theme, match: colour('waiting') }
}
