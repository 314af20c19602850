import type { Store } from '../host/store/store.ts'
import { complain } from './output.ts'

// What a command says while it waits for the data folder, and while it owns it.

export const sayWaiting = (): void =>
  void complain('Another Signalbox process is using your data. Waiting for it to finish…')

export function showStoreProblems(store: Store): void {
  store.onProblem(() => {
    const problem = store.problem()
    if (problem) complain(problem)
  })
  function showWarning(): void {
    const warning = store.warning()
    if (warning) complain(warning)
  }
  showWarning()
  store.onWarning(showWarning)
}
