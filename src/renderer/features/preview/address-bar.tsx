import { ArrowLeft, ExternalLink, RotateCw } from 'lucide-react'
import { type FormEvent, useEffect, useRef, useState } from 'react'
import type { ListeningPort } from '#core/contract/dock.ts'
import { loopbackUrl, urlOfPort } from '#core/session/preview.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { attempt } from '../../ui/toast.tsx'
import { type PreviewedPage, portOf } from './use-page.ts'

interface Props {
  page: PreviewedPage
  ports: ListeningPort[]
  wantsFocus: boolean
  onFocused(): void
  /** Set if the page is on another machine, which the user's browser cannot reach. */
  host?: string
}

const openInBrowser = (url: string) => void attempt(bridge.openLink({ url }))

function Servers({ page, ports }: Pick<Props, 'page' | 'ports'>) {
  const shown = portOf(page.url)
  if (ports.every(({ port }) => port === shown)) return null
  return (
    <fieldset className="preview-servers row wrap" aria-label="Servers">
      {ports.map(({ name, port }) => (
        <Button key={port} look="quiet" aria-pressed={port === shown} onClick={() => page.go(urlOfPort(port))}>
          <Dot tone="ok" /> {name} :{port}
        </Button>
      ))}
    </fieldset>
  )
}

export function AddressBar({ page, ports, wantsFocus, onFocused, host }: Props) {
  const { url, refused } = page
  const field = useRef<HTMLInputElement>(null)
  /** What the user is typing. A page that moves on by itself does not replace it. */
  const [typed, setTyped] = useState<string>()
  const [isInvalid, setInvalid] = useState(false)

  useEffect(() => {
    if (!wantsFocus) return
    field.current?.focus()
    onFocused()
  }, [wantsFocus, onFocused])

  function forgetTyped(): void {
    setTyped(undefined)
    setInvalid(false)
  }

  function go(event: FormEvent): void {
    event.preventDefault()
    const wanted = loopbackUrl(typed ?? url ?? '')
    setInvalid(!wanted)
    if (!wanted) return
    setTyped(undefined)
    page.go(wanted)
  }

  return (
    <>
      <form className="preview-bar panel-bar row" onSubmit={go}>
        <Button look="icon" aria-label="Back" title="Back" disabled={!page.canGoBack} onClick={page.back}>
          <ArrowLeft />
        </Button>
        <Button look="icon" aria-label="Reload" title="Reload" disabled={!url} onClick={page.reload}>
          <RotateCw />
        </Button>
        <input
          ref={field}
          className="input grow mono"
          aria-label="Preview address"
          aria-invalid={isInvalid}
          placeholder="localhost:3000"
          value={typed ?? url ?? ''}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={forgetTyped}
        />
        {host === undefined && (
          <Button
            look="icon"
            aria-label="Open in your browser"
            title="Open in your browser"
            disabled={!url}
            onClick={() => url && openInBrowser(url)}
          >
            <ExternalLink />
          </Button>
        )}
      </form>
      {isInvalid && (
        <p className="preview-note error small" role="alert">
          Only {host ?? 'this machine'} can be previewed. Type a port, or an address such as localhost:3000.
        </p>
      )}
      {refused !== undefined && (
        <p className="preview-note row small" role="alert">
          <span className="grow ellipsis muted" title={refused}>
            Not on {host ?? 'this machine'}: {refused}
          </span>
          <button type="button" className="link-button" onClick={() => openInBrowser(refused)}>
            Open it in your browser
          </button>
        </p>
      )}
      <Servers page={page} ports={ports} />
    </>
  )
}
