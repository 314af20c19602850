import { atom, getDefaultStore } from 'jotai'
import type { AddonInfo } from '#core/addons/addon.ts'
import { appAtom, startupAtom } from '../../state/app.ts'
import type { Loaded } from './loader.ts'
import { startAddonRuntime } from './runtime.ts'

const loadedAtom = atom<ReadonlyMap<string, Loaded>>(new Map())

/** An addon with what only the window knows: its cards, and the errors of its running code. */
export type AddonView = AddonInfo & Pick<Loaded, 'cards'>

export const addonsAtom = atom((get) =>
  get(appAtom).addons.map((addon): AddonView => {
    const loaded = get(loadedAtom).get(addon.id)
    // Skips an error that the compiler has already reported with a file and a line.
    const isNew = (error: string) => !addon.errors.some((known) => known.endsWith(error))
    const own = (loaded?.error === undefined ? [] : [loaded.error]).filter(isNew)
    return { ...addon, cards: loaded?.cards ?? [], errors: [...new Set([...addon.errors, ...own])] }
  }),
)

export const brokenCountAtom = atom(
  (get) => get(addonsAtom).filter(({ enabled, errors }) => enabled && errors.length > 0).length,
)

/** Empty until the boot, so that no addon loads while main is offering safe mode. */
const toLoadAtom = atom((get) => (get(startupAtom).state === 'ready' ? get(appAtom).addons : []))

/** Keeps the addons' window code loaded for as long as the page is open. */
export function loadAddons(): void {
  const store = getDefaultStore()
  const sync = startAddonRuntime((addon, loaded) => {
    const next = new Map(store.get(loadedAtom))
    if (loaded) next.set(addon, loaded)
    else next.delete(addon)
    store.set(loadedAtom, next)
  })
  store.sub(toLoadAtom, () => void sync(store.get(toLoadAtom)))
}
