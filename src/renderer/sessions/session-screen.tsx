import './session-screen.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtomValue } from 'jotai'
import { Folder } from 'lucide-react'
import { appAtom } from '../app/atoms.ts'
import { ApprovalDock } from '../approvals/approval-dock.tsx'
import { Composer } from '../composer/composer.tsx'
import { Queue } from '../composer/queue.tsx'
import { RawView } from '../raw/raw-view.tsx'
import { Transcript } from '../transcript/transcript.tsx'
import { baseName, withTilde } from '../ui/format.ts'
import { useAgent, useSession } from './atoms.ts'
import { FailureBar } from './failure-bar.tsx'
import { SessionMenu } from './session-menu.tsx'
import { titleOf } from './status.ts'

export function SessionScreen({ id }: { id: string }) {
  const session = useSession(id)
  const agent = useAgent(session?.agent ?? '')
  const { home } = useAtomValue(appAtom)
  if (!session) return null
  return (
    <Tabs.Root className="session" defaultValue="transcript">
      <header className="session-header row">
        <h1 className="ellipsis">{titleOf(session)}</h1>
        <span className="session-folder row muted" title={withTilde(home, session.folder)}>
          <Folder /> <span className="ellipsis">{baseName(session.folder)}</span>
        </span>
        <Tabs.List className="tabs" aria-label="View">
          <Tabs.Tab value="transcript">Transcript</Tabs.Tab>
          <Tabs.Tab value="raw">Raw</Tabs.Tab>
        </Tabs.List>
        <SessionMenu session={session} />
      </header>
      <Tabs.Panel value="transcript" className="session-view" tabIndex={-1}>
        <Transcript session={session} />
      </Tabs.Panel>
      <Tabs.Panel value="raw" className="session-view" tabIndex={-1}>
        <RawView session={id} />
      </Tabs.Panel>
      <div className="dock column stack">
        {session.status === 'failed' && session.failure && (
          <FailureBar session={id} agent={agent.name} failure={session.failure} />
        )}
        <ApprovalDock session={session} />
        <Queue session={session} />
        <Composer session={session} />
      </div>
    </Tabs.Root>
  )
}
