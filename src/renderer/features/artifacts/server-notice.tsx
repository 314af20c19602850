import { useAtomValue } from 'jotai'
import { RotateCw } from 'lucide-react'
import type { CommandView } from '#core/contract/artifacts.ts'
import { oneLine } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { workbenchAtom } from '../../state/workbench.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { crashReport } from './report.ts'
import { SendBack } from './send-back.tsx'

const NAME_CHARS = 60

/** The servers of a session's artifacts that are not running. */
export function useEndedServers(session: string): CommandView[] {
  const view = useAtomValue(workbenchAtom)
  return view?.session === session ? view.commands.filter(({ isServer, running }) => isServer && !running) : []
}

export function RestartServer({ session, server }: { session: string; server: CommandView }) {
  return (
    <Button
      aria-label={`Restart ${oneLine(server.command, NAME_CHARS)}`}
      title={server.command}
      onClick={() => attempt(bridge.restartServer({ session, command: server.id }))}
    >
      <RotateCw /> Restart
    </Button>
  )
}

/** Says that a server has crashed, with the two ways on. */
export function CrashNotices({ session }: { session: string }) {
  return useEndedServers(session).map((server) => {
    const { id, command, crash } = server
    if (!crash) return null
    return (
      <div key={id} className="callout bad row wrap crash-notice" role="alert">
        <span className="grow">
          <code>{oneLine(command, NAME_CHARS)}</code> exited with code {crash.code}.
        </span>
        <RestartServer session={session} server={server} />
        <SendBack session={session} about={`${id} ${crash.at}`} report={() => crashReport(command, crash)} />
      </div>
    )
  })
}
