import { atom, getDefaultStore } from 'jotai'
import type { JobView, WorkstreamView } from '#core/workstreams/view.ts'
import type { Overlap } from '#core/worktrees/overlap.ts'
import { screenAtom, startupAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'

/** A workstream, and the job that it is part of. */
export interface Placed {
  job: JobView
  work: WorkstreamView
}

/** Newest first. */
export const jobsAtom = atom<JobView[]>([])
export const overlapsAtom = atom<Overlap[]>([])

/** By session id: the agents' own sessions, and those of their commands and conflicts. */
export const workOfSessionAtom = atom((get) => {
  const bySession = new Map<string, Placed>()
  for (const job of get(jobsAtom)) {
    for (const work of job.workstreams) {
      for (const id of [work.session, work.sideSession]) if (id !== undefined) bySession.set(id, { job, work })
    }
  }
  return bySession
})

/** Nothing is left to do, not even to clean up. */
export const isOver = ({ state, workstreams }: JobView): boolean =>
  state === 'merged' && workstreams.every(({ worktree }) => worktree === undefined)

/** The runs of specs that have a group of their own in the sidebar. */
export const openRunsAtom = atom((get) => get(jobsAtom).filter((job) => job.specsFolder !== undefined && !isOver(job)))

/** Which tab the user has asked for, and on the board, which job. */
export const boardViewAtom = atom<{ tab?: 'board' | 'specs'; job?: string }>({})

export const showJobAtom = atom(null, (_, set, job: string) => {
  set(boardViewAtom, { tab: 'board', job })
  set(screenAtom, { name: 'workstreams' })
})

export const showSessionAtom = atom(null, (_, set, id: string) => set(screenAtom, { name: 'session', id }))

/** Keeps the jobs and the warnings in step with main for the life of the page. */
export function followWorkstreams(): void {
  const store = getDefaultStore()
  const without = (id: string) => store.get(jobsAtom).filter((job) => job.id !== id)
  bridge.on('job', (job) =>
    store.set(
      jobsAtom,
      [job, ...without(job.id)].sort((a, b) => b.createdAt - a.createdAt),
    ),
  )
  bridge.on('jobRemoved', (id) => store.set(jobsAtom, without(id)))
  bridge.on('overlaps', (overlaps) => store.set(overlapsAtom, overlaps))
  store.sub(startupAtom, () => {
    if (store.get(startupAtom).state !== 'ready') return
    void bridge.listJobs({}).then((jobs) => jobs.ok && store.set(jobsAtom, jobs.value))
    void bridge.listOverlaps({}).then((overlaps) => overlaps.ok && store.set(overlapsAtom, overlaps.value))
  })
}
