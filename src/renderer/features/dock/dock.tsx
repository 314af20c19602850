import './dock.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtom, useAtomValue } from 'jotai'
import { ChevronDown, ChevronUp, Plus, RotateCw, Square, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels'
import type { DockTerminal } from '#core/contract/dock.ts'
import type { SessionView } from '#core/session/session.ts'
import { usePaneName } from '../../state/app.ts'
import { useDock } from '../../state/docks.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { TerminalPane } from '../terminal/terminal-pane.tsx'
import { dockActions } from './actions.tsx'
import { focusComposer, focusWantedAtom, heightAtom, layoutsAtom, showInDock, shownTerminal } from './layout.ts'

/** Its bar and three lines. */
const MIN_HEIGHT = 96
/** What stays for the composer and the end of the transcript. */
const ROOM_ABOVE = 260
/** A request must be seen whole, so in a short window the dock gives way to it. */
const ROOM_FOR_REQUEST = 440

/** An artifact's command runs once, so nothing offers to start it again. */
const PROGRAMS = {
  shell: { program: 'shell' },
  run: { program: 'run command' },
  server: { program: 'server' },
  command: { guest: 'the command' },
} as const

/** It is left out where its action does not apply. */
function Action({ label, action, children }: { label: string; action?: () => void; children: ReactNode }) {
  if (!action) return null
  return (
    <Button look="icon" aria-label={label} title={label} onClick={action}>
      {children}
    </Button>
  )
}

const hasFailed = ({ state }: DockTerminal) => state.type === 'failed' || (state.type === 'exited' && state.code !== 0)

interface DockProps {
  session: SessionView
  terminals: DockTerminal[]
  shown: DockTerminal
  isOpen: boolean
}

function Dock({ session, terminals, shown, isOpen }: DockProps) {
  const [focusWanted, setFocusWanted] = useAtom(focusWantedAtom)
  const actions = dockActions(session)
  const label = usePaneName(session.id, 'Terminal')
  const list = useRef<HTMLDivElement>(null)
  useEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [shown.id])

  return (
    <Tabs.Root className="terminal-dock" value={isOpen ? shown.id : null}>
      <div className="terminal-dock-bar row">
        <Tabs.List ref={list} className="tabs" aria-label="Terminals">
          {terminals.map((terminal) => (
            <Tabs.Tab
              key={terminal.id}
              value={terminal.id}
              title={terminal.name}
              onClick={() => showInDock(session, terminal.id, { focus: true })}
            >
              {hasFailed(terminal) && <Dot tone="bad" label="Failed" />}
              <span className="ellipsis">{terminal.name}</span>
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Action label="New terminal" action={actions.newTerminal}>
          <Plus />
        </Action>
        <span className="grow" />
        {isOpen && (
          <>
            <Action label={`Restart ${shown.name}`} action={actions.restartTerminal}>
              <RotateCw />
            </Action>
            <Action label={`Stop ${shown.name}`} action={actions.stopTerminal}>
              <Square />
            </Action>
            <Action label={`Close ${shown.name}`} action={actions.closeTerminal}>
              <X />
            </Action>
          </>
        )}
        <Action label={isOpen ? 'Hide the terminals' : 'Show the terminals'} action={actions.dock}>
          {isOpen ? <ChevronDown /> : <ChevronUp />}
        </Action>
      </div>
      {isOpen && (
        <Tabs.Panel key={shown.id} value={shown.id} className="terminal-dock-screen" tabIndex={-1}>
          <TerminalPane
            id={shown.id}
            label={label}
            {...PROGRAMS[shown.kind]}
            takesFocus={focusWanted?.session === session.id && focusWanted.terminal === shown.id}
            onFocused={() => setFocusWanted(undefined)}
          />
        </Tabs.Panel>
      )}
    </Tabs.Root>
  )
}

/** A shell that exits takes its tab, and the focus, with it. */
function useFocusRescue(session: string, shown: string | undefined): void {
  const before = useRef(shown)
  useEffect(() => {
    const hasGone = before.current !== undefined && before.current !== shown
    before.current = shown
    if (hasGone && document.activeElement === document.body) focusComposer(session)
  }, [session, shown])
}

interface Props {
  session: SessionView
  /** What is above needs all the room. */
  isHidden: boolean
  children: ReactNode
}

/** Puts the terminals of a session's workspace under its transcript. With no terminal there is no dock. */
export function WithDock({ session, isHidden, children }: Props) {
  const { terminals } = useDock(session.workspace)
  const layout = useAtomValue(layoutsAtom)[session.id]
  const [height, setHeight] = useAtom(heightAtom)
  const shown = isHidden ? undefined : shownTerminal(terminals, layout)
  const isOpen = layout?.isOpen === true
  const dock = shown && <Dock session={session} terminals={terminals} shown={shown} isOpen={isOpen} />
  const handle = usePanelRef()
  const isAsked = session.approvals.length > 0
  const roomAbove = isAsked ? ROOM_FOR_REQUEST : ROOM_ABOVE
  useFocusRescue(session.id, shown?.id)
  useEffect(() => {
    // Once the request is answered, and the group has taken its new limits, the dock has its own height again.
    const frame = requestAnimationFrame(() => isAsked || handle.current?.resize(height))
    return () => cancelAnimationFrame(frame)
  }, [isAsked])

  function rememberHeight(): void {
    // The panel has its new height only after the group's own update.
    requestAnimationFrame(() => handle.current && setHeight(Math.round(handle.current.getSize().inPixels)))
  }

  return (
    <>
      <Group
        className="with-dock"
        orientation="vertical"
        onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && rememberHeight()}
      >
        <Panel id={`above-dock-${session.id}`} className="above-dock" minSize={dock && isOpen ? roomAbove : 0}>
          {children}
        </Panel>
        {dock && isOpen && (
          <>
            <Separator className="separator across" title="Resize the terminals" />
            <Panel
              id={`dock-${session.id}`}
              panelRef={handle}
              defaultSize={height}
              minSize={MIN_HEIGHT}
              groupResizeBehavior="preserve-pixel-size"
            >
              {dock}
            </Panel>
          </>
        )}
      </Group>
      {!isOpen && dock}
    </>
  )
}
