import { Folder } from 'lucide-react'
import type { ReactNode } from 'react'
import { onHost, withoutHost } from '#core/hosts.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { distinctName, withTilde } from '../../ui/format.ts'
import { chooseFolder } from '../hosts/folder-dialog.tsx'

/** About one row of buttons. */
const RECENT_FOLDERS = 6

interface BrowseProps {
  label?: string
  canClone?: boolean
  onChoose(folder: string): void
}

/** It browses the host that this part of the screen is about. */
export function BrowseButton({ label, canClone, onChoose }: BrowseProps) {
  const { home } = useHostState()
  const host = useHostName()
  const shortened = (folder: string) => onHost(host, withTilde(home, withoutHost(folder)))
  const browse = () => chooseFolder(host, (folder) => onChoose(shortened(folder)), canClone)
  return (
    <Button aria-label={label} onClick={browse}>
      Browse…
    </Button>
  )
}

interface Props {
  label?: string
  folder: string
  recent: string[]
  onChange(folder: string): void
  /** Stands beside the field. */
  children?: ReactNode
}

export function FolderField({ label = 'Folder', folder, recent, onChange, children }: Props) {
  const host = useHostName()
  const offered = recent.slice(0, RECENT_FOLDERS)
  return (
    <section className="stack">
      <h2>{host === undefined ? label : `${label} on ${host}`}</h2>
      <div className="row">
        <input
          className="input mono grow"
          aria-label={label}
          placeholder="~/projects/storefront"
          value={host === undefined ? folder : withoutHost(folder)}
          onChange={(event) => onChange(onHost(host, event.target.value))}
          // biome-ignore lint/a11y/noAutofocus: the screen is opened in order to fill this in
          autoFocus
        />
        <BrowseButton canClone onChoose={onChange} />
        {children}
      </div>
      {recent.length > 1 && (
        <div className="row wrap">
          {offered.map((path) => (
            <Button key={path} look="quiet" title={path} onClick={() => onChange(path)}>
              <Folder /> {distinctName(path, offered)}
            </Button>
          ))}
        </div>
      )}
    </section>
  )
}
