import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { BoundedMap } from '#core/bounded-map.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { type Overlap, overlapKey } from '#core/worktrees/overlap.ts'
import { placeInside } from '../../../system/files/folder.ts'
import type { Paths } from '../../../system/paths.ts'
import type { Catalog } from '../../agents/catalog.ts'
import type { Tracker } from '../../projects/changes/tracker.ts'
import { writingTo } from '../../projects/git/object-folders.ts'
import { openRepository, type Repository } from '../../projects/git/repository.ts'
import type { Resting } from '../../sessions/resting.ts'
import { turnControlsOf } from '../../sessions/session.ts'
import type { Sessions } from '../../sessions/sessions.ts'
import type { Store } from '../../store/store.ts'
import { branchOf, type Checkout, committedOnBranch, locateCheckout, readWork, type Work } from './checkout.ts'
import { compareSides, type Side } from './compare.ts'
import { paced } from './paced.ts'
import { createTrials } from './trial-merge.ts'
import { takeUpdates, traceEdits, type Watched } from './watchlist.ts'

/** Every two are compared. Beyond these, the one that began work longest ago is dropped. */
const MAX_WATCHED = 200
/** For one checkout, or for the comparisons of one repository. A warning that comes later is of little use. */
const DEADLINE_MS = 30_000
/** Each look stores the files that have changed. After these many, all that is dropped and each checkout is read anew. */
const LOOKS_PER_SWEEP = 20

/** A command can write for minutes before it ends or prints. While one runs, its files are looked at this often. */
const RUNNING_LOOK_MS = 2000

type Located = Watched & { checkout: Checkout }

export interface Overlaps {
  list(): Overlap[]
  /** Gives the whole list, whenever it differs. */
  onChange(listener: (overlaps: Overlap[]) => void): () => void
  /** Resolves when all that has happened so far has been looked at. */
  settled(): Promise<void>
  /** Looks again at those that have a warning, after something that no session did: a merge, a commit, a cleanup. */
  recheck(): void
  close(): Promise<void>
}

interface OverlapNeeds {
  sessions: Sessions
  resting: Pick<Resting, 'isPutAway'>
  store: Store
  catalog: Catalog
  tracker: Tracker
  paths: Paths
}

