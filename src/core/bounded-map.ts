/** A map that forgets its oldest key when it is full. */
export class BoundedMap<K, V> extends Map<K, V> {
  readonly #limit: number
  readonly #onEvict: ((value: V) => void) | undefined

  constructor(limit: number, onEvict?: (value: V) => void) {
    super()
    this.#limit = limit
    this.#onEvict = onEvict
  }

  override set(key: K, value: V): this {
    super.set(key, value)
    for (const [oldestKey, oldest] of this) {
      if (this.size <= this.#limit) break
      this.delete(oldestKey)
      this.#onEvict?.(oldest)
    }
    return this
  }
}
