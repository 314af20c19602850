import { sizeOf } from '#core/changes/size.ts'
import { messageOf } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import {
  advance,
  type Batch,
  halted,
  isDue,
  seenFrom,
  type Workstream,
  type WorkstreamEvent,
} from '#core/workstreams/batch.ts'
import { present } from '#core/workstreams/present.ts'
import { toStart } from '#core/workstreams/schedule.ts'
import type { BatchView, Standing } from '#core/workstreams/view.ts'
import type { Store } from '../store/store.ts'
import type { Write } from '../store/writes.ts'
import { changedFiles } from './diff.ts'
import { merge } from './merge.ts'
import { openRequest } from './open-request.ts'
import type { Overlaps } from './overlaps/overlaps.ts'
import { paced } from './overlaps/paced.ts'
import { prepare } from './prepare.ts'
import { catchUpWithDisk, glanceAt, standingOf } from './standing.ts'
import type { Step, StepNeeds } from './step.ts'
import { update } from './update.ts'
import { work } from './work.ts'
import { isCheckout } from './worktree.ts'

interface Activity {
  doing: string
  stop: AbortController
  done: Promise<void>
  /** The user sent the agent a message during a phase that is not the agent's. */
  told?: boolean
  tool?: string
}

const PHASES = {
  preparing: { run: prepare, doing: 'Preparing its worktree' },
  working: { run: work, doing: 'Working' },
  updating: { run: update, doing: 'Updating' },
  merging: {
    run: (step: Step) => (step.batch().options.pullRequests ? openRequest(step) : merge(step)),
    doing: 'Committing',
  },
}

const isBusy = (session?: SessionView) => session?.status === 'working' || session?.status === 'waiting'
/** A start in a worktree that is gone can fail before its "working" has been announced. */
const awaitsFolder = (session?: SessionView) => session?.failure?.kind === 'no-folder' && session.queue.length > 0

/** The write that stores a batch. It leaves out the workstreams that are the same as in `before`. */
export function batchWrite({ workstreams, ...batch }: Batch, before?: Batch): Write {
  const stored = new Set(before?.workstreams)
  const order = workstreams.map(({ spec }) => spec.id)
  const changed = workstreams.filter((workstream) => !stored.has(workstream))
  return { op: 'batch', change: { batch, order, changed } }
}

export interface BatchNeeds extends StepNeeds {
  store: Store
  overlaps: Overlaps
}

/** Carries out what the model of one batch decides. Each phase starts only once the way to it is committed. */
export interface BatchRunner {
  batch(): Batch
  view(): BatchView
  find(id: string): Workstream | undefined
  /** Resolves when the change is committed. */
  save(id: string, changes: Partial<Workstream>): Promise<void>
  /** One of its phases is running. */
  isActive(id: string): boolean
  /** Resolves when the phase that it is in has ended. */
  phaseEnd(id: string): Promise<void>
  /** Takes a new version of the batch, and starts what is due. */
  update(next: Batch): Promise<void>
  /** Applies an event to those of these workstreams that are not active, and starts what is due. */
  send(ids: string[], event: WorkstreamEvent): Promise<void>
  stop(ids: string[]): Promise<void>
  /** Looks again at the worktrees that are at rest, for what was done to them or to the base outside a phase. */
  refresh(): Promise<void>
  /** A branch is gone, so what was stacked on it has the batch's base again. */
  unstack(branch: string): Promise<void>
  /** Is told of a change to any session, and of the tool that it then used. */
  onSessionChange(session: string, tool?: string): void
  close(): Promise<void>
}

