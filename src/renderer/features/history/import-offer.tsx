import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { appAtom } from '../../state/app.ts'
import { useAgentHistories, useImportStatus } from '../../state/imports.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { formatSize } from '../../ui/format.ts'
import { ImportCard } from './import-card.tsx'

function Offer() {
  const { agents } = useAtomValue(appAtom)
  const status = useImportStatus()
  const found = useAgentHistories()
  const histories = found?.ok ? found.value.filter(({ files }) => files > 0) : []
  if (histories.length === 0) return null
  const names = [...new Set(histories.map(({ agent }) => agents.find(({ id }) => id === agent)?.name ?? agent))].join(
    ' and ',
  )
  const size = formatSize(histories.reduce((sum, { bytes }) => sum + bytes, 0))
  const offer = `Read, search and continue your ${size} of ${names} history. The originals are only read.`
  return <ImportCard title="Bring your past sessions" offer={offer} status={status} />
}

/** For someone who has no sessions yet. It stays while the first ones arrive. */
export function ImportOffer() {
  const [isFirstRun] = useState(useAtomValue(sessionsAtom).size === 0)
  return isFirstRun ? <Offer /> : null
}
