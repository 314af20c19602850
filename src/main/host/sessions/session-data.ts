import type { LiveFacts } from '#core/session/live.ts'
import { failureIfEndedNow, type SessionState, statusOf } from '#core/session/machine.ts'
import { COMMAND, type SessionRecord, type SessionView } from '#core/session/session.ts'
import { head } from '#core/text.ts'
import type { Bundle } from '../../system/bundle.ts'
import type { Paths } from '../../system/paths.ts'
import type { SettingsFile } from '../../system/settings/settings-file.ts'
import type { Catalog } from '../agents/catalog.ts'
import type { Models } from '../agents/models.ts'
import type { Environment } from '../processes/environment.ts'
import type { Tracker } from '../projects/changes/tracker.ts'
import type { Projects } from '../projects/projects.ts'
import type { Trust } from '../projects/trust/trust.ts'
import type { Store } from '../store/store.ts'
import type { Write } from '../store/writes.ts'
import type { Forks } from './forks.ts'
import type { Rules } from './rules.ts'
import type { Shells } from './terminals/shells.ts'

/** The window lists queued messages by their start. */
const QUEUE_PREVIEW_CHARS = 300

export interface SessionServices {
  store: Store
  catalog: Catalog
  models: Models
  rules: Rules
  settings: SettingsFile
  paths: Paths
  bundle: Bundle
  tracker: Tracker
  forks: Forks
  shells: Shells
  trust: Trust
  projects: Projects
  /** Those of `env` that hold the key with which Signalbox calls this agent's model. */
  secretVariables(agent: string, env: Environment): Promise<string[]>
}

export type SessionData = ReturnType<typeof createSessionData>

type Fields = Omit<SessionRecord, 'queue'>

/** A session's record and state: stored as they change, and announced once they are. */
export function createSessionData(
  { queue: _, ...fields }: SessionRecord,
  initial: SessionState,
  { store, projects }: { store: Store; projects: Projects },
  announce: (view: SessionView) => void,
) {
  let record: Fields = fields
  let state = initial
  let activity: string | undefined
  let live: LiveFacts = {}
  let version = 0
  let announced = 0
  let discarded = false

  /** A write for a session that is gone would bring it back, or fail for ever and hold up every write behind it. */
  function write(...writes: Write[]): void {
    if (!discarded) void store.write(...writes)
  }

  function view(): SessionView {
    const queue = state.queue.map(({ images, ...prompt }) => ({
      ...prompt,
      text: head(prompt.text, QUEUE_PREVIEW_CHARS),
      imageCount: images?.length,
    }))
    const workspace = projects.workspace(record.workspace)
    const project = projects.projectOf(workspace)
    return {
      ...record,
      project,
      branch: workspace.branch,
      queue,
      status: statusOf(state),
      approvals: state.approvals,
      activity,
      live,
    }
  }

  function publish(): void {
    const mine = ++version
    // Later in this task, so that one announcement covers everything that an event sets off.
    queueMicrotask(async () => {
      if (mine !== version) return
      const snapshot = view()
      // A disk that takes no writes must not hide that an agent has stopped.
      await store.unlessStalled()
      if (mine < announced) return
      announced = mine
      announce(snapshot)
    })
  }

  function update(changes: Partial<Fields>): void {
    record = { ...record, ...changes }
    // A workstream runs its commands again by itself, so they have nothing to continue.
    const isInTurn = state.turn === 'running' && record.agent !== COMMAND
    write({ op: 'session', record: isInTurn ? { ...record, failure: failureIfEndedNow(state) } : record })
    publish()
  }

  return {
    view,
    update,
    publish,
    write,
    record: () => record,
    state: () => state,
    isDiscarded: () => discarded,

    discard(): void {
      discarded = true
    },

    setState(next: SessionState): void {
      if (next.queue !== state.queue) write({ op: 'queue', session: record.id, queue: next.queue })
      if (next.turn === 'none') activity = undefined
      // A usage limit is the account's, so it outlasts the process.
      if (next.process === 'none') live = { limitResetsAt: live.limitResetsAt }
      const turned = next.turn !== state.turn
      const hasWorked = (turned && next.turn === 'none') || (state.process !== 'none' && next.process === 'none')
      state = next
      if (hasWorked) projects.refreshBranch(record.workspace)
      if (turned || next.failure !== record.failure) update({ failure: next.failure, updatedAt: Date.now() })
      else publish()
    },

    setLive(facts: LiveFacts): void {
      live = { ...live, ...facts }
      publish()
    },

    setActivity(tool: string | undefined): void {
      activity = tool
      publish()
    },
  }
}
