import { atom, getDefaultStore, useAtomValue } from 'jotai'
import type { DockView } from '#core/contract/dock.ts'
import { visibleSessionsAtom } from './app.ts'
import { bridge } from './bridge.ts'
import { sessionsAtom } from './sessions.ts'

type Dock = Pick<DockView, 'terminals' | 'ports'>

const EMPTY: Dock = { terminals: [], ports: [] }

const store = getDefaultStore()

/** By workspace. Only those on the screen are kept up to date. */
const docksAtom = atom<ReadonlyMap<string, Dock>>(new Map())

/** As one text, so that it changes only when the workspaces do, and not with each update of a session. */
const visibleWorkspacesAtom = atom((get) =>
  get(visibleSessionsAtom)
    .flatMap((id) => get(sessionsAtom).get(id)?.workspace ?? [])
    .join('\0'),
)

export const dockOf = (workspace: string): Dock => store.get(docksAtom).get(workspace) ?? EMPTY

export function useDock(workspace: string): Dock {
  return useAtomValue(docksAtom).get(workspace) ?? EMPTY
}

/** Follows the docks of the sessions on the screen. For a window that is hidden, the host looks for no ports. */
export function followDocks(): void {
  function watch(): void {
    const workspaces = document.hidden ? [] : store.get(visibleWorkspacesAtom).split('\0').filter(Boolean)
    void bridge.watchDocks({ workspaces })
  }
  bridge.on('dock', (dock) => store.set(docksAtom, (all) => new Map(all).set(dock.workspace, dock)))
  store.sub(visibleWorkspacesAtom, watch)
  document.addEventListener('visibilitychange', watch)
}