/** Finds the sessions that change the same files. It looks only when one has done something, and only if it has company. */
export function watchOverlaps({ sessions, resting, store, catalog, tracker, paths }: OverlapNeeds): Overlaps {
  const watched = new BoundedMap<string, Watched>(MAX_WATCHED)
  const trials = createTrials()
  const changed = createSignal<Overlap[]>()
  const closing = new AbortController()
  const looks = paced(look, closing.signal)
  /** The sessions whose files may have changed since the last look began. */
  const changedSessions = new Set<string>()
  /** Holds the objects of uncommitted work and of trial merges, which no repository should gain by being looked at. */
  const scratch = join(paths.data, 'overlaps')
  const sweep = () => rm(scratch, { recursive: true, force: true }).catch(() => {})
  /** The sessions in which a step or a plain command is running. */
  const running = new Set<string>()
  let nextLook: NodeJS.Timeout | undefined
  let looked = 0
  let overlaps: Overlap[] = []

  /** Warnings are a courtesy: a folder that git cannot read has none, and its Changes tab says why. */
  async function inRepository<T>(folder: string, work: (repository: Repository) => Promise<T>): Promise<T | undefined> {
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(DEADLINE_MS)])
    try {
      const opened = await openRepository(folder, await catalog.loginEnvironment(), signal)
      return opened.ok ? await work(await writingTo(opened.value, scratch)) : undefined
    } catch {
      return undefined
    }
  }

  async function locate(repository: Repository): Promise<Checkout | undefined> {
    const checkout = await locateCheckout(repository)
    // Signalbox merges on a detached HEAD of its own, which by design holds the work of others.
    const isOurs = checkout.linked && (await placeInside(paths.data, checkout.top)) !== undefined
    return isOurs && (await branchOf(repository)) === undefined ? undefined : checkout
  }

  /** Work in a worktree waits to be merged. In the main checkout, a session counts until its agent has gone. */
  function counts(each: Watched): each is Located {
    const session = sessions.get(each.id)
    if (!each.checkout || !session.ok || session.value.view().archived) return false
    if (each.checkout.linked || resting.isPutAway(each.id)) return true
    return turnControlsOf(session.value)?.hasProcess() === true
  }

  /**
   * A worktree also holds the merged work of others, and in the main checkout the user writes too.
   * In a checkout that sessions share, only an edit step tells who wrote.
   */
  async function ownFiles(each: Located, work: Work, alone: boolean): Promise<Set<string> | undefined> {
    if (alone && each.checkout.linked) {
      each.changed ??= await inRepository(each.checkout.top, committedOnBranch)
      return each.changed && new Set([...each.changed, ...work.uncommitted])
    }
    await traceEdits(each, each.checkout)
    if (!alone) return each.edited
    each.changed ??= (await tracker.list({ id: each.id, folder: each.folder }, 'session')).files
      .filter(({ uncommitted }) => uncommitted)
      .flatMap(({ path, renamedFrom = path }) => [path, renamedFrom])
      .map((path) => each.checkout.prefix + path)
    return new Set([...each.edited, ...each.changed])
  }

  /** Attempts at one task are meant to change the same files, and only one of them is merged. */
  function isBetweenAttempts(overlap: Overlap): boolean {
    const [one, other] = overlap.sessions.map(sessions.get).map((each) => each.ok && each.value.record().attempt?.group)
    return Boolean(one) && one === other
  }

  async function lookAtRepository(members: Located[]): Promise<Overlap[]> {
    const sides: Side[] = []
    for (const [top, sharing] of Map.groupBy(members, ({ checkout }) => checkout.top)) {
      const known = sharing.every(({ work }) => work) ? sharing[0]?.work : undefined
      const work = known ?? (await inRepository(top, readWork))
      if (!work) continue
      for (const each of sharing) {
        each.work = work
        sides.push({
          session: each.id,
          checkout: each.checkout,
          work,
          own: await ownFiles(each, work, sharing.length === 1),
        })
      }
    }
    const [first, second] = sides
    if (!first || !second) return []
    const found = await inRepository(first.checkout.top, ({ git }) => compareSides(git, trials, sides))
    if (found) return found.filter((overlap) => !isBetweenAttempts(overlap))
    // Git ran out of time. Its answers so far are remembered, so the next look gets further.
    return overlaps.filter((overlap) => overlap.sessions.every((id) => members.some((each) => each.id === id)))
  }

  async function look(): Promise<void> {
    const all = [...watched.values()]
    const isSweepDue = looked++ % LOOKS_PER_SWEEP === 0
    if (isSweepDue) await sweep()
    for (const each of all) if (isSweepDue || changedSessions.has(each.id)) each.work = each.changed = undefined
    changedSessions.clear()
    if (all.length > 1) {
      for (const each of all) {
        if (each.checkout === undefined) each.checkout = (await inRepository(each.folder, locate)) ?? null
      }
    }
    const found: Overlap[] = []
    for (const members of Map.groupBy(all.filter(counts), ({ checkout }) => checkout.common).values()) {
      if (members.length > 1) found.push(...(await lookAtRepository(members).catch(() => [])))
    }
    if (closing.signal.aborted || found.map(overlapKey).join() === overlaps.map(overlapKey).join()) return
    overlaps = found
    changed.emit(found)
  }

  function markChanged(id: string): void {
    changedSessions.add(id)
    looks.request()
  }

  function lookAtRunning(): void {
    if (running.size === 0 || nextLook) return
    nextLook = setTimeout(() => {
      nextLook = undefined
      for (const id of running) if (watched.has(id)) markChanged(id)
      lookAtRunning()
    }, RUNNING_LOOK_MS).unref()
  }

  function follow({ id, folder, agent, status, mode, archived, activity }: SessionView): void {
    const isAtWork = status === 'working' || status === 'background'
    const runsCommand = activity !== undefined || catalog.adapterOf(agent)?.conversational === false
    if (isAtWork && runsCommand && agent !== TERMINAL) running.add(id)
    else running.delete(id)
    lookAtRunning()
    const known = watched.get(id)
    if (known) {
      // At rest, a change of its view is its agent going, or the session being put away.
      const quiet = status === known.status && status !== 'idle' && !archived
      known.status = status
      if (!quiet) markChanged(id)
    } else if (isAtWork && mode !== 'plan' && agent !== TERMINAL) {
      watched.set(id, { id, folder, status, named: new Set(), edited: new Set() })
      markChanged(id)
    }
  }

  const subscriptions = [
    sessions.onChange(follow),
    sessions.onRemove((id) => running.delete(id)),
    sessions.onRemove((id) => watched.delete(id) && looks.request()),
    store.onTranscriptUpdate((update) => {
      const known = watched.get(update.session)
      if (known && takeUpdates(known, update)) markChanged(known.id)
    }),
  ]

  return {
    list: () => overlaps,
    onChange: changed.subscribe,
    settled: looks.settled,

    recheck(): void {
      for (const id of overlaps.flatMap((overlap) => overlap.sessions)) markChanged(id)
    },

    async close(): Promise<void> {
      for (const unsubscribe of subscriptions) unsubscribe()
      clearTimeout(nextLook)
      closing.abort(new Error('Signalbox is closing.'))
      await looks.settled()
      await sweep()
    },
  }
}
