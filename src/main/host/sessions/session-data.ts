import { type ConsoleRecord, consoleLine } from '#core/log.ts'
import type { HandedView, Handoff } from '#core/session/handoff.ts'
import type { LiveFacts } from '#core/session/live.ts'
import { failureIfEndedNow, restingState, type SessionState, statusOf } from '#core/session/machine.ts'
import { COMMAND, type SessionRecord, type SessionView } from '#core/session/session.ts'
import { head } from '#core/text.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import { type Followed, holderOf } from '../projects/forge/followed.ts'
import type { Projects } from '../projects/projects.ts'
import type { Store } from '../store/store.ts'
import type { Write } from '../store/writes.ts'

/** The window lists queued messages by their start. */
const QUEUE_PREVIEW_CHARS = 300

type Fields = Omit<SessionRecord, 'queue'>

/** A session's record and state: stored as they change, and announced once they are. */
export interface SessionData {
  view(): HandedView
  record(): Fields
  recordWithQueue(): SessionRecord
  update(changes: Partial<Fields>): void
  state(): SessionState
  setState(next: SessionState): void
  setLive(facts: LiveFacts): void
  /** A limit whose time has passed must not be taken for that of the next failure. */
  forgetPastLimit(): void
  setActivity(tool: string | undefined): void
  setHandoff(handoff: Handoff | undefined): void
  /** Announces the view, once what has been written so far is committed. */
  publish(): void
  write(...writes: Write[]): void
  /** Logs a record in a run of its own. No other run may be open. */
  logAlone(record: ConsoleRecord): void
  /** Keeps the session from opening a run until some other work has ended, such as an import that has one open. */
  holdUntil(work: Promise<unknown>): void
  /** Resolves when every hold so far has ended. */
  whenReleased(): Promise<void>
  discard(): void
  isDiscarded(): boolean
}

export interface SessionDataNeeds {
  store: Store
  projects: Projects
  followed: Followed
}

export function createSessionData(
  { queue, ...fields }: SessionRecord,
  { store, projects, followed }: SessionDataNeeds,
  announce: (view: SessionView) => void,
): SessionData {
  let record: Fields = fields
  let state = restingState(queue, fields.failure)
  let handoff: Handoff | undefined
  let released = Promise.resolve()
  let activity: string | undefined
  let live: LiveFacts = {}
  let version = 0
  let announced = 0
  let discarded = false
  let lastView: { sources: unknown[]; view: HandedView } | undefined

  /** A write for a session that is gone would bring it back, or fail for ever and hold up every write behind it. */
  function write(...writes: Write[]): void {
    if (!discarded) void store.write(...writes)
  }

  /** Lists of thousands of sessions are asked for often, and nearly all of them are as they were. */
  function view(): HandedView {
    const workspace = projects.workspace(record.workspace)
    const project = projects.projectOf(workspace)
    const pullRequest = followed.get(holderOf(workspace, record.id))
    const sources = [record, state, activity, live, handoff, workspace, project.name, pullRequest]
    if (lastView?.sources.every((source, at) => source === sources[at])) return lastView.view

    const queue = state.queue.map(({ images, ...prompt }) => ({
      ...prompt,
      text: head(prompt.text, QUEUE_PREVIEW_CHARS),
      imageCount: images?.length,
    }))
    const view = {
      ...record,
      project,
      branch: workspace.branch,
      pullRequest,
      queue,
      status: statusOf(state),
      approvals: state.approvals,
      activity,
      live,
      handoff,
    }
    lastView = { sources, view }
    return view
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
    const failure = failureIfEndedNow(state)
    const isAtWork = failure !== state.failure && record.agent !== COMMAND
    write({ op: 'session', record: isAtWork ? { ...record, failure } : record })
    publish()
  }

  return {
    view,
    update,
    publish,
    write,
    record: () => record,
    recordWithQueue: () => ({ ...record, queue: state.queue }),
    whenReleased: () => released,
    state: () => state,
    isDiscarded: () => discarded,

    holdUntil(work) {
      released = Promise.allSettled([released, work]).then(() => {})
    },

    logAlone(logged) {
      const session = record.id
      const ts = Date.now()
      write(
        { op: 'begin-run', session, format: plainText.id },
        { op: 'append', session, lines: [consoleLine(logged, ts)] },
        { op: 'end-run', session, exit: { type: 'exit', reason: 'idle' }, ts },
      )
    },

    setHandoff(next) {
      handoff = next
      publish()
    },

    discard() {
      discarded = true
    },

    setState(next) {
      if (next.queue !== state.queue) write({ op: 'queue', session: record.id, queue: next.queue })
      if (next.turn === 'none') activity = undefined
      // A usage limit is the account's, so it outlasts the process.
      if (next.process === 'none') live = { limitResetsAt: live.limitResetsAt }
      const turned = next.turn !== state.turn
      const hasWorked = (turned && next.turn === 'none') || (state.process !== 'none' && next.process === 'none')
      const endsDifferently = failureIfEndedNow(next) !== failureIfEndedNow(state)
      state = next
      if (hasWorked) projects.refreshBranch(record.workspace)
      if (turned || next.failure !== record.failure) update({ failure: next.failure, updatedAt: Date.now() })
      else if (endsDifferently) update({})
      else publish()
    },

    setLive(facts) {
      live = { ...live, ...facts }
      publish()
    },

    forgetPastLimit() {
      if ((live.limitResetsAt ?? 0) <= Date.now()) live = { ...live, limitResetsAt: undefined }
    },

    setActivity(tool) {
      activity = tool
      publish()
    },
  }
}
