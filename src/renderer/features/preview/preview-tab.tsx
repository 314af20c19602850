import './preview.css'
import { useAtomValue } from 'jotai'
import { Camera, CircleAlert, CornerUpLeft, MousePointerClick, Play } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { hostOf } from '#core/hosts.ts'
import { urlOfPort } from '#core/session/preview.ts'
import type { SessionView } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { useAction } from '../../state/actions.ts'
import { useDock } from '../../state/docks.ts'
import { onPreviewKey } from '../../state/events.ts'
import { workbenchAtom } from '../../state/workbench.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { CrashNotices, RestartServer, useEndedServers } from '../artifacts/server-notice.tsx'
import { isLive, run } from '../dock/actions.tsx'
import { AddressBar } from './address-bar.tsx'
import { type PreviewedPage, usePage } from './use-page.ts'
import { type Sending, useSending } from './use-sending.ts'

interface NoPageProps {
  page: PreviewedPage
  /** The session's host, while nothing can be known of its servers. */
  unreachableHost?: string
  /** Something runs that may yet listen. */
  isStarting: boolean
  /** Missing while the run command is running. */
  onRun?(): void
  /** Stands in the place of that, for an artifact's server. */
  restart?: ReactNode
}

function NoPage({ page: { url, failure, reload }, unreachableHost, isStarting, onRun, restart }: NoPageProps) {
  if (unreachableHost !== undefined) {
    return <Empty title={`${unreachableHost} is unreachable`} text="A server there can be shown once it is reached." />
  }
  const runButton =
    restart ??
    (onRun && (
      <Button onClick={onRun}>
        <Play /> Run the project
      </Button>
    ))
  if (failure === 'ended') {
    return (
      <Empty title="The page has crashed, or closed itself">
        <Button onClick={reload}>Load it again</Button>
      </Empty>
    )
  }
  if (url !== undefined) {
    return (
      <Empty title={`Nothing answers at ${new URL(url).host}`} text="The page loads when its server is back.">
        {runButton ?? <Button onClick={reload}>Try again</Button>}
      </Empty>
    )
  }
  if (isStarting) {
    return <Empty title="Waiting for the server" text="Nothing listens yet. If you know its port, type it above." />
  }
  return (
    <Empty title="No server is running" text="When you or the agent start one, its page appears here.">
      {runButton}
    </Empty>
  )
}

function Footer({ errors, sending }: { errors: string[]; sending: Sending }) {
  const { addErrors, sendErrors, addScreenshot, togglePick, isPicking } = sending
  return (
    <div className="preview-footer">
      {errors.length > 0 && (
        <LongText className="preview-errors mono" label="Console errors" text={errors.join('\n')} />
      )}
      <div className="row wrap">
        {addErrors && (
          <Button look="danger" title="Add the console’s errors to your message" onClick={addErrors}>
            <CircleAlert /> Add {count(errors.length, 'error')}
          </Button>
        )}
        {sendErrors && (
          <Button onClick={sendErrors}>
            <CornerUpLeft /> Send to the model
          </Button>
        )}
        <span className="grow muted small ellipsis" role="status">
          {isPicking && 'Click an element'}
        </span>
        <Button
          aria-label="Pick an element"
          title="Pick an element, and add it to your message"
          aria-pressed={isPicking}
          onClick={togglePick}
        >
          <MousePointerClick /> <span className="preview-word">Pick</span>
        </Button>
        {addScreenshot && (
          <Button aria-label="Add a screenshot" title="Add a screenshot to your message" onClick={addScreenshot}>
            <Camera /> <span className="preview-word">Screenshot</span>
          </Button>
        )}
      </div>
    </div>
  )
}

interface Props {
  session: SessionView
  /** It keeps its page while another tab is in front. */
  isShown: boolean
  wantsFocus: boolean
  onFocused(): void
}

/** The page that a session's workspace serves, whoever started its server. */
export function PreviewTab({ session, isShown, wantsFocus, onFocused }: Props) {
  const { terminals, ports } = useDock(session.workspace)
  const { commands = [], settled = 0 } = useAtomValue(workbenchAtom) ?? {}
  // An artifact's server has named its address, which may have a path.
  const named = commands.findLast(({ url }) => url)?.url
  const found = named ?? (ports[0] && urlOfPort(ports[0].port))
  const page = usePage(session.workspace, { found, ports: ports.map(({ port }) => port), version: settled })
  const sending = useSending(session, page, isShown)
  const isRunning = terminals.some((terminal) => terminal.kind === 'run' && isLive(terminal))
  const stopped = useEndedServers(session.id).findLast(({ crash }) => !crash)
  const hasPage = page.url !== undefined && !page.failure
  useAction('previewReload', isShown && page.url !== undefined ? page.reload : undefined)
  useAction('previewBack', isShown && page.canGoBack ? page.back : undefined)
  useEffect(() => onPreviewKey((key) => window.dispatchEvent(new KeyboardEvent('keydown', key))), [])

  return (
    <>
      <AddressBar page={page} ports={ports} wantsFocus={wantsFocus} onFocused={onFocused} host={hostOf(session.id)} />
      <CrashNotices session={session.id} />
      <section ref={page.container} className="preview-page" aria-label="Previewed page" hidden={!hasPage} />
      {hasPage ? (
        <Footer errors={page.errors} sending={sending} />
      ) : (
        <NoPage
          page={page}
          unreachableHost={session.unreachable ? hostOf(session.id) : undefined}
          isStarting={isRunning || commands.some(({ running }) => running)}
          restart={stopped && <RestartServer session={session.id} server={stopped} />}
          onRun={isRunning ? undefined : () => run(session)}
        />
      )}
    </>
  )
}
