import './terminal.css'
import { bridge } from '../../state/bridge.ts'
import { readTheme } from './theme.ts'

/** For a program that starts before its terminal is drawn: it asks for the colours once, as it starts. */
export async function announcePalette(): Promise<void> {
  const element = Object.assign(document.createElement('div'), { className: 'terminal-view' })
  document.body.append(element)
  const { palette } = readTheme(element)
  element.remove()
  await bridge.setTerminalPalette({ palette })
}
