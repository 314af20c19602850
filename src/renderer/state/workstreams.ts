import { atom, getDefaultStore, useAtomValue } from 'jotai'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import type { BatchView, WorkstreamView } from '#core/workstreams/view.ts'
import type { Overlap } from '#core/worktrees/overlap.ts'
import { screenAtom, startupAtom } from './app.ts'
import { bridge } from './bridge.ts'
import { hostsAtom } from './hosts.ts'

/** A workstream, and the batch that it is part of. */
export interface WorkInBatch {
  batch: BatchView
  work: WorkstreamView
}

/** Newest first. */
export const batchesAtom = atom<BatchView[]>([])
const localOverlapsAtom = atom<Overlap[]>([])
export const overlapsAtom = atom((get) => [
  ...get(localOverlapsAtom),
  ...get(hostsAtom).flatMap(({ overlaps }) => overlaps),
])

/** By session id: the agents' own sessions, and those of their commands and conflicts. */
export const workOfSessionAtom = atom((get) => {
  const bySession = new Map<string, WorkInBatch>()
  for (const batch of get(batchesAtom)) {
    for (const work of batch.workstreams) {
      for (const id of [work.session, work.sideSession]) if (id !== undefined) bySession.set(id, { batch, work })
    }
  }
  return bySession
})

const workOfWorktreeAtom = atom((get) => {
  const all = get(batchesAtom).flatMap((batch) => batch.workstreams.map((work) => ({ batch, work })))
  return new Map(all.map((placed) => [placed.work.worktree, placed]))
})

/** The workstream that a session belongs to, or whose worktree it shares. */
export const workOfAtom = atom((get) => {
  const bySession = get(workOfSessionAtom)
  const byWorktree = get(workOfWorktreeAtom)
  return ({ id, workspace }: SessionView): WorkInBatch | undefined => bySession.get(id) ?? byWorktree.get(workspace)
})

export const useWorkOf = (session: SessionView): WorkInBatch | undefined => useAtomValue(workOfAtom)(session)

/** Nothing is left to do, not even to clean up. */
export const isOver = ({ state, workstreams }: BatchView): boolean =>
  state === 'merged' && workstreams.every(({ worktree }) => worktree === undefined)

/** The batches of specs that have a group of their own in the sidebar. */
export const openRunsAtom = atom((get) =>
  get(batchesAtom).filter((batch) => batch.specsFolder !== undefined && !isOver(batch)),
)

/** Which tab the user has asked for, on the Workstreams screen, and among the runs, which batch. */
export const boardViewAtom = atom<{ tab?: 'runs' | 'specs'; batch?: string }>({})

export const showBatchAtom = atom(null, (_, set, batch: string) => {
  set(boardViewAtom, { tab: 'runs', batch })
  set(screenAtom, { name: 'workstreams' })
})

export const showSessionAtom = atom(null, (_, set, id: string) => set(screenAtom, { name: 'session', id }))

/** Keeps the batches and the warnings in step with main for as long as the page is open. */
export function followWorkstreams(): void {
  const store = getDefaultStore()
  const without = (id: string) => store.get(batchesAtom).filter((batch) => batch.id !== id)
  const setBatches = (all: BatchView[]) =>
    store.set(
      batchesAtom,
      all.sort((a, b) => b.createdAt - a.createdAt),
    )
  function replaceThoseOf(host: string | undefined, batches: BatchView[]): void {
    setBatches([...batches, ...store.get(batchesAtom).filter(({ id }) => hostOf(id) !== host)])
  }
  bridge.on('batch', (batch) => setBatches([batch, ...without(batch.id)]))
  bridge.on('hostSnapshot', ({ host, batches }) => replaceThoseOf(host, batches))
  bridge.on('batchRemoved', (id) => store.set(batchesAtom, without(id)))
  bridge.on('overlaps', (overlaps) => store.set(localOverlapsAtom, overlaps))
  store.sub(startupAtom, () => {
    if (store.get(startupAtom).state !== 'ready') return
    void bridge.listBatches({}).then((batches) => {
      if (batches.ok) replaceThoseOf(undefined, batches.value)
    })
    void bridge.listOverlaps({}).then((overlaps) => {
      if (overlaps.ok) store.set(localOverlapsAtom, overlaps.value)
    })
  })
}
