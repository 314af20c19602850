import { sep } from 'node:path'

const within = (outer: string, inner: string) => (inner + sep).startsWith(outer + sep)

/** Whether two folders have files in common. */
export const overlap = (a: string, b: string): boolean => within(a, b) || within(b, a)

/** Runs one job at a time in each lane, and in lanes that `meet`. */
export function createLanes(meet: (a: string, b: string) => boolean = Object.is) {
  const jobs = new Map<Promise<unknown>, string>()
  return {
    run<T>(lane: string, job: () => Promise<T>): Promise<T> {
      const ahead = [...jobs].filter(([, other]) => meet(lane, other)).map(([done]) => done)
      const result = Promise.all(ahead).then(job)
      const done: Promise<unknown> = result.catch(() => {}).then(() => jobs.delete(done))
      jobs.set(done, lane)
      return result
    },
    drained: (lane?: string) =>
      Promise.all([...jobs].filter(([, other]) => lane === undefined || meet(lane, other)).map(([done]) => done)),
  }
}
