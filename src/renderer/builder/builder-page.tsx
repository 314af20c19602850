import '../settings/agents.css'
import { useAtomValue } from 'jotai'
import { useCallback, useEffect, useState } from 'react'
import type { BuilderStatus } from '#core/ipc/builder.ts'
import { appAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { KeyForm } from './key-form.tsx'
import { ServerForm } from './server-form.tsx'

export function BuilderPage() {
  const { builder = {} } = useAtomValue(appAtom).settings
  const [status, setStatus] = useState<BuilderStatus>()
  const refresh = useCallback(async () => {
    const found = await bridge.builderStatus({})
    if (found.ok) setStatus(found.value)
  }, [])
  useEffect(() => void refresh(), [refresh, builder.address])

  return (
    <>
      <ServerForm settings={builder} addressInUse={status?.address} />
      {status?.address && <KeyForm key={status.address} status={status} onChange={refresh} />}
    </>
  )
}
