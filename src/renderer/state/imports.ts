import { useEffect, useState } from 'react'
import type { AgentHistory, ImportStatus } from '#core/contract/history.ts'
import type { Result } from '#core/result.ts'
import { bridge } from './bridge.ts'
import { useHost, useHostName } from './hosts.ts'

export function useImportStatus(): ImportStatus {
  const [status, setStatus] = useState<ImportStatus>({ state: 'none' })
  useEffect(() => {
    // Answers and events come in the order in which they were sent.
    void bridge.importStatus({}).then((asked) => {
      if (asked.ok) setStatus(asked.value)
    })
    return bridge.on('importStatus', setStatus)
  }, [])
  return useHost(useHostName())?.importStatus ?? status
}

/** `undefined` while it is looked for, which waits for the login shell. */
export function useAgentHistories(): Result<AgentHistory[]> | undefined {
  const [found, setFound] = useState<Result<AgentHistory[]>>()
  const host = useHostName()
  useEffect(() => {
    void bridge.findHistory({ host }).then(setFound)
  }, [host])
  return found
}
