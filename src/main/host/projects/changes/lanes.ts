import { isWithin } from '../../../system/files/folder.ts'

/** Whether two folders have files in common. */
export const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a)

/** Runs one job at a time in each lane, and in lanes that `meet`. */
export function createLanes(meet: (a: string, b: string) => boolean = Object.is) {
  const jobs = new Map<Promise<unknown>, string>()

  /** Resolves when the jobs so far have ended: those that meet a lane, or all. */
  const drained = (lane?: string) =>
    Promise.all([...jobs].filter(([, other]) => lane === undefined || meet(lane, other)).map(([done]) => done))

  return {
    drained,
    run<T>(lane: string, job: () => Promise<T>): Promise<T> {
      const result = drained(lane).then(job)
      const done: Promise<unknown> = result.catch(() => {}).then(() => jobs.delete(done))
      jobs.set(done, lane)
      return result
    },
  }
}
