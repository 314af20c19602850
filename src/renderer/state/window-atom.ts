import { atom, type PrimitiveAtom, type SetStateAction } from 'jotai'
import { createJSONStorage } from 'jotai/utils'

/** A stored value that each window changes for itself alone. `atomWithStorage` would keep all windows in step. */
export function windowAtom<Value>(key: string, initial: Value): PrimitiveAtom<Value> {
  const storage = createJSONStorage<Value>(() => localStorage)
  const ownAtom = atom(storage.getItem(key, initial))
  return atom(
    (get) => get(ownAtom),
    (get, set, next: SetStateAction<Value>) => {
      set(ownAtom, next)
      storage.setItem(key, get(ownAtom))
    },
  )
}
