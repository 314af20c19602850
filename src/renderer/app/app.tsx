import { useAtomValue } from 'jotai'
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary'
import { messageOf } from '#core/result.ts'
import { ContextMenu } from '../features/context-menu/context-menu.tsx'
import { CredentialDialog } from '../features/pull-requests/credential-dialog.tsx'
import { startupAtom } from '../state/app.ts'
import { boot } from '../state/connect.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { Toast } from '../ui/toast.tsx'
import { Frame } from './frame.tsx'

function Crashed({ error }: FallbackProps) {
  return (
    <Empty title="This window ran into a problem" text={`${messageOf(error)} Your agents are not affected.`}>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Empty>
  )
}

function Content() {
  const startup = useAtomValue(startupAtom)
  switch (startup.state) {
    case 'loading':
      return null
    case 'waiting':
      return <Empty title="Waiting" text={startup.message} />
    case 'failed':
      return (
        <Empty title="Signalbox cannot open its data" text={startup.message}>
          <Button onClick={() => boot()}>Try again</Button>
        </Empty>
      )
    case 'ready':
      return <Frame />
  }
}

export function App() {
  return (
    <ErrorBoundary FallbackComponent={Crashed}>
      <Content />
      <CredentialDialog />
      <ContextMenu />
      <Toast />
    </ErrorBoundary>
  )
}
