import type { AddonInfo } from '#core/addons/addon.ts'
import type { AddonApi, Visualizer } from '../../visualizers/define.ts'
import { assertWellFormed, type Registry } from '../../visualizers/registry.ts'
import { runAddon } from './run-addon.ts'

/** An addon that awaits what never comes must end in an error, not load for ever. */
const LOAD_MS = 30_000

/** What became of an addon's window code. */
export interface Loaded {
  cards: Visualizer[]
  error?: string
}

export interface Style {
  apply(): void
  remove(): void
}

export interface LoaderParts {
  registry: Registry
  /** Must evaluate the script anew each time. */
  importScript(path: string): Promise<unknown>
  /** Fetches a style, without applying it. */
  fetchStyle(path: string): Promise<Style>
  explain(thrown: unknown): string
  report(addon: string, loaded: Loaded | undefined): void
}

type Code = NonNullable<AddonInfo['renderer']>

interface Instance {
  /** Fetches and runs the addon's code, and stops early once it is no longer wanted. */
  load(code: Code, isWanted: () => boolean): Promise<void>
  /** Shows its style and its cards. */
  activate(): void
  dispose(): void
}

/** One evaluation of an addon. Nothing that it registers shows before `activate`, or after `dispose`. */
function createInstance(addon: string, parts: LoaderParts): Instance {
  const entries = new Set<{ visualizer: Visualizer; unregister?: () => void }>()
  const cleanups: (() => void)[] = []
  let phase: 'loading' | 'active' | 'disposed' = 'loading'
  let style: Style | undefined
  let error: string | undefined

  function report(): void {
    if (phase === 'active') parts.report(addon, { cards: [...entries].map(({ visualizer }) => visualizer), error })
  }

  const show = (visualizer: Visualizer) =>
    parts.registry.register(visualizer, 'addon', (thrown) => {
      error = `${parts.explain(thrown)} (The card ${visualizer.id} threw this, so another drew the step.)`
      report()
    })

  function registerToolVisualizer(visualizer: Visualizer): () => void {
    if (phase === 'disposed') return () => {}
    assertWellFormed(visualizer)
    const entry = { visualizer, unregister: phase === 'active' ? show(visualizer) : undefined }
    entries.add(entry)
    report()
    return () => {
      entry.unregister?.()
      entries.delete(entry)
      report()
    }
  }

  function cleanUp(): void {
    for (const cleanup of cleanups.splice(0)) {
      try {
        cleanup()
      } catch (thrown) {
        console.error(`The addon ${addon} threw as it was unloaded.`, thrown)
      }
    }
  }

  /** Keeps a cleanup for `dispose`, or runs it now if that has been called. Returns whether loading should go on. */
  function addCleanup(cleanup: (() => void) | undefined): boolean {
    if (cleanup) cleanups.push(cleanup)
    if (phase === 'disposed') cleanUp()
    return phase !== 'disposed'
  }

  return {
    async load(code: Code, isWanted: () => boolean): Promise<void> {
      style = code.style === undefined ? undefined : await parts.fetchStyle(code.style)
      if (!addCleanup(style?.remove) || !isWanted()) return
      const exported = await parts.importScript(code.script)
      // The cast forgets the kinds, as `defineVisualizer` does.
      if (isWanted()) addCleanup(await runAddon(exported, { registerToolVisualizer } as AddonApi))
    },

    activate(): void {
      style?.apply()
      for (const entry of entries) entry.unregister = show(entry.visualizer)
      phase = 'active'
      report()
    },

    dispose(): void {
      phase = 'disposed'
      for (const { unregister } of entries) unregister?.()
      cleanUp()
    },
  }
}

function withDeadline(work: Promise<void>): Promise<void> {
  const { promise: late, reject } = Promise.withResolvers<never>()
  const timer = setTimeout(reject, LOAD_MS, `It had not finished loading after ${LOAD_MS / 1000} seconds.`)
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}

/** Returns the function that brings the window's addon code in line with a list of addons. */
export function createLoader(parts: LoaderParts): (addons: readonly AddonInfo[]) => Promise<void> {
  const wanted = new Map<string, { code: Code; generation: number }>()
  const active = new Map<string, Instance>()
  let generations = 0

  function unload(addon: string): void {
    active.get(addon)?.dispose()
    active.delete(addon)
  }

  async function load(addon: string, code: Code): Promise<void> {
    const generation = ++generations
    wanted.set(addon, { code, generation })
    const isWanted = () => wanted.get(addon)?.generation === generation
    const instance = createInstance(addon, parts)
    try {
      await withDeadline(instance.load(code, isWanted))
      if (!isWanted()) return instance.dispose()
      // The versions are swapped in one task, so that no frame is drawn with neither.
      unload(addon)
      instance.activate()
      active.set(addon, instance)
    } catch (thrown) {
      instance.dispose()
      if (!isWanted()) return
      unload(addon)
      parts.report(addon, { cards: [], error: parts.explain(thrown) })
    }
  }

  return async (addons) => {
    const listed = new Map(addons.flatMap(({ id, renderer }) => (renderer ? [[id, renderer]] : [])))
    for (const addon of [...wanted.keys()].filter((id) => !listed.has(id))) {
      wanted.delete(addon)
      unload(addon)
      parts.report(addon, undefined)
    }
    const changed = [...listed].filter(([addon, { script, style }]) => {
      const known = wanted.get(addon)?.code
      return known?.script !== script || known.style !== style
    })
    await Promise.all(changed.map(([addon, code]) => load(addon, code)))
  }
}
