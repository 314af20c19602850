import './changes.css'
import { atom, useAtom } from 'jotai'
import { useEffect, useState } from 'react'
import { REWIND_PARTS, type RewindParts } from '#core/changes/rewind.ts'
import type { Restoration, RestorePreview } from '#core/contract/changes.ts'
import { ok, type Result } from '#core/result.ts'
import type { EarlierPrompt } from '#core/session/earlier-prompt.ts'
import { count } from '#core/text.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'
import { attachedOf, draftOf } from '../composer/draft.ts'
import { filesTouched } from './use-changes.ts'

/** More would hold up the dialog. */
const MAX_LISTED = 1000

interface Request {
  session: string
  restoration: Restoration
  preview: RestorePreview
  /** Returns the prompt that goes back to the composer. */
  prompt?(): Promise<Result<EarlierPrompt>>
}

/** Kept outside the row that asked, which may scroll away. */
const restoreRequestAtom = atom<Request | null>(null)

/** Finds out what would be overwritten, and then asks. A refusal is shown in place of the question. */
export const askToRestoreAtom = atom(null, async (get, set, request: Omit<Request, 'preview'>) => {
  const { session, restoration } = request
  const preview = await attempt(bridge.previewRestore({ session, restoration }))
  // Git may have been slow, and by now the user may be in another session, or reading an earlier question.
  if (get(shownSessionAtom) !== session || get(restoreRequestAtom)) return
  if (preview.ok) set(restoreRequestAtom, { ...request, preview: preview.value })
  // The refusal may be that the review is behind the files.
  else filesTouched.emit()
})

const WORDS = {
  revert: { title: 'Revert this file?', action: 'Revert', when: 'the changes listed' },
  'revert-hunk': { title: 'Revert this change?', action: 'Revert', when: 'this change' },
  rewind: { title: 'Rewind to before this message?', action: 'Rewind', when: 'this message' },
  undo: { title: 'Undo this?', action: 'Undo', when: 'this' },
}

const PART_NAMES = { files: 'Files', conversation: 'Conversation', both: 'Both' }

function PathList({ paths }: { paths: string[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <ul className="path-list mono" aria-label="Files to put back" tabIndex={0}>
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
  const earlier = prompt ? await attempt(prompt()) : ok(undefined)
  if (!earlier.ok) return
  const restored = await attempt(bridge.restoreFiles({ session, restoration }))
  filesTouched.emit()
  if (!restored.ok || !earlier.value) return
  draftOf(session).restore(earlier.value.text)
  attachedOf(session).restore({ images: earlier.value.images, pastes: [] })
}

export function RestoreDialog() {
  const [request, setRequest] = useAtom(restoreRequestAtom)
  useEffect(() => () => setRequest(null), [setRequest])
  return request && <Question request={request} onClose={() => setRequest(null)} />
}

function allThatCanRewind({ paths, conversation }: Request['preview']): RewindParts {
  if (!conversation) return 'files'
  return paths ? 'both' : 'conversation'
}

function describeHunk({ path, hunk }: Extract<Restoration, { kind: 'revert-hunk' }>): string {
  const deeds = [
    hunk.new.count > 0 && `takes out ${count(hunk.new.count, 'added line')}`,
    hunk.old.count > 0 && `puts back ${count(hunk.old.count, 'removed line')}`,
  ]
  return `This ${deeds.filter(Boolean).join(' and ')}, at line ${hunk.new.start + 1} of ${path}. The rest of the file stays as it is.`
}

function Question({ request, onClose }: { request: Request; onClose(): void }) {
  const { restoration, preview } = request
  const { paths, conversation, remark } = preview
  const [parts, setParts] = useState<RewindParts>(allThatCanRewind(preview))
  const { title, action, when } = WORDS[restoration.kind]
  const isRewind = restoration.kind === 'rewind'
  const changesFiles = paths !== undefined && parts !== 'conversation'
  const hunk = restoration.kind === 'revert-hunk' ? restoration : undefined
  const tellsAgent = paths?.length ? '; your next message tells it that the files were put back' : ''
  const submit = () => void restore(isRewind ? { ...request, restoration: { ...restoration, parts } } : request)
  return (
    <Dialog title={title} action={action} onSubmit={submit} onClose={onClose}>
      {isRewind && conversation && paths && (
        <div className="rewind-parts" role="radiogroup" aria-label="What to rewind">
          {REWIND_PARTS.map((each) => (
            <label key={each}>
              <input type="radio" name="parts" checked={each === parts} onChange={() => setParts(each)} />
              {PART_NAMES[each]}
            </label>
          ))}
        </div>
      )}
      {parts !== 'files' && (
        <p>
          {isRewind
            ? 'The agent will forget this message and everything after it, until you undo this.'
            : 'The agent goes back to the conversation that it had before this, and forgets what was said since.'}
        </p>
      )}
      {changesFiles && hunk && <p>{describeHunk(hunk)} You can undo it from the transcript.</p>}
      {changesFiles && !hunk && <Files paths={paths} when={when} />}
      {!changesFiles && <p>The files stay as they are. {remark}</p>}
      {isRewind && (
        <p className="muted">
          The message goes to the composer for editing.
          {parts === 'files' && ` The agent still remembers the later turns${tellsAgent}.`}
        </p>
      )}
    </Dialog>
  )
}

function Files({ paths, when }: { paths: string[]; when: string }) {
  if (paths.length === 0) return <p>The files are already as they were before {when}.</p>
  return (
    <>
      <p>
        {count(paths.length, 'file')} will be put back to before {when}, whoever made the later edits. Files that did
        not exist then are deleted. You can undo it from the transcript.
      </p>
      <PathList paths={paths} />
    </>
  )
}
