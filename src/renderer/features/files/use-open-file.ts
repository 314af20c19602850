import { applyPatch, structuredPatch } from 'diff'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import type { ViewedFile } from '#core/contract/files.ts'
import { ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { createPoller } from '../../state/poller.ts'
import { showError } from '../../ui/toast.tsx'
import { filesTouched } from '../changes/use-changes.ts'
import { keepUnsaved, readUnsaved, type UnsavedEdit } from './unsaved.ts'

/** Typing pauses this long before it is kept. */
const KEEP_AFTER_MS = 300
/** An edit is carried over only where the line on each side of it is still the same. */
const CONTEXT_LINES = 1
/** Beyond this, comparing would hold up the window. */
const MAX_EDITS = 2000

const COLLIDES = 'Your edits and the new version change the same lines. Copy your text, discard it, and edit again.'

/** One file in the viewer. */
export interface OpenFile {
  /** Missing until it has been read. */
  disk: Result<ViewedFile> | undefined
  /** What the editor shows: the user's unsaved text, or else the disk's. */
  text: string | undefined
  isEdited: boolean
  /** The file has changed, or can no longer be read, since the user began to edit it. */
  isOutdated: boolean
  edit(text: string): void
  save(): Promise<void>
  discard(): void
  /** Makes the user's edits again, in the version that the disk has now. It saves nothing. */
  carryOver(): void
}

/** Follows the file on the disk for as long as it is open. */
function useDisk(session: string, path: string) {
  const [disk, setDisk] = useState<Result<ViewedFile>>()
  const latest = useRef(disk)
  latest.current = disk

  useEffect(() => {
    async function ask() {
      const asked = latest.current
      return {
        asked,
        read: await bridge.readFile({ session, path, known: asked?.ok ? asked.value.version : undefined }),
      }
    }
    const poller = createPoller({
      ask,
      // The file may be one that git ignores, and reading it starts no process.
      isDue: async () => true,
      onAnswer({ asked, read }) {
        // After a save, an answer that was already on its way would bring the old text back.
        if (asked !== latest.current) return
        if (!read.ok) setDisk(read)
        else if (read.value) setDisk(ok(read.value))
      },
    })
    void poller.askNow()
    const unsubscribe = filesTouched.subscribe(poller.askNow)
    return () => {
      poller.end()
      unsubscribe()
    }
  }, [session, path])
  return [disk, setDisk] as const
}

function useUnsaved(session: string, path: string) {
  const [unsaved, setUnsaved] = useState(() => readUnsaved(session, path))
  const kept = useRef(unsaved)
  const keep = useEffectEvent(() => {
    if (kept.current !== unsaved) keepUnsaved(session, path, unsaved)
    kept.current = unsaved
  })
  useEffect(() => {
    const timer = setTimeout(() => keep(), unsaved ? KEEP_AFTER_MS : 0)
    return () => clearTimeout(timer)
  }, [unsaved])
  useEffect(() => {
    const keepNow = () => keep()
    window.addEventListener('pagehide', keepNow)
    return () => {
      window.removeEventListener('pagehide', keepNow)
      keepNow()
    }
  }, [])
  return [unsaved, setUnsaved] as const
}

const editOf = (base: ViewedFile, text: string): UnsavedEdit | undefined =>
  text === base.text ? undefined : { base, text }

/** The component must be keyed by the session and the path. */
export function useOpenFile(session: string, path: string): OpenFile {
  const [disk, setDisk] = useDisk(session, path)
  const [unsaved, setUnsaved] = useUnsaved(session, path)
  const isSaving = useRef(false)
  const onDisk = disk?.ok ? disk.value : undefined
  // As when the file was closed while it was being saved.
  if (unsaved && unsaved.text === onDisk?.text) setUnsaved(undefined)

  return {
    disk,
    text: unsaved?.text ?? onDisk?.text,
    isEdited: unsaved !== undefined,
    isOutdated: unsaved !== undefined && disk !== undefined && onDisk?.version !== unsaved.base.version,
    discard: () => setUnsaved(undefined),

    edit(text) {
      const base = unsaved?.base ?? onDisk
      if (base) setUnsaved(editOf(base, text))
    },

    async save() {
      if (!unsaved || isSaving.current) return
      isSaving.current = true
      const saved = await bridge.saveFile({ session, path, text: unsaved.text, version: unsaved.base.version })
      isSaving.current = false
      if (saved.ok) {
        const file = { text: unsaved.text, version: saved.value }
        setDisk(ok(file))
        // The user may have typed on.
        setUnsaved((now) => now && editOf(file, now.text))
      } else if (saved.code !== 'conflict') showError(saved.error)
      filesTouched.emit()
    },

    carryOver() {
      if (!unsaved || !onDisk) return
      const limits = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS }
      const patch = structuredPatch(path, path, unsaved.base.text, unsaved.text, undefined, undefined, limits)
      const merged = patch && applyPatch(onDisk.text, patch, { autoConvertLineEndings: false })
      if (typeof merged === 'string') setUnsaved(editOf(onDisk, merged))
      else showError(COLLIDES)
    },
  }
}
