import { ensureDependencies } from './dependencies.js'
import { isCheckout } from './paths.js'
import { ensureRuntime } from './runtime.js'
import { ensureLibraries } from './system.js'

/** Does whatever is still needed before Electron can run, and resolves to its executable. */
export async function prepareElectron() {
  if (isCheckout()) await ensureDependencies()
  const electron = await ensureRuntime()
  await ensureLibraries(electron)
  return electron
}
