/** Something that happens, with a value. Subscribing returns the function that undoes it. */
export interface Signal<T> {
  subscribe(listener: (value: T) => void): () => void
  emit(value: T): void
}

export function createSignal<T = void>(): Signal<T> {
  const listeners = new Set<(value: T) => void>()
  return {
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    emit(value) {
      for (const listener of [...listeners]) listener(value)
    },
  }
}
