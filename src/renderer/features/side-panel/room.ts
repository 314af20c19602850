import { atom, getDefaultStore } from 'jotai'
import { useEffect, useState } from 'react'
import { sidebarOpenAtom } from '../../state/app.ts'

/** In a narrow window the transcript needs the room, so the panel waits to be asked for. */
const WIDE = matchMedia('(min-width: 1200px)')

/** Widths are remembered by id: one that was chosen for a wide window would crowd a narrow one. */
const SIZES = {
  wide: { usual: { id: 'panel', defaultSize: '36%' }, widened: { id: 'panel-widened', defaultSize: '58%' } },
  narrow: {
    usual: { id: 'panel-narrow', defaultSize: '33%' },
    widened: { id: 'panel-narrow-widened', defaultSize: '62%' },
  },
}

const store = getDefaultStore()

/** Why the panel does not open by itself. The user's wish outlasts a change of width. */
export const heldShutAtom = atom<'hidden' | 'narrow' | undefined>(WIDE.matches ? undefined : 'narrow')
// Not in an effect: the window is also resized while no session is shown.
WIDE.addEventListener('change', () => {
  if (store.get(heldShutAtom) !== 'hidden') store.set(heldShutAtom, WIDE.matches ? undefined : 'narrow')
})

export interface PanelRoom {
  size: { id: string; defaultSize: string }
  isWidened: boolean
  toggleWidth(): void
}

/** How much of the window the panel takes. `onCramped` is called when the window becomes narrow, and must keep its identity. */
export function usePanelRoom(isOpen: boolean, onCramped: () => void): PanelRoom {
  const [isWidened, setWidened] = useState(false)
  const [isWindowWide, setWindowWide] = useState(WIDE.matches)
  if (isWidened && !isOpen) setWidened(false)

  useEffect(() => {
    function follow(): void {
      setWindowWide(WIDE.matches)
      if (!WIDE.matches) onCramped()
    }
    WIDE.addEventListener('change', follow)
    return () => WIDE.removeEventListener('change', follow)
  }, [onCramped])

  // In a narrow window the room comes from the sidebar, so that the transcript and its questions stay in sight.
  useEffect(() => {
    if (!isWidened || isWindowWide || !store.get(sidebarOpenAtom)) return
    store.set(sidebarOpenAtom, false)
    return () => store.set(sidebarOpenAtom, true)
  }, [isWidened, isWindowWide])

  const sizes = isWindowWide ? SIZES.wide : SIZES.narrow
  return { size: isWidened ? sizes.widened : sizes.usual, isWidened, toggleWidth: () => setWidened(!isWidened) }
}
