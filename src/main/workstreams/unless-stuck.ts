import type { Store } from '../store/store.ts'

/** Waits for work that itself waits for the disk, but not while the disk takes no writes: that must not hold up a quit. */
export async function unlessStuck(store: Store, work: Promise<unknown>): Promise<void> {
  const stuck = Promise.withResolvers<void>()
  function look(): void {
    if (store.problem()) stuck.resolve()
  }
  const unsubscribe = store.onProblem(look)
  look()
  await Promise.race([work, stuck.promise]).finally(unsubscribe)
}
