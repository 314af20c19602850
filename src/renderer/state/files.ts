import { atom, getDefaultStore } from 'jotai'
import { BoundedMap } from '#core/bounded-map.ts'
import { MAX_LOCATED_PATHS } from '#core/contract/limits.ts'
import type { FileReference } from '#core/files/paths-in-text.ts'
import { hostOf } from '#core/hosts.ts'
import type { Settings } from '#core/settings.ts'
import { relativeTo } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'
import { appAtom } from './app.ts'
import { bridge } from './bridge.ts'
import { sessionsAtom } from './sessions.ts'
import { openSidePanel } from './side-panel.ts'

/** The paths of many screens of transcript. */
const KEPT_LOOKUPS = 2000
/** After this long a path is looked up again, since the agent may have made or deleted the file. */
const FRESH_MS = 10_000
/** The paths that are drawn within this time are looked up together. */
const GATHER_MS = 30

const store = getDefaultStore()

/** The file in each session's viewer. Each request is a new object, so the same line can be asked for again. */
export const viewedFilesAtom = atom<ReadonlyMap<string, FileReference>>(new Map())

export const viewFileAtom = atom(null, (get, set, session: string, file: FileReference) =>
  set(viewedFilesAtom, new Map(get(viewedFilesAtom)).set(session, file)),
)

/** Someone who has named an editor wants it, unless they say otherwise. */
export function whereFilesOpen({ openFilesIn, editor }: Settings): 'viewer' | 'editor' {
  return openFilesIn ?? (editor ? 'editor' : 'viewer')
}

export function openInViewer(session: string, { path, line }: FileReference): void {
  const folder = store.get(sessionsAtom).get(session)?.folder ?? ''
  store.set(viewFileAtom, session, { path: relativeTo(folder, path), line })
  openSidePanel({ session, tab: 'files' })
}

/** The user's editor reaches only this machine's files. */
export const canOpenInEditor = (session: string): boolean => hostOf(session) === undefined

export function openInEditor(session: string, { path, line }: FileReference): void {
  void attempt(bridge.openFile({ session, path, line }))
}

/** Opens a file that was clicked where the settings say. With Ctrl or Cmd held, it opens in the other place. */
export function openClicked(
  session: string,
  file: FileReference,
  click: Pick<MouseEvent, 'ctrlKey' | 'metaKey'>,
): void {
  const prefersEditor = whereFilesOpen(store.get(appAtom).settings) === 'editor'
  const wantsOther = click.ctrlKey || click.metaKey
  if (prefersEditor === wantsOther || !canOpenInEditor(session)) openInViewer(session, file)
  else openInEditor(session, file)
}

type Located = string | null

const lookups = new BoundedMap<string, { at: number; found: Promise<Located> }>(KEPT_LOOKUPS)
const gathered: { session: string; path: string; resolve(found: Located): void }[] = []

async function lookUpGathered(): Promise<void> {
  for (const [session, waiting] of Map.groupBy(gathered.splice(0), (lookup) => lookup.session)) {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MAX_LOCATED_PATHS)
      const found = await bridge.locateFiles({ session, paths: batch.map(({ path }) => path) })
      for (const [index, { resolve }] of batch.entries()) resolve(found.ok ? (found.value[index] ?? null) : null)
    }
  }
}

/** The file of a session's workspace that a path in some text stands for, or `null`. */
export function locateFile(session: string, path: string): Promise<Located> {
  const key = `${session} ${path}`
  const known = lookups.get(key)
  if (known && Date.now() - known.at < FRESH_MS) return known.found
  if (gathered.length === 0) setTimeout(lookUpGathered, GATHER_MS)
  const found = new Promise<Located>((resolve) => gathered.push({ session, path, resolve }))
  lookups.set(key, { at: Date.now(), found })
  return found
}
