import { Import } from 'lucide-react'
import type { ImportStatus } from '#core/contract/history.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { Findings, ImportBar, summaryOf } from './import-status.tsx'

interface Props {
  title: string
  /** What stands there until an import has been made. */
  offer: string
  status: ImportStatus
  /** The agents have no history, so an import of everything would do nothing. */
  isEmpty?: boolean
}

/** Imports everything, and follows any import. One button starts and cancels, so that it keeps the focus. */
export function ImportCard({ title, offer, status, isEmpty }: Props) {
  const host = useHostName()
  const isRunning = status.state === 'running'
  const atRest = status.state === 'ended' ? summaryOf(status) : offer
  const text = isRunning ? 'Importing. You can go on working.' : atRest
  return (
    <section className="import-card" aria-label={title}>
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted" role="status">
            {text}
          </p>
        </div>
        {(isRunning || !isEmpty) && (
          <Button
            onClick={() =>
              isRunning ? attempt(bridge.cancelImport({ host })) : attempt(bridge.importHistory({ host }))
            }
          >
            {!isRunning && <Import />} {isRunning ? 'Cancel' : 'Import all'}
          </Button>
        )}
      </div>
      {isRunning && <ImportBar {...status} />}
      {status.state === 'ended' && <Findings {...status} />}
    </section>
  )
}
