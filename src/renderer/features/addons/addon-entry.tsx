import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { hasAdapter } from '#core/addons/addon.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import type { AddonView } from './atoms.ts'
import { Contributions } from './contributions.tsx'
import { readTarget, TargetFields } from './target-fields.tsx'

function statusOf({ enabled, errors, unassigned }: AddonView, safeMode: boolean): [Tone, string] {
  if (!enabled) return ['idle', 'Disabled']
  if (safeMode) return ['idle', 'Off in safe mode']
  if (errors.length > 0) return ['bad', 'Has errors']
  return unassigned ? ['waiting', 'Needs an agent'] : ['ok', 'Enabled']
}

export function AddonEntry({ addon }: { addon: AddonView }) {
  const { home, safeMode } = useAtomValue(appAtom)
  const [doing, setDoing] = useState<'assigning' | 'removing'>()
  const close = () => setDoing(undefined)
  const { id, name, version, enabled, folder, linkedTo } = addon
  const [tone, status] = statusOf(addon, safeMode)
  const place = withTilde(home, linkedTo ?? folder)
  return (
    <section className="agent addon stack" aria-label={name}>
      <div className="row">
        <h2 className="ellipsis">{name}</h2>
        <span className="grow ellipsis muted small">{version}</span>
        <Dot tone={tone} />
        <span className="muted small">{status}</span>
        <Button look="quiet" onClick={() => attempt(bridge.enableAddon({ addon: id, enabled: !enabled }))}>
          {enabled ? 'Disable' : 'Enable'}
        </Button>
        <Button look="quiet" onClick={() => setDoing('removing')}>
          Remove
        </Button>
      </div>
      <Contributions addon={addon} cards={addon.cards} />
      {addon.errors.map((error) => (
        <p key={error} className="callout bad mono" role="alert">
          {error}
        </p>
      ))}
      {addon.unassigned && (
        <div>
          <Button onClick={() => setDoing('assigning')}>Choose its agent…</Button>
        </div>
      )}
      <p className="muted small">
        {addon.trusted && 'Trusted code, with your full power · '}
        {hasAdapter(addon) && 'Its adapter runs code as you · '}
        {linkedTo && 'Linked to '}
        {place}
      </p>
      {doing === 'assigning' && (
        <Dialog
          title={`Which agent is ${name} for?`}
          action="Save"
          onSubmit={(form) => attempt(bridge.assignAddon({ addon: id, target: readTarget(form) }))}
          onClose={close}
        >
          <TargetFields />
        </Dialog>
      )}
      {doing === 'removing' && (
        <Dialog
          title={`Remove ${name}?`}
          action="Remove"
          danger
          onSubmit={() => attempt(bridge.removeAddon({ addon: id }))}
          onClose={close}
        >
          <p className="muted">
            {linkedTo
              ? `Only the link is removed: ${place} stays.`
              : `${place} is deleted, with any edits you made there.`}{' '}
            Your sessions stay readable.
          </p>
        </Dialog>
      )}
    </section>
  )
}
