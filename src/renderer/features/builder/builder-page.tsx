import '../settings/agents.css'
import { useState } from 'react'
import { KEY_VARIABLE } from '#core/builder.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { KeyForm } from './key-form.tsx'
import { ServerForm } from './server-form.tsx'

export function BuilderPage() {
  const host = useHostName()
  const { builder = {} } = useHostState().settings
  const [round, setRound] = useState(0)
  const refresh = () => setRound((last) => last + 1)
  const found = useLoaded(() => bridge.builderStatus({ host }), `${round} ${builder.address}`)
  const status = found?.ok ? found.value : undefined

  return (
    <>
      <ServerForm settings={builder} addressInUse={status?.address} />
      {host !== undefined && status?.address && (
        <p className="muted">
          {status.keyVariable
            ? `The key in use is ${status.keyVariable}, from your environment on ${host}.`
            : `No key is sent from this machine. If the server needs one, set ${KEY_VARIABLE} in your profile on ${host}.`}
        </p>
      )}
      {host === undefined && status?.address && <KeyForm key={status.address} status={status} onChange={refresh} />}
      {found?.ok === false && (
        <div className="callout bad row" role="alert">
          <span className="grow">The builder’s address and key could not be looked up. {found.error}</span>
          <Button onClick={refresh}>Try again</Button>
        </div>
      )}
    </>
  )
}
