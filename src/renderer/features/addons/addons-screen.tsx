import '../settings/agents.css'
import './addons.css'
import { useAtomValue } from 'jotai'
import { Plus } from 'lucide-react'
import { useState } from 'react'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { AddonEntry } from './addon-entry.tsx'
import { addonsAtom } from './atoms.ts'
import { Examples } from './examples.tsx'
import { type Candidate, InstallDialog } from './install-dialog.tsx'
import { useFolderDrop } from './use-folder-drop.ts'

const HOW_TO_START = (
  <>
    Drag an addon’s folder here. To write your own, run <code className="install">signalbox addon new my-card</code> for
    a starter that works.
  </>
)

export function AddonsScreen() {
  const { addonsFolder, home } = useAtomValue(appAtom)
  const addons = useAtomValue(addonsAtom)
  const [candidate, setCandidate] = useState<Candidate>()
  const [failure, setFailure] = useState('')

  async function inspect(folder: string): Promise<void> {
    const inspected = await bridge.inspectAddon({ folder })
    const errors = inspected.ok ? inspected.value.addon.errors : [inspected.error]
    setFailure(errors.join('\n'))
    if (inspected.ok && errors.length === 0) setCandidate({ folder, ...inspected.value })
  }

  async function pick(): Promise<void> {
    const picked = await attempt(bridge.pickFolder({}))
    if (picked.ok && picked.value !== null) await inspect(picked.value)
  }

  const drop = useFolderDrop((folder) => (folder.ok ? inspect(folder.value) : setFailure(folder.error)))

  return (
    <div className="page addons" {...drop}>
      <div className="column">
        <header>
          <div className="row">
            <h1 className="grow">Addons</h1>
            <Button onClick={pick}>
              <Plus /> Install from a folder…
            </Button>
          </div>
          <p className="muted">
            Tool cards, agents and parsers, kept in <code>{withTilde(home, addonsFolder)}</code>.
          </p>
        </header>
        {failure && (
          <p className="callout bad" role="alert">
            Nothing was installed. {failure}
          </p>
        )}
        <div className="agents">
          {addons.length === 0 && <Empty title="No addons yet" text={HOW_TO_START} />}
          {addons.map((addon) => (
            <AddonEntry key={addon.folder} addon={addon} />
          ))}
        </div>
        <Examples onChoose={inspect} />
      </div>
      {candidate && (
        <InstallDialog candidate={candidate} onFailure={setFailure} onClose={() => setCandidate(undefined)} />
      )}
    </div>
  )
}
