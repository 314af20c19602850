import type { IBufferCellPosition, ILink, ILinkProvider, Terminal } from '@xterm/xterm'
import { getDefaultStore } from 'jotai'
import { findPaths } from '#core/files/paths-in-text.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { locateFile, openClicked } from '../../state/files.ts'
import { sessionsAtom } from '../../state/sessions.ts'

/** How many rows of a wrapped line are read, above and below the pointer. No path is longer. */
const WRAPPED_ROWS = 4

/** The line that a row is part of, and the cell of each of its UTF-16 units. Cells count from 1, as xterm's links do. */
function lineAround({ buffer: { active } }: Terminal, row: number): { text: string; cells: IBufferCellPosition[] } {
  let [first, last] = [row, row]
  while (row - first < WRAPPED_ROWS && active.getLine(first)?.isWrapped) first--
  while (last - row < WRAPPED_ROWS && active.getLine(last + 1)?.isWrapped) last++

  let text = ''
  const cells: IBufferCellPosition[] = []
  for (let y = first; y <= last; y++) {
    const line = active.getLine(y)
    for (let x = 0; line && x < line.length; x++) {
      const cell = line.getCell(x)
      // The second half of a wide character has no width.
      if (!cell?.getWidth()) continue
      text += cell.getChars() || ' '
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 })
    }
  }
  return { text, cells }
}

/** A terminal that is not a session's own, such as that of an artifact's command, is part of the session on screen. */
function sessionOf(owner: string): string | null {
  const store = getDefaultStore()
  return store.get(sessionsAtom).has(owner) ? owner : store.get(shownSessionAtom)
}

/** Makes a link of each path in a terminal that is a file of the session's workspace. */
export function fileLinks(terminal: Terminal, owner: string): ILinkProvider {
  async function linksAround(row: number, session: string): Promise<ILink[]> {
    const { text, cells } = lineAround(terminal, row)
    const links = findPaths(text).map(async ({ path: named, line, start, end }): Promise<ILink[]> => {
      const path = await locateFile(session, named)
      const [first, last] = [cells[start], cells[end - 1]]
      if (path === null || !first || !last) return []
      const activate = (event: MouseEvent) => {
        if (event.button === 0 && !terminal.hasSelection()) openClicked(session, { path, line }, event)
      }
      return [{ text: named, range: { start: first, end: last }, activate }]
    })
    return (await Promise.all(links)).flat()
  }

  return {
    provideLinks(y, give) {
      const session = sessionOf(owner)
      if (session === null) give(undefined)
      else void linksAround(y - 1, session).then(give)
    },
  }
}
