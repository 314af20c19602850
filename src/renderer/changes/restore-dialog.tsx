import './changes.css'
import { atom, useAtom } from 'jotai'
import { useEffect } from 'react'
import type { Restoration } from '#core/ipc/changes.ts'
import { ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../bridge.ts'
import { draftOf } from '../composer/draft.ts'
import { Dialog } from '../ui/dialog.tsx'
import { attempt } from '../ui/toast.tsx'
import { filesTouched } from './use-changes.ts'

/** More would push the buttons out of a small window. */
const MAX_LISTED = 5

interface Request {
  session: string
  restoration: Restoration
  paths: string[]
  /** Gives the prompt that goes back to the composer. */
  prompt?(): Promise<Result<string>>
}

/** Kept outside the row that asked, which may scroll away. */
const restoreRequestAtom = atom<Request | null>(null)

/** Finds out what would be overwritten, and then asks. A refusal is shown in place of the question. */
export const askToRestoreAtom = atom(null, async (_get, set, request: Omit<Request, 'paths'>) => {
  const { session, restoration } = request
  const paths = await attempt(bridge.previewRestore({ session, restoration }))
  if (paths.ok) set(restoreRequestAtom, { ...request, paths: paths.value })
})

const WORDS = {
  revert: { title: 'Revert this file?', action: 'Revert', when: 'the changes listed' },
  rewind: { title: 'Rewind to before this message?', action: 'Rewind', when: 'this message' },
  undo: { title: 'Undo this?', action: 'Undo', when: 'this' },
}

export function PathList({ paths }: { paths: string[] }) {
  return (
    <ul className="path-list mono">
      {paths.slice(0, MAX_LISTED).map((path) => (
        <li key={path} className="ellipsis" title={path}>
          {path}
        </li>
      ))}
      {paths.length > MAX_LISTED && <li className="muted">and {paths.length - MAX_LISTED} more</li>}
    </ul>
  )
}

async function restore({ session, restoration, prompt }: Request): Promise<void> {
  const text = prompt ? await attempt(prompt()) : ok('')
  if (!text.ok) return
  const restored = await attempt(bridge.restoreFiles({ session, restoration }))
  filesTouched.emit()
  if (restored.ok && text.value) draftOf(session).restore(text.value)
}

export function RestoreDialog() {
  const [request, setRequest] = useAtom(restoreRequestAtom)
  useEffect(() => () => setRequest(null), [setRequest])
  if (!request) return null
  const { restoration, paths } = request
  const { title, action, when } = WORDS[restoration.kind]
  return (
    <Dialog title={title} action={action} onSubmit={() => void restore(request)} onClose={() => setRequest(null)}>
      {paths.length === 0 ? (
        <p>The files are already as they were before {when}.</p>
      ) : (
        <>
          <p>
            {count(paths.length, 'file')} will be put back to before {when}, whoever made the later edits. Files that
            did not exist then are deleted. You can undo it from the transcript.
          </p>
          <PathList paths={paths} />
        </>
      )}
      {restoration.kind === 'rewind' && (
        <p className="muted">
          The message goes to the composer for editing. The agent still remembers the later turns
          {paths.length > 0 && '; your next message tells it that the files were put back'}.
        </p>
      )}
    </Dialog>
  )
}
