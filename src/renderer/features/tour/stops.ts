import { type AttemptSession, isInTurn } from '#core/session/attempt-group.ts'
import type { SessionView } from '#core/session/session.ts'
import type { WorkstreamView } from '#core/workstreams/view.ts'
import type { Screen } from '../../state/app.ts'
import type { SidePanelTab } from '../../state/side-panel.ts'

/** How the demo's tasks stand now. */
export interface Tasks {
  fix: SessionView
  page: SessionView
  group: string
  attempts: AttemptSession[]
  /** The attempt that the user has kept. */
  kept?: WorkstreamView
}

/** Where a stop of the tour is, and what it tells the user to do there. */
export interface Advice {
  screen: Screen
  tab?: SidePanelTab
  /** The names of controls are between asterisks. */
  text: string
  /** Nothing is left to press but Next. */
  isDone?: boolean
}

const screenOf = ({ id }: SessionView): Screen => ({ name: 'session', id })
const isBusy = (session: SessionView) => isInTurn(session) || session.queue.some(({ held }) => !held)

function approve({ fix }: Tasks): Advice {
  const screen = screenOf(fix)
  if (isBusy(fix)) {
    return { screen, text: 'Three tasks have started. This one asks before each command and edit: press *Allow*.' }
  }
  if (!fix.change) return { screen, text: 'It has changed nothing. Send it *again* to start over.' }
  return { screen, text: 'It has made its change, in a worktree of its own. Press *Next*.', isDone: true }
}

function review({ fix }: Tasks): Advice {
  const place = { screen: screenOf(fix), tab: 'changes' } as const
  if (!fix.change) return { ...place, text: 'Its changes are listed on the right, once you have allowed its edit.' }
  if (fix.reviewed === fix.change.digest)
    return { ...place, text: 'You have reviewed this change. Press *Next*.', isDone: true }
  return { ...place, text: 'Read its change on the right. Click a line’s number to comment, or tick *Viewed*.' }
}

function board(): Advice {
  const text = 'The other tasks went on meanwhile. The board sorts them all by what they wait for. Press *Next*.'
  return { screen: { name: 'board' }, text, isDone: true }
}

function preview({ page }: Tasks): Advice {
  const place = { screen: screenOf(page), tab: 'preview' } as const
  if (isBusy(page)) return { ...place, text: 'This task writes a page, and asks to start its server: press *Allow*.' }
  const text = 'Its server’s page is on the right. Change the number of mugs, then press *Next*.'
  return { ...place, text, isDone: true }
}

function compare({ group, attempts }: Tasks): Advice {
  const screen: Screen = { name: 'attempts', group }
  if (attempts.some(({ attempt }) => attempt.check?.state === 'passed')) {
    return { screen, text: 'Two attempts at one task, each checked. Press *Keep this one* under one that passed.' }
  }
  if (attempts.every(({ attempt }) => attempt.verdict === 'discarded')) {
    return { screen, text: 'Press *Undo* to bring the attempts back.' }
  }
  return { screen, text: 'Two attempts at one task. The project’s check runs on each when it has finished.' }
}

function choose(tasks: Tasks): Advice {
  const { kept } = tasks
  if (!kept?.session) return compare(tasks)
  const screen: Screen = { name: 'session', id: kept.session }
  if (kept.state === 'merged') {
    return { screen, text: 'It is merged into main. A real agent works the same way in your projects.', isDone: true }
  }
  if (kept.state === 'merging') return { screen, text: 'The merged result is checked before it reaches main.' }
  if (kept.problem) return { screen, text: 'It could not be merged. Press *Undo* to choose again.' }
  return { screen, text: 'The other attempt is put away. Press *Merge…* to bring this one into main.' }
}

export const STOPS = [
  { name: 'Approve', advise: approve },
  { name: 'Review', advise: review },
  { name: 'Board', advise: board },
  { name: 'Preview', advise: preview },
  { name: 'Attempts', advise: choose },
]
