import { getDefaultStore } from 'jotai'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { putSessionAtom } from '../../state/sessions.ts'
import { windowAtom } from '../../state/window-atom.ts'
import { attempt } from '../../ui/toast.tsx'

/** The demo's tasks, and how far the user has been led through them. */
export interface Tour {
  /** The sessions that fix the bug and build the page. */
  fix: string
  page: string
  /** The group of attempts. */
  group: string
  stop: number
}

export const tourAtom = windowAtom<Tour | null>('tour', null)

/** Starts the demo's tasks and shows the first. Without git there is only that one, and no tour. */
export async function startTour(): Promise<void> {
  const started = await attempt(bridge.startDemo({}))
  if (!started.ok) return
  const store = getDefaultStore()
  for (const session of started.value) store.set(putSessionAtom, session)
  const [fix, page, contender] = started.value
  if (!fix) return
  const group = contender?.attempt?.group
  store.set(tourAtom, page && group ? { fix: fix.id, page: page.id, group, stop: 0 } : null)
  store.set(screenAtom, { name: 'session', id: fix.id })
}
