import { useAtom, useSetAtom } from 'jotai'
import { useCallback, useEffect, useState } from 'react'
import { type SidePanelRequest, type SidePanelTab, sidePanelRequestAtom } from '../../state/side-panel.ts'
import { heldShutAtom, type PanelRoom, usePanelRoom } from './room.ts'

/** Which tab a session's panel is open on. */
export interface PanelState {
  /** Missing while it is closed. */
  tab: SidePanelTab | undefined
  room: PanelRoom
  /** Keeps its identity. */
  setTab(tab: SidePanelTab): void
  /** For the user's own choice, which also decides whether panels open by themselves. */
  show(tab: SidePanelTab | undefined): void
  /** What a tab needs in order to fit the panel, and to take the focus when it was asked for. */
  propsOf(tab: SidePanelTab): { isWide: boolean; wantsFocus: boolean; onFocused(): void }
}

/** Keeps the panel's tab, and honours each `openSidePanel` for the session. */
export function usePanelState(session: string, onRequest?: (request: SidePanelRequest) => void): PanelState {
  const setHeldShut = useSetAtom(heldShutAtom)
  const [tab, setTab] = useState<SidePanelTab>()
  const [toFocus, setToFocus] = useState<SidePanelTab>()
  if (toFocus && toFocus !== tab) setToFocus(undefined)
  const onFocused = useCallback(() => setToFocus(undefined), [])
  const close = useCallback(() => setTab(undefined), [])
  const room = usePanelRoom(tab !== undefined, close)

  function show(next: SidePanelTab | undefined): void {
    setHeldShut(next ? undefined : 'hidden')
    setTab(next)
  }

  const [request, setRequest] = useAtom(sidePanelRequestAtom)
  useEffect(() => {
    if (request?.session !== session) return
    setRequest(undefined)
    onRequest?.(request)
    show(request.tab)
    setToFocus(request.tab)
  }, [request, session])

  const propsOf = (each: SidePanelTab) => ({ isWide: room.isWidened, wantsFocus: toFocus === each, onFocused })
  return { tab, room, setTab, show, propsOf }
}
