import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { type IParser, Terminal } from '@xterm/xterm'
import { ignoreHugeRepeats, SCROLLBACK_LINES } from '#core/terminal.ts'
import { openAddress } from '../../state/links.ts'
import { attempt } from '../../ui/toast.tsx'
import { floodAddon } from './flood.ts'

const FONT_SIZE = 12
/** Device attributes, status and position, and the state of a mode. */
const CSI_QUERIES = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
]
const COLOUR_CODES = [4, 10, 11, 12]

const fontFamily = () => getComputedStyle(document.documentElement).getPropertyValue('--mono')

/** xterm measures each character once, so the font must be there first: one letter for each of its files. */
export async function loadFont(): Promise<void> {
  await document.fonts.load(`${FONT_SIZE}px ${fontFamily()}`, 'aĀЖѠαạ').catch(() => {})
}

/** Main has answered already, and a second answer would reach the program as typing. */
function ignoreQueries(parser: IParser): void {
  for (const id of CSI_QUERIES) parser.registerCsiHandler(id, () => true)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  for (const code of COLOUR_CODES) parser.registerOscHandler(code, (data) => data.includes('?'))
}

/** xterm 6.0 goes on treating the view as scrolled up after the scrollback is erased, and sticks at the top. */
function followAfterErase(terminal: Terminal): void {
  for (const prefix of [undefined, '?']) {
    terminal.parser.registerCsiHandler({ prefix, final: 'J' }, ([what]) => {
      // Not `scrollToBottom`, which goes by the scroll bar's position, and that can be a frame behind.
      if (what === 3) Reflect.get(terminal, '_core')._bufferService.isUserScrolling = false
      return false
    })
  }
}

export function createXterm(container: HTMLElement, id: string): Terminal {
  const links = {
    activate(event: MouseEvent, url: string): void {
      if (event.button === 0 && !terminal.hasSelection()) void attempt(openAddress(url, id))
    },
    // A link's text need not be its address.
    hover: (_: MouseEvent, url: string) => container.setAttribute('title', url),
    leave: () => container.removeAttribute('title'),
  }
  const terminal = new Terminal({
    allowProposedApi: true,
    scrollback: SCROLLBACK_LINES,
    fontFamily: fontFamily(),
    fontSize: FONT_SIZE,
    macOptionClickForcesSelection: true,
    linkHandler: links,
    logLevel: 'off',
    windowsPty: navigator.userAgent.includes('Windows') ? { backend: 'conpty' } : {},
  })
  terminal.loadAddon(new WebLinksAddon(links.activate, links))
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  ignoreHugeRepeats(terminal.parser)
  ignoreQueries(terminal.parser)
  followAfterErase(terminal)
  terminal.open(container)
  terminal.loadAddon(floodAddon())
  return terminal
}
