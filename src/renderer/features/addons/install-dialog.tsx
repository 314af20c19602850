import { useAtomValue } from 'jotai'
import { type AddonInfo, hasAdapter, RUNS_CODE } from '#core/addons/addon.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { withTilde } from '../../ui/format.ts'
import { Contributions } from './contributions.tsx'
import { readTarget, TargetFields } from './target-fields.tsx'

export interface Candidate {
  folder: string
  addon: AddonInfo
  replaces?: AddonInfo
}

interface Props {
  candidate: Candidate
  onFailure(error: string): void
  onClose(): void
}

const titleOf = ({ name, version }: AddonInfo) => (version ? `${name} ${version}` : name)

export function InstallDialog({ candidate: { folder, addon, replaces }, onFailure, onClose }: Props) {
  const { home } = useAtomValue(appAtom)

  async function install(form: FormData): Promise<void> {
    const target = addon.unassigned ? readTarget(form) : undefined
    const installed = await bridge.installAddon({ folder, link: form.get('how') === 'link', target })
    if (!installed.ok) onFailure(installed.error)
  }

  return (
    <Dialog
      title={`Install ${titleOf(addon)}?`}
      action={replaces ? 'Replace' : 'Install'}
      onSubmit={install}
      onClose={onClose}
    >
      <div className="addon-install stack">
        <code className="muted">{withTilde(home, folder)}</code>
        <Contributions addon={addon} />
        {replaces && <p>It replaces {titleOf(replaces)}, which is installed now.</p>}
        {addon.trusted && (
          <p className="callout">
            Its window code is trusted local code, with your full power: it can read every session, approve requests and
            run commands as you. Install it only if you trust its author.
          </p>
        )}
        {addon.agents.length > 0 && (
          <p className="callout">
            Its agents are programs that run as you when you start them.{hasAdapter(addon) && ` ${RUNS_CODE}`}
          </p>
        )}
        {addon.unassigned && <TargetFields />}
        <fieldset className="addon-how" aria-label="How to install it">
          <label>
            <input type="radio" name="how" value="copy" defaultChecked /> Copy
            <span className="muted">Signalbox keeps its own copy.</span>
          </label>
          <label>
            <input type="radio" name="how" value="link" /> Link
            <span className="muted">Edits in this folder apply as you save.</span>
          </label>
        </fieldset>
      </div>
    </Dialog>
  )
}
