import { useAtomValue, useSetAtom } from 'jotai'
import { Fragment, useEffect, useState } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import { SessionScreen } from '../features/sessions/session-screen.tsx'
import { screenAtom, shownSessionAtom, visibleSessionsAtom } from '../state/app.ts'

/** Brings the focus into the pane that has become the current one, unless it is there already. */
function focusPane(session: string): void {
  const pane = document.getElementById(`pane-${session}`)
  if (!pane || pane.contains(document.activeElement) || !document.activeElement?.closest('.panes, .sidebar')) return
  const field = pane.querySelector<HTMLElement>('.composer textarea') ?? pane.querySelector<HTMLElement>('textarea')
  field?.focus()
}

/** Becoming the current pane can open or close the side panel. That waits for the button to come up, or the click would miss. */
function Pane({ id, isCurrent, isSplit }: { id: string; isCurrent: boolean; isSplit: boolean }) {
  const setScreen = useSetAtom(screenAtom)
  const [isPressed, setPressed] = useState(false)

  function makeCurrent(): void {
    setPressed(false)
    if (!isCurrent) setScreen({ name: 'session', id })
  }

  return (
    <div
      className="pane-body"
      data-marked={isSplit && isCurrent}
      onPointerDownCapture={() => setPressed(!isCurrent)}
      onPointerLeave={() => isPressed && makeCurrent()}
      onPointerUpCapture={makeCurrent}
      onKeyDownCapture={makeCurrent}
      onFocusCapture={() => isPressed || makeCurrent()}
    >
      <SessionScreen id={id} />
    </div>
  )
}

/** One session, or two side by side. The side panel and the keys are for the one that was used last. */
export function Panes() {
  const sessions = useAtomValue(visibleSessionsAtom)
  const current = useAtomValue(shownSessionAtom)
  const isSplit = sessions.length > 1
  useEffect(() => {
    if (isSplit && current !== null) focusPane(current)
  }, [isSplit, current])
  return (
    <Group className="panes">
      {sessions.map((id, index) => (
        <Fragment key={id}>
          {index > 0 && <Separator className="separator" title="Resize the panes" />}
          <Panel id={`pane-${id}`} minSize="25%">
            <Pane id={id} isCurrent={id === current} isSplit={isSplit} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
