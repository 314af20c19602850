import { withAccount } from '#core/accounts/account.ts'
import type { AgentHistory } from '#core/contract/history.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { useAgentHistories, useImportStatus } from '../../state/imports.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { formatSize, withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { chooseFolder } from '../hosts/folder-dialog.tsx'
import { ImportCard } from './import-card.tsx'

const OFFER = 'Only what is new is added, and the originals are only read.'

function AgentRow({ history: { agent, account, home, files, bytes }, busy }: { history: AgentHistory; busy: boolean }) {
  const name = withAccount(useAgent(agent).name, account)
  const host = useHostName()
  const place = withTilde(useHostState().home, home)
  return (
    <div className="agent row">
      <div className="grow">
        <h3>{name}</h3>
        <p className="muted ellipsis" title={home}>
          {files === 0 ? 'No history' : `${count(files, 'file')}, ${formatSize(bytes)},`} in <code>{place}</code>
        </p>
      </div>
      <Button
        aria-label={`Import from ${name}`}
        disabled={busy || files === 0}
        onClick={() => attempt(bridge.importHistory({ agent, account, host }))}
      >
        Import
      </Button>
    </div>
  )
}

export function ImportPage() {
  const host = useHostName()
  const importFolder = () => chooseFolder(host, (folder) => attempt(bridge.importHistory({ folder })))
  const status = useImportStatus()
  const found = useAgentHistories()
  const histories = found?.ok ? found.value : []
  const busy = status.state === 'running'
  return (
    <>
      <ImportCard
        title="Past sessions"
        offer={OFFER}
        status={status}
        isEmpty={histories.every(({ files }) => files === 0)}
      />
      <section className="stack" aria-label="Sources">
        <h2>Sources</h2>
        <div className="agents">
          {!found?.ok && (
            <p className={found ? 'agent error' : 'agent muted'}>{found?.error ?? 'Looking for history…'}</p>
          )}
          {histories.map((history) => (
            <AgentRow key={history.home} history={history} busy={busy} />
          ))}
          <div className="agent row">
            <div className="grow">
              <h3>Another folder</h3>
              <p className="muted">History from another machine, or conversations of OpenHands</p>
            </div>
            <Button disabled={busy} onClick={importFolder}>
              Choose…
            </Button>
          </div>
        </div>
      </section>
    </>
  )
}
