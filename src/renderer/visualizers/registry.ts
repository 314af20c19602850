import { createSignal } from '#core/signal.ts'
import type { Visualizer } from './define.ts'

/** `core` draws what no visualizer does. */
type Origin = 'addon' | 'built-in' | 'core'

export interface Registration {
  visualizer: Visualizer
  origin: Origin
  /** Tells two registrations of one id apart, as when an addon is reloaded. */
  key: string
  /** Told when its `Body` throws. */
  onThrow?(error: unknown): void
}

export interface Registry {
  /** Returns the function that undoes it. Throws if the visualizer is malformed, naming the field. */
  register(visualizer: Visualizer, origin: 'addon' | 'built-in', onThrow?: Registration['onThrow']): () => void
  /** In the order in which they are asked. The same array until something changes. */
  list(): readonly Registration[]
  subscribe(listener: () => void): () => void
}

/** An addon may be plain JavaScript, which no compiler has checked. */
function faultOf({ id, actionKinds, observationKinds, priority, matches, Body }: Visualizer): string | undefined {
  const isKinds = (kinds: unknown) =>
    kinds === undefined || (Array.isArray(kinds) && kinds.every((kind) => typeof kind === 'string'))
  if (typeof id !== 'string' || id === '') return '"id" must be a name'
  if (!isKinds(actionKinds)) return '"actionKinds" must be a list of kinds'
  if (!isKinds(observationKinds)) return '"observationKinds" must be a list of kinds'
  if (!actionKinds?.length && !observationKinds?.length) return '"actionKinds" or "observationKinds" must name a kind'
  if (priority !== undefined && (typeof priority !== 'number' || Number.isNaN(priority)))
    return '"priority" must be a number'
  if (matches !== undefined && typeof matches !== 'function') return '"matches" must be a function'
  // What `memo` and `lazy` give is an object.
  if (!Body || (typeof Body !== 'function' && typeof Body !== 'object')) return '"Body" must be a component'
  return undefined
}

export function assertWellFormed(visualizer: Visualizer): void {
  const fault = typeof visualizer === 'object' && visualizer ? faultOf(visualizer) : 'it must be an object'
  if (fault) throw new TypeError(`The visualizer ${visualizer?.id || 'without an id'} cannot be registered: ${fault}.`)
}

function byPrecedence(a: Registration, b: Registration): number {
  return (
    (b.visualizer.priority ?? 0) - (a.visualizer.priority ?? 0) ||
    Number(b.origin === 'addon') - Number(a.origin === 'addon') ||
    Number(a.visualizer.id > b.visualizer.id) - Number(a.visualizer.id < b.visualizer.id)
  )
}

export function createRegistry(builtIns: readonly Visualizer[]): Registry {
  const changed = createSignal()
  let registrations: readonly Registration[] = []
  let serial = 0

  function update(next: Registration[]): void {
    registrations = next.sort(byPrecedence)
    changed.emit()
  }

  function register(visualizer: Visualizer, origin: Origin, onThrow?: Registration['onThrow']): () => void {
    assertWellFormed(visualizer)
    const registration = { visualizer, origin, key: String(serial++), onThrow }
    // First, so that of two with one id the newer is asked before the older.
    update([registration, ...registrations])
    return () => update(registrations.filter((other) => other !== registration))
  }

  for (const visualizer of builtIns) register(visualizer, 'built-in')
  return { register, list: () => registrations, subscribe: changed.subscribe }
}
