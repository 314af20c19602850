import { atom, getDefaultStore } from 'jotai'
import type { ViewedFile } from '#core/contract/files.ts'
import { bridge } from '../../state/bridge.ts'
import { showError } from '../../ui/toast.tsx'

/** What the user has typed in a file and not saved, and what they typed it over. */
export interface UnsavedEdit {
  base: ViewedFile
  text: string
}

const PREFIX = 'unsaved-file '

const keyOf = (session: string, path: string) => `${PREFIX}${session} ${path}`

const store = getDefaultStore()

/** The edits that did not fit in the page's storage. They last until the window is closed. */
const overflow = new Map<string, UnsavedEdit>()

const storedKeys = () => [...Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)), ...overflow.keys()]

const keysAtom = atom(new Set(storedKeys()))

/** Gives the function that says whether a session's file has unsaved edits. */
export const hasUnsavedAtom = atom((get) => {
  const keys = get(keysAtom)
  return (session: string, path: string) => keys.has(keyOf(session, path))
})

/** Gives the function that lists the files with unsaved edits in any of some sessions. */
export const unsavedFilesAtom = atom((get) => {
  const keys = [...get(keysAtom)]
  function pathsOf(session: string): string[] {
    const prefix = keyOf(session, '')
    return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length))
  }
  return (sessions: string[]) => [...new Set(sessions.flatMap(pathsOf))].sort()
})

export function readUnsaved(session: string, path: string): UnsavedEdit | undefined {
  const key = keyOf(session, path)
  return overflow.get(key) ?? JSON.parse(localStorage.getItem(key) ?? 'null') ?? undefined
}

/** Keeps an edit across other files, other sessions and restarts. Without one, it forgets what was kept. */
export function keepUnsaved(session: string, path: string, edit: UnsavedEdit | undefined): void {
  const key = keyOf(session, path)
  const hadOverflowed = overflow.delete(key)
  localStorage.removeItem(key)
  if (edit) {
    try {
      localStorage.setItem(key, JSON.stringify(edit))
    } catch {
      overflow.set(key, edit)
      if (!hadOverflowed) showError(`Your edits of ${path} are too large to outlast this window. Save them soon.`)
    }
  }
  if (store.get(keysAtom).has(key) !== (edit !== undefined)) store.set(keysAtom, new Set(storedKeys()))
  // Each time, since its host may have been unreachable before.
  tellHost(session)
}

function tellHost(session: string): void {
  void bridge.noteUnsavedFiles({ session, paths: store.get(unsavedFilesAtom)([session]) })
}

/** The host's note holds up `signalbox cleanup`, and may name edits that were lost with a window or saved in another. */
export function recountUnsaved(session: string): void {
  store.set(keysAtom, new Set(storedKeys()))
  tellHost(session)
}

export function forgetUnsaved(session: string): void {
  for (const path of store.get(unsavedFilesAtom)([session])) keepUnsaved(session, path, undefined)
}
