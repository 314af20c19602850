import { useAtomValue } from 'jotai'
import { Folder } from 'lucide-react'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { distinctName, withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'

/** About one row of buttons. */
const RECENT_FOLDERS = 6

export function BrowseButton({ label, onChoose }: { label?: string; onChoose(folder: string): void }) {
  const { home } = useAtomValue(appAtom)
  async function browse(): Promise<void> {
    const chosen = await attempt(bridge.pickFolder({}))
    if (chosen.ok && chosen.value) onChoose(withTilde(home, chosen.value))
  }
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
}

export function FolderField({ label = 'Folder', folder, recent, onChange }: Props) {
  const offered = recent.slice(0, RECENT_FOLDERS)
  return (
    <section className="stack">
      <h2>{label}</h2>
      <div className="row">
        <input
          className="input mono grow"
          aria-label={label}
          placeholder="~/projects/storefront"
          value={folder}
          onChange={(event) => onChange(event.target.value)}
          // biome-ignore lint/a11y/noAutofocus: the screen is opened in order to fill this in
          autoFocus
        />
        <BrowseButton onChoose={onChange} />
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
