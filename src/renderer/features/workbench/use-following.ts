import { atom, useAtomValue } from 'jotai'
import { useCallback, useEffect, useRef, useState } from 'react'
import { hostOf, onHost } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import type { SidePanelTab } from '../../state/side-panel.ts'
import { useWorkbenchFeed, workbenchAtom, workbenchWanted } from '../../state/workbench.ts'
import { showInDock } from '../dock/layout.ts'

/** Set once the latest artifact has gone well and a server answers. It differs for each artifact and server. */
const servedAtom = atom((get) => {
  const view = get(workbenchAtom)
  const server = view?.commands.findLast(({ url }) => url)
  if (!view || !server) return undefined
  const wentWell = view.settled === view.opened && !view.drafts.some(({ state }) => state === 'dropped')
  return wentWell ? `${view.opened} ${server.id}` : undefined
})

/** The id of the newest command that runs. */
const runningCommandAtom = atom((get) => get(workbenchAtom)?.commands.findLast(({ running }) => running)?.id)

/** Shows the terminal of an artifact's command, in the workspace's dock. */
export function showCommand(session: SessionView, command: string): void {
  showInDock(session, onHost(hostOf(session.id), command), { focus: false })
}

export interface Following {
  /** The action to show. Each click makes a new object, so the same action can be asked for again. */
  request?: { action: string }
  /** The user has chosen what to look at, so the panel stays until the next artifact. */
  onChoice(): void
}

interface Panel {
  tab: SidePanelTab | undefined
  /** Must keep its identity. */
  setTab(tab: SidePanelTab): void
}

/**
 * Has the side panel follow a session's artifacts: to the workbench as one begins, and to the preview when it serves.
 * The dock shows each command as it starts.
 */
export function useFollowing(session: SessionView, hasArtifacts: boolean, { tab, setTab }: Panel): Following {
  const [request, setRequest] = useState<Following['request']>()
  const hasChosen = useRef(false)
  const showWorkbench = useCallback(
    (action?: string) => {
      hasChosen.current = action !== undefined
      setRequest(action === undefined ? undefined : { action })
      setTab('workbench')
    },
    [setTab],
  )
  useWorkbenchFeed(session.id, hasArtifacts, showWorkbench)
  useEffect(() => workbenchWanted.subscribe(showWorkbench), [showWorkbench])

  const running = useAtomValue(runningCommandAtom)
  useEffect(() => {
    if (running !== undefined) showCommand(session, running)
  }, [running])

  const served = useAtomValue(servedAtom)
  useEffect(() => {
    if (served !== undefined && tab === 'workbench' && !hasChosen.current) setTab('preview')
  }, [served])

  return {
    request,
    onChoice() {
      hasChosen.current = true
    },
  }
}
