import { getDefaultStore } from 'jotai'
import { createElement } from 'react'
import type { Actions, CommandId } from '#core/commands.ts'
import { isAway } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Settings } from '#core/settings.ts'
import { dockActions } from '../features/dock/actions.tsx'
import { toggleTerminal } from '../features/dock/toggle.ts'
import { loadQuickOpen } from '../features/files/open-quickly.ts'
import { handOver, shownTabAtom, takeBack } from '../features/handoff/actions.ts'
import { exportSession } from '../features/history/export.tsx'
import { nextItem, openItem } from '../features/inbox/open-item.ts'
import { ShortcutList } from '../features/palette/shortcut-list.tsx'
import { requestActions } from '../features/pull-requests/actions.tsx'
import { openFind } from '../features/search/find.ts'
import { sessionActions } from '../features/sessions/session-actions.tsx'
import { finishActions } from '../features/worktrees/finish-actions.tsx'
import { offeredActions } from '../state/actions.ts'
import {
  leaveSessionAtom,
  overlayAtom,
  previousSessionAtom,
  type Screen,
  screenAtom,
  showBesideAtom,
  shownSessionAtom,
  sidebarOpenAtom,
  visibleSessionsAtom,
} from '../state/app.ts'
import { bridge } from '../state/bridge.ts'
import type { Tab } from '../state/session-tabs.ts'
import { agentOfAtom, companionAtom, sessionsAtom } from '../state/sessions.ts'
import { openSidePanel } from '../state/side-panel.ts'
import { workOfAtom } from '../state/workstreams.ts'
import { attempt, showError } from '../ui/toast.tsx'

/** By then the launch is over, and the first session is drawn. */
const PRELOAD_AFTER_MS = 3000

const store = getDefaultStore()

const show = (screen: Screen) => () => store.set(screenAtom, screen)
const showSession = (id: string) => store.set(screenAtom, { name: 'session', id })
const closeOverlay = () => store.set(overlayAtom, null)
const setTheme = (theme: Settings['theme']) => () => void attempt(bridge.setTheme({ theme }))

const loadPalette = () => import('../features/palette/palette.tsx').catch(() => undefined)

/** Keys that are typed while the palette loads go elsewhere, so it is loaded before it is asked for. */
export function preloadPalette(): void {
  setTimeout(() => requestIdleCallback(() => void loadPalette().then(loadQuickOpen)), PRELOAD_AFTER_MS)
}

async function openPalette(): Promise<void> {
  const loaded = await loadPalette()
  // Chromium remembers a failed import for as long as the page lives.
  if (!loaded) return showError('The palette could not be loaded. Reload the window, from the View menu.')
  store.set(overlayAtom, createElement(loaded.Palette, { actions: currentActions, onClose: closeOverlay }))
}

/** Moving between sessions and panes. */
function movingActions(): Actions {
  const shown = store.get(shownSessionAtom)
  const previous = store.get(previousSessionAtom)
  const other = store.get(visibleSessionsAtom).find((id) => id !== shown)
  const companion = shown === null ? undefined : store.get(companionAtom)
  const waiting = nextItem()
  const actions: Actions = { nextWaiting: waiting && (() => openItem(waiting)) }
  if (previous !== undefined) actions.lastSession = () => showSession(previous)
  if (companion !== undefined) actions.split = () => store.set(showBesideAtom, companion)
  if (other !== undefined) {
    actions.split = () => store.set(leaveSessionAtom, other)
    actions.otherPane = () => showSession(other)
  }
  return actions
}

function branchActions(session: SessionView): Actions {
  const placed = store.get(workOfAtom)(session)
  const { update, merge, cleanUp, discard } = placed ? finishActions(placed) : {}
  const { create, push, merge: mergeRequest, fixChecks, answerReview } = requestActions(session, placed)
  return { update, discard, fixChecks, answerReview, publish: create ?? push, finish: mergeRequest ?? merge ?? cleanUp }
}

export function currentActions(): Actions {
  const session = store.get(sessionsAtom).get(store.get(shownSessionAtom) ?? '')
  const inTurn = session?.status === 'working' || session?.status === 'waiting'
  const agent = session && store.get(agentOfAtom)(session.agent, session.id)
  const onlyTerminal = agent?.terminal
  const showTab = (tab: Tab) => (session && !onlyTerminal ? () => store.set(shownTabAtom, session, tab) : undefined)

  return {
    ...movingActions(),
    ...(session && sessionActions(session)),
    ...(session && branchActions(session)),
    ...(session && !onlyTerminal && dockActions(session)),
    newSession: show({ name: 'start', project: agent?.demo ? undefined : session?.project.folder }),
    project: session && show({ name: 'project', folder: session.project.folder }),
    board: show({ name: 'board' }),
    newWindow: () => void attempt(bridge.newWindow({ session: session?.id ?? null })),
    settings: show({ name: 'settings', page: 'general' }),
    agentSettings: show({ name: 'settings', page: 'agents' }),
    accountSettings: show({ name: 'settings', page: 'accounts' }),
    usage: show({ name: 'usage' }),
    permissionSettings: show({ name: 'settings', page: 'permissions' }),
    builderSettings: show({ name: 'settings', page: 'builder' }),
    storageSettings: show({ name: 'settings', page: 'storage' }),
    importHistory: show({ name: 'settings', page: 'import' }),
    exportMarkdown: session && !onlyTerminal ? () => void exportSession(session.id, 'md') : undefined,
    exportJson: session && !onlyTerminal ? () => void exportSession(session.id, 'json') : undefined,
    search: show({ name: 'search' }),
    find: session && !onlyTerminal ? () => openFind(session.id) : undefined,
    workstreams: show({ name: 'workstreams' }),
    inbox: show({ name: 'inbox' }),
    addons: show({ name: 'addons' }),
    palette: openPalette,
    shortcuts: () => store.set(overlayAtom, createElement(ShortcutList, { onClose: closeOverlay })),
    sidebar: () => store.set(sidebarOpenAtom, !store.get(sidebarOpenAtom)),
    terminal: session && (() => toggleTerminal(session)),
    transcript: showTab('transcript'),
    raw: showTab('raw'),
    handOver:
      session && agent?.ownTerminal && !isAway(session) ? () => void handOver(session.id, 'conversation') : undefined,
    takeBack: session && isAway(session) ? () => void takeBack(session.id) : undefined,
    stop: inTurn ? () => void attempt(bridge.stop({ session: session.id })) : undefined,
    darkTheme: setTheme('dark'),
    lightTheme: setTheme('light'),
    systemTheme: setTheme('system'),
    review: session && !onlyTerminal ? () => openSidePanel({ session: session.id, tab: 'changes' }) : undefined,
    ...offeredActions(),
  }
}

export function runCommand(id: CommandId): void {
  closeOverlay()
  currentActions()[id]?.()
}
