import '../settings/agents.css'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { KeyForm } from './key-form.tsx'
import { ServerForm } from './server-form.tsx'

export function BuilderPage() {
  const { builder = {} } = useAtomValue(appAtom).settings
  const [round, setRound] = useState(0)
  const refresh = () => setRound((last) => last + 1)
  const found = useLoaded(() => bridge.builderStatus({}), `${round} ${builder.address}`)
  const status = found?.ok ? found.value : undefined

  return (
    <>
      <ServerForm settings={builder} addressInUse={status?.address} />
      {status?.address && <KeyForm key={status.address} status={status} onChange={refresh} />}
      {found?.ok === false && (
        <div className="callout bad row" role="alert">
          <span className="grow">The builder’s address and key could not be looked up. {found.error}</span>
          <Button onClick={refresh}>Try again</Button>
        </div>
      )}
    </>
  )
}
