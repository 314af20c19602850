import './hosts.css'
import { CornerLeftUp, Folder } from 'lucide-react'
import { useRef, useState } from 'react'
import { onHost, withoutHost } from '#core/hosts.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'

interface Props {
  host: string
  canClone: boolean
  onChoose(folder: string): void
  onClose(): void
}

/** The system's own dialog shows only this machine's folders. */
function FolderDialog({ host, canClone, onChoose, onClose }: Props) {
  const [typed, setTyped] = useState('~')
  const [url, setUrl] = useState('')
  const [isCloning, setCloning] = useState(false)
  const list = useRef<HTMLUListElement>(null)
  const folder = onHost(host, typed.trim())
  const found = useLoaded(() => bridge.listFolders({ folder }), folder)
  const listing = found?.ok ? found.value : undefined
  const hasUrl = url.trim() !== ''

  function enter(next: string): void {
    setTyped(withoutHost(next))
    // The button that was pressed is about to go.
    list.current?.focus()
  }

  async function choose(): Promise<Result<void>> {
    // Asked again, since the list on the screen may be that of an earlier path.
    const now = await bridge.listFolders({ folder })
    if (!now.ok) return now
    setCloning(hasUrl)
    const chosen = hasUrl ? await bridge.cloneRepository({ folder, url }) : ok(now.value.folder)
    setCloning(false)
    return chosen.ok ? ok(onChoose(chosen.value)) : fail(chosen.error)
  }

  const action = hasUrl ? 'Clone here' : 'Choose'
  return (
    <RefusableDialog
      title={`Choose a folder on ${host}`}
      action={isCloning ? 'Cloning…' : action}
      onSubmit={choose}
      onClose={onClose}
    >
      <input
        className="input mono"
        aria-label="Path"
        spellCheck={false}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <ul ref={list} className="folder-list" aria-label="Folders" tabIndex={-1}>
        {listing?.parent !== undefined && (
          <li>
            <button type="button" className="menu-item" onClick={() => enter(listing.parent ?? '')}>
              <CornerLeftUp /> Up
            </button>
          </li>
        )}
        {listing?.names.map((name) => (
          <li key={name}>
            <button
              type="button"
              className="menu-item"
              onClick={() => enter(`${listing.folder.replace(/\/$/, '')}/${name}`)}
            >
              <Folder /> <span className="ellipsis">{reveal(name)}</span>
            </button>
          </li>
        ))}
        {listing?.more && <li className="muted small">There are more. Type the path above.</li>}
        {!listing && <li className="muted">{found?.ok === false ? found.error : 'Looking…'}</li>}
      </ul>
      {canClone && (
        <label className="stack">
          <span className="muted">Or clone a repository into this folder</span>
          <input
            className="input mono"
            placeholder="git@github.com:acme/storefront.git"
            spellCheck={false}
            value={url}
            onChange={({ target }) => setUrl(target.value)}
          />
        </label>
      )}
    </RefusableDialog>
  )
}

/** Asks for a folder of a host, or of this machine. Nothing is called if the user cancels. */
export async function chooseFolder(
  host: string | undefined,
  onChoose: (folder: string) => void,
  canClone = false,
): Promise<void> {
  if (host !== undefined) {
    showOverlay((close) => <FolderDialog host={host} canClone={canClone} onChoose={onChoose} onClose={close} />)
    return
  }
  const picked = await attempt(bridge.pickFolder({}))
  if (picked.ok && picked.value) onChoose(picked.value)
}
