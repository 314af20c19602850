import { NO_ENTRY, SLOT } from '#core/addons/interface.ts'
import type { AddonApi } from '../../visualizers/define.ts'

function fieldOf(holder: unknown, name: string): unknown {
  return holder === undefined || holder === null ? undefined : Reflect.get(Object(holder), name)
}

/** Hands `api` to a module in either of its forms, and gives its clean-up function if it has one. */
export async function runAddon(exported: unknown, api: AddonApi): Promise<(() => void) | undefined> {
  // A CommonJS file's exports arrive as the default export.
  const main = fieldOf(exported, 'default')
  const register = [main, fieldOf(main, 'default')].find((candidate) => typeof candidate === 'function')
  const slots = fieldOf(exported, 'slots') ?? fieldOf(main, 'slots')
  const listed = fieldOf(slots, SLOT)
  if (!register && listed === undefined) throw new Error(NO_ENTRY)
  const visualizers = listed ?? []
  if (!Array.isArray(visualizers)) throw new Error(`The slot "${SLOT}" must be a list of visualizers.`)
  for (const visualizer of visualizers) api.registerToolVisualizer(visualizer)
  const cleanUp = await register?.(api)
  return typeof cleanUp === 'function' ? cleanUp : undefined
}