export function createBatchRunner(stored: Batch, needs: BatchNeeds, changed: () => void): BatchRunner {
  const { store, sessions, overlaps } = needs
  const { followed } = needs.pullRequests
  const active = new Map<string, Activity>()
  const closing = new AbortController()
  const unmeasured = new Set<string>()
  /** By workstream, how it stood at the last look, and the digest of the worktree then. */
  const looks = new Map<string, { standing: Standing; digest: string }>()
  let refreshing = Promise.resolve()
  let batch = stored

  const find = (id: string) => batch.workstreams.find(({ spec }) => spec.id === id)

  function sessionOf(id: string): SessionView | undefined {
    const found = sessions.get(id)
    return found.ok ? found.value.view() : undefined
  }

  function replace(next: Batch): Promise<void> {
    const written = store.write(batchWrite(next, batch))
    batch = next
    changed()
    return written
  }

  const change = (id: string, to: (workstream: Workstream) => Workstream) =>
    replace({ ...batch, workstreams: batch.workstreams.map((each) => (each.spec.id === id ? to(each) : each)) })
  const save = (id: string, changes: Partial<Workstream>) => change(id, (each) => ({ ...each, ...changes }))
  const apply = (id: string, event: WorkstreamEvent) =>
    void change(id, (each) => advance(each, event, batch, Date.now()))

  function stepFor(first: Workstream, signal: AbortSignal): Step {
    const { id } = first.spec
    return {
      ...needs,
      signal,
      batch: () => seenFrom(batch, find(id) ?? first),
      workstream: () => find(id) ?? first,
      save: (changes) => save(id, changes),
      say(doing) {
        const activity = active.get(id)
        if (activity) activity.doing = doing
        changed()
      },
    }
  }

  function finish({ spec: { id }, session }: Workstream, event: WorkstreamEvent): void {
    const activity = active.get(id)
    active.delete(id)
    const reason = activity?.stop.signal.reason
    // A quit leaves the record as a kill would.
    if (reason === 'quit' && event.type === 'halted') return
    apply(id, reason && event.type === 'halted' ? halted('stopped') : event)
    if (event.type === 'merged') overlaps.recheck()
    const next = find(id)
    if (reason === 'stopped' && next && isDue(next)) apply(id, halted('stopped'))
    const told = activity?.told || isBusy(sessionOf(session))
    if (told && !reason && event.type !== 'halted') apply(id, { type: 'told' })
    schedule()
  }

  function launch(workstream: Workstream): void {
    const { phase, spec } = workstream
    if (phase === 'queued') apply(spec.id, { type: 'started' })
    const { run, doing } =
      PHASES[phase === 'working' || phase === 'updating' || phase === 'merging' ? phase : 'preparing']
    const stop = new AbortController()
    const done = store
      .settled()
      .then(() => stop.signal.throwIfAborted())
      .then(() => run(stepFor(workstream, stop.signal)))
      .catch((error) => halted('failed', messageOf(error)))
      .then((event) => finish(workstream, event))
    active.set(spec.id, { doing, stop, done })
  }

  function schedule(): void {
    if (!closing.signal.aborted) for (const workstream of toStart(batch, new Set(active.keys()))) launch(workstream)
  }

  async function end(id: string, reason: 'stopped' | 'quit'): Promise<void> {
    const activity = active.get(id)
    const workstream = find(id)
    if (!activity || !workstream) return
    const own = [workstream.session, ...workstream.sideSessions].map(sessions.get)
    // First, or the stop would call off a wait for a limit that has to outlast a quit.
    for (const session of own)
      if (session.ok && session.value.view().status === 'paused') void session.value.close(reason)
    activity.stop.abort(reason)
    await Promise.all([activity.done, ...own.map((session) => session.ok && session.value.close(reason))])
  }

  const measuring = paced(async () => {
    for (const id of [...unmeasured]) {
      unmeasured.delete(id)
      const workstream = find(id)
      if (workstream?.phase !== 'working' || closing.signal.aborted) continue
      const diff = await changedFiles(needs.gitRunner, seenFrom(batch, workstream), workstream).then(
        sizeOf,
        () => workstream.diff,
      )
      if (find(id) === workstream && JSON.stringify(diff) !== JSON.stringify(workstream.diff)) void save(id, { diff })
    }
  }, closing.signal)

  async function look(id: string): Promise<void> {
    const workstream = find(id)
    if (!workstream || isDue(workstream) || closing.signal.aborted || !isCheckout(workstream.worktree)) return
    const own = seenFrom(batch, workstream)
    const request = followed.get(workstream.worktree)
    const glance = await glanceAt(needs.gitRunner, own, workstream)
    const digest = [glance.digest, request?.state, request?.head].join()
    if (looks.get(id)?.digest === digest) return
    const standing = await standingOf(needs.gitRunner, own, glance, request)
    const changes = await catchUpWithDisk(needs, own, workstream, glance)
    // A phase may have begun meanwhile, and what was seen is then out of date.
    if (find(id) !== workstream || closing.signal.aborted) return
    looks.set(id, { standing, digest })
    if (Object.keys(changes).length > 0) await save(id, changes)
    changed()
    schedule()
  }

  function refresh(): Promise<void> {
    // A worktree that git cannot read keeps what was last known of it. Its next merge says why.
    for (const { spec } of batch.workstreams) refreshing = refreshing.then(() => look(spec.id)).catch(() => {})
    return refreshing
  }

  return {
    refresh,

    async unstack(branch) {
      for (const { spec, stackedOn } of batch.workstreams)
        if (stackedOn === branch) await save(spec.id, { stackedOn: undefined })
    },

    batch: () => batch,
    view: () =>
      present(batch, {
        stepOf: (id) => active.get(id)?.doing,
        standingOf: (id) => looks.get(id)?.standing,
        pullRequestOf: followed.get,
        sessionOf,
      }),
    find,
    save,
    isActive: (id: string) => active.has(id),
    phaseEnd: async (id: string) => active.get(id)?.done,

    async update(next: Batch): Promise<void> {
      void replace(next)
      schedule()
      await store.settled()
    },

    async send(ids: string[], event: WorkstreamEvent): Promise<void> {
      for (const id of ids) if (!active.has(id)) apply(id, event)
      schedule()
      await store.settled()
    },

    async stop(ids: string[]): Promise<void> {
      const waiting = batch.workstreams.filter((each) => isDue(each) && !active.has(each.spec.id))
      for (const { spec } of waiting) if (ids.includes(spec.id)) apply(spec.id, halted('stopped'))
      await Promise.all(ids.map((id) => end(id, 'stopped')))
      await store.settled()
    },

    onSessionChange(session: string, tool?: string): void {
      const workstream = batch.workstreams.find(
        (each) => each.session === session || each.sideSessions.includes(session),
      )
      if (!workstream || closing.signal.aborted) return
      changed()
      if (workstream.session !== session || workstream.retired) return
      const { id } = workstream.spec
      const activity = active.get(id)
      const view = sessionOf(session)
      if (activity && workstream.phase === 'working') {
        // Files change while a tool runs, so its end is the time to look.
        if (activity.tool && activity.tool !== tool) {
          unmeasured.add(id)
          measuring.request()
        }
        activity.tool = tool
      } else if (isBusy(view) && activity) activity.told = true
      else if (isBusy(view) || (!activity && awaitsFolder(view))) {
        apply(id, { type: 'told' })
        schedule()
      }
    },

    async close(): Promise<void> {
      closing.abort()
      await Promise.all([measuring.settled(), refreshing, ...[...active.keys()].map((id) => end(id, 'quit'))])
    },
  }
}
