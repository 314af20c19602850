import './addons.css'
import { useAtom, useAtomValue } from 'jotai'
import { type AddonInfo, describeReplacements, hasAdapter } from '#core/addons/addon.ts'
import { appAtom, screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { brokenCountAtom } from './atoms.ts'

/** More notices would crowd out the screen. The next appears when one is answered. */
const MAX_NOTICES = 3

function DroppedIn({ addon }: { addon: AddonInfo }) {
  const { id, name, trusted } = addon
  const warnings = [
    ...(trusted ? ['It is trusted local code, and runs with your full power.'] : []),
    ...(hasAdapter(addon) && !trusted ? ['Its adapter is code that runs with your rights.'] : []),
    ...describeReplacements(addon),
  ]
  const acknowledge = () => attempt(bridge.acknowledgeAddon({ addon: id }))
  async function disable(): Promise<void> {
    if ((await attempt(bridge.enableAddon({ addon: id, enabled: false }))).ok) await acknowledge()
  }
  return (
    <div className="callout problem addon-notice row" role="status" aria-label={`New addon: ${name}`}>
      <span className="grow">
        <strong>{name}</strong> appeared in your addons folder. {warnings.join(' ')}
      </span>
      <Button onClick={disable}>Disable</Button>
      <Button onClick={acknowledge}>OK</Button>
    </div>
  )
}

function SafeMode() {
  const [screen, setScreen] = useAtom(screenAtom)
  return (
    <div className="callout problem addon-notice row" role="status" aria-label="Safe mode">
      <span className="grow">
        <strong>Safe mode.</strong> No addon is loaded. Disable any that gave trouble before you leave.
      </span>
      {screen.name !== 'addons' && <Button onClick={() => setScreen({ name: 'addons' })}>Show addons</Button>}
      <Button onClick={() => attempt(bridge.setSafeMode({ on: false }))}>Leave safe mode</Button>
    </div>
  )
}

/** The addons' notices, drawn above whichever screen is shown. */
export function AddonNotices() {
  const { addons, safeMode } = useAtomValue(appAtom)
  return (
    <>
      {safeMode && <SafeMode />}
      {addons
        .filter(({ unannounced, enabled }) => unannounced && enabled)
        .slice(0, MAX_NOTICES)
        .map((addon) => (
          <DroppedIn key={addon.folder} addon={addon} />
        ))}
    </>
  )
}

/** Beside the link to the Addons page, so that a save that broke an addon is seen from a session. */
export function BrokenAddons() {
  const broken = useAtomValue(brokenCountAtom)
  return broken > 0 && <span className="addons-broken error small">{broken} with errors</span>
}
