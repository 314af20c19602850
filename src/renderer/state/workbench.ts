import { atom, useAtomValue, useSetAtom } from 'jotai'
import { useEffect, useMemo } from 'react'
import type { CommandView, WorkbenchView } from '#core/contract/artifacts.ts'
import { createSignal } from '#core/signal.ts'
import { bridge } from './bridge.ts'

/** The workbench of the session on screen, once main has sent it. */
export const workbenchAtom = atom<WorkbenchView | undefined>(undefined)

/** The user asks for the workbench, perhaps at one action. */
export const workbenchWanted = createSignal<string | undefined>()

export function useCommand(id: string): CommandView | undefined {
  return useAtomValue(useMemo(() => atom((get) => get(workbenchAtom)?.commands.find((each) => each.id === id)), [id]))
}

/** Keeps `workbenchAtom` current, and calls `onOpen` for each artifact that is live. It must keep its identity. */
export function useWorkbenchFeed(session: string, enabled: boolean, onOpen: () => void): void {
  const setView = useSetAtom(workbenchAtom)
  useEffect(() => {
    if (!enabled) return
    let seen: number | undefined
    const unsubscribe = bridge.on('workbench', (view) => {
      if (view.session !== session) return
      setView(view)
      const isServing = seen === undefined && view.commands.some(({ url }) => url)
      if (isServing || view.opened > (seen ?? view.settled)) onOpen()
      seen = view.opened
    })
    void bridge.watchWorkbench({ session })
    return () => {
      unsubscribe()
      setView(undefined)
    }
  }, [session, enabled, onOpen, setView])
}
