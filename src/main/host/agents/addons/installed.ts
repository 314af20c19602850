import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import PQueue from 'p-queue'
import type { AddonContents } from '#core/addons/resolve.ts'
import { compileAddon, readAddon } from './read.ts'
import { watchAddon } from './watch.ts'

/** Unlike a watch, listing the folder survives its being made later, replaced or linked, and finds a link's new end. */
const SCAN_MS = 500
/** Far more than anyone installs. It bounds the harm of unpacking something else here. */
const MAX_ADDONS = 200

interface Slot {
  /** Changes when another folder takes this name. */
  identity: string
  real?: string
  contents?: AddonContents
  generation: number
  loading?: Promise<void>
  unwatch?: () => Promise<void>
}

async function listEntries(root: string): Promise<Map<string, Pick<Slot, 'identity' | 'real'>>> {
  const entries = await readdir(root, { withFileTypes: true }).catch(() => [])
  const names = entries
    .filter((entry) => entry.isDirectory() || entry.isSymbolicLink())
    .map(({ name }) => name)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules' && name !== '__MACOSX')
  const identify = async (name: string) => {
    const [real, { ino, birthtimeMs }] = await Promise.all([realpath(join(root, name)), stat(join(root, name))])
    return { real, identity: `${real}:${ino}:${birthtimeMs}` }
  }
  const pairs = names
    .sort()
    .slice(0, MAX_ADDONS)
    .map(async (name) => [name, await identify(name).catch(() => ({ identity: 'gone' }))] as const)
  return new Map(await Promise.all(pairs))
}

export interface AddonsFolder {
  /** The addons folder. */
  root: string
  contents(): AddonContents[]
  /** Catches up with the folders that came and went. */
  refresh(options: { compile: boolean }): Promise<void>
  /** Compiles what is there, and keeps up with every change from now on. */
  follow(): void
  close(): Promise<void>
}

/** What the addons folder holds. `beforeNew` is awaited before a folder that has appeared is read. */
export function createAddonsFolder(
  root: string,
  hooks: { onChange(): void; beforeNew(): Promise<unknown> },
): AddonsFolder {
  const slots = new Map<string, Slot>()
  const scans = new PQueue({ concurrency: 1 })
  let timer: NodeJS.Timeout | undefined
  let following = false

  /** Resolves once the newest load has ended. An older one that ends later is dropped. */
  function load(name: string, slot: Slot, compile: boolean): Promise<void> {
    const generation = ++slot.generation
    const read = readAddon(join(root, name))
    slot.loading = (compile ? read.then(compileAddon) : read).then((contents) => {
      if (generation !== slot.generation) return slot.loading
      slot.contents = contents
      return slots.get(name) === slot ? hooks.onChange() : undefined
    })
    return slot.loading
  }

  function watch(name: string, slot: Slot): void {
    void slot.unwatch?.()
    slot.unwatch = slot.real ? watchAddon(slot.real, () => void load(name, slot, true)) : undefined
  }

  async function scanNow(compile: boolean): Promise<void> {
    const entries = await listEntries(root)
    const gone = [...slots].filter(([name]) => !entries.has(name))
    const fresh = [...entries].filter(([name, { identity }]) => slots.get(name)?.identity !== identity)
    if (fresh.length > 0) await hooks.beforeNew()
    for (const [name, slot] of gone) {
      slots.delete(name)
      void slot.unwatch?.()
    }
    if (gone.length > 0) hooks.onChange()
    for (const [name, entry] of fresh) {
      const slot = Object.assign(slots.get(name) ?? { generation: 0 }, { real: undefined }, entry)
      slots.set(name, slot)
      if (following) watch(name, slot)
      void load(name, slot, compile)
    }
  }

  function scan(compile: boolean): Promise<void> {
    return scans.add(() => scanNow(compile))
  }

  function scanLater(): void {
    if (following) timer = setTimeout(() => void scan(true).then(scanLater), SCAN_MS).unref()
  }

  async function allLoaded(): Promise<void> {
    await Promise.all([...slots.values()].map(({ loading }) => loading))
  }

  return {
    root,
    contents: () => [...slots.values()].flatMap(({ contents }) => contents ?? []),

    refresh: ({ compile }: { compile: boolean }) => scan(compile).then(allLoaded),

    follow(): void {
      following = true
      for (const [name, slot] of slots) {
        watch(name, slot)
        void load(name, slot, true)
      }
      scanLater()
    },

    async close(): Promise<void> {
      following = false
      clearTimeout(timer)
      await scans.onIdle()
      await Promise.all([allLoaded(), ...[...slots.values()].map(({ unwatch }) => unwatch?.())])
    },
  }
}
