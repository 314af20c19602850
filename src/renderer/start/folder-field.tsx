import { useAtomValue } from 'jotai'
import { Folder } from 'lucide-react'
import { appAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { baseName, withTilde } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'

const RECENT_FOLDERS = 6

export function FolderField({
  folder,
  recent,
  onChange,
}: {
  folder: string
  recent: string[]
  onChange(folder: string): void
}) {
  const { home } = useAtomValue(appAtom)
  async function browse(): Promise<void> {
    const chosen = await attempt(bridge.pickFolder({}))
    if (chosen.ok && chosen.value) onChange(withTilde(home, chosen.value))
  }
  return (
    <section className="stack">
      <h2>Folder</h2>
      <div className="row">
        <input
          className="input mono grow"
          aria-label="Folder"
          placeholder="~/projects/storefront"
          value={folder}
          onChange={(event) => onChange(event.target.value)}
          // biome-ignore lint/a11y/noAutofocus: the screen is opened in order to fill this in
          autoFocus
        />
        <Button onClick={browse}>Browse…</Button>
      </div>
      {recent.length > 1 && (
        <div className="row wrap">
          {recent.slice(0, RECENT_FOLDERS).map((path) => (
            <Button key={path} look="quiet" title={path} onClick={() => onChange(path)}>
              <Folder /> {baseName(path)}
            </Button>
          ))}
        </div>
      )}
    </section>
  )
}
