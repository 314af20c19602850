import { getDefaultStore } from 'jotai'
import { useRef } from 'react'
import type { GroupImperativeHandle, GroupProps, Layout } from 'react-resizable-panels'
import { windowAtom } from '../state/window-atom.ts'

/** The panel that takes whatever room the others leave. */
export const MAIN_PANEL = 'main'
export const SIDEBAR_WIDTH = 264

/** In pixels, by panel id: a share of the window would change with the window and with the panels beside it. */
const widthsAtom = windowAtom<Record<string, number>>('panel-widths', { sidebar: SIDEBAR_WIDTH })

const store = getDefaultStore()

const sidesOf = (layout: Layout) => Object.entries(layout).filter(([id]) => id !== MAIN_PANEL)

/** How many pixels one percent of the layout is. */
const unitOf = (layout: Layout) =>
  Object.keys(layout).reduce((sum, id) => sum + (document.getElementById(id)?.offsetWidth ?? 0), 0) / 100

function remember(layout: Layout): void {
  const unit = unitOf(layout)
  const widths = sidesOf(layout).map(([id, share]) => [id, Math.round(share * unit)])
  store.set(widthsAtom, { ...store.get(widthsAtom), ...Object.fromEntries(widths) })
}

function restore(group: GroupImperativeHandle): void {
  const layout = group.getLayout()
  const unit = unitOf(layout)
  const widths = store.get(widthsAtom)
  if (unit === 0 || !sidesOf(layout).some(([id]) => widths[id])) return
  const wanted = { ...layout }
  for (const [id, share] of sidesOf(layout)) wanted[id] = widths[id] ? widths[id] / unit : share
  wanted[MAIN_PANEL] = sidesOf(wanted).reduce((rest, [, share]) => rest - share, 100)
  if (wanted[MAIN_PANEL] > 0) group.setLayout(wanted)
}

/** Props that keep each panel at the width that it was dragged to, as panels come and go and the window is resized. */
export function usePanelWidths(): Pick<GroupProps, 'groupRef' | 'onLayoutChanged'> {
  const groupRef = useRef<GroupImperativeHandle>(null)
  const shape = useRef('')
  return {
    groupRef,
    onLayoutChanged(layout, { isUserInteraction }) {
      const before = shape.current
      shape.current = [innerWidth, ...Object.keys(layout)].join()
      if (isUserInteraction) remember(layout)
      // Runs after the group has finished its own update, and before that is painted.
      else if (shape.current !== before) queueMicrotask(() => groupRef.current && restore(groupRef.current))
    },
  }
}
