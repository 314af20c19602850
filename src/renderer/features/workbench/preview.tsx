import { ExternalLink, RotateCw } from 'lucide-react'
import { type FormEvent, useState } from 'react'
import { loopbackUrl } from '#core/session/preview.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt } from '../../ui/toast.tsx'

/** It keeps its own origin, which is never the app's. It cannot open windows or dialogs, download, or move the app. */
const SANDBOX = 'allow-scripts allow-forms allow-same-origin'
/** Cookies and storage that last only as long as the window. React's types do not know the attribute. */
const FORGETFUL = { credentialless: 'true' }

interface Props {
  /** Where a server was found to answer. */
  found: string | undefined
  isRunning: boolean
  /** The page is loaded again when this changes. */
  version: number
}

export function Preview({ found, isRunning, version }: Props) {
  const [chosen, choose] = useState<string>()
  const [refused, setRefused] = useState(false)
  const [reloads, setReloads] = useState(0)
  const wanted = chosen ?? found
  // Under `npm run dev` the app itself is on a loopback address.
  const url = wanted?.startsWith(`${location.origin}/`) ? undefined : wanted
  if (!isRunning) {
    return <Empty title="No server is running" text="When an artifact starts one, its page appears here." />
  }

  function go(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const typed = loopbackUrl(String(new FormData(event.currentTarget).get('address')))
    setRefused(!typed)
    if (!typed) return
    choose(typed)
    setReloads(reloads + 1)
  }

  return (
    <>
      <form className="preview-bar row" onSubmit={go}>
        <Button look="icon" aria-label="Reload" title="Reload" disabled={!url} onClick={() => setReloads(reloads + 1)}>
          <RotateCw />
        </Button>
        <input
          key={url}
          name="address"
          className="input grow mono"
          aria-label="Preview address"
          aria-invalid={refused}
          placeholder="localhost:3000"
          defaultValue={url}
        />
        <Button
          look="icon"
          aria-label="Open in your browser"
          title="Open in your browser"
          disabled={!url}
          onClick={() => url && attempt(bridge.openLink({ url }))}
        >
          <ExternalLink />
        </Button>
      </form>
      {refused && (
        <p className="preview-refusal error small" role="alert">
          Only this machine can be previewed. Type a port, or an address such as localhost:3000.
        </p>
      )}
      {url ? (
        <iframe key={`${version} ${reloads}`} title="Preview" src={url} sandbox={SANDBOX} {...FORGETFUL} />
      ) : (
        <Empty
          title="Waiting for the server"
          text="It has named no address yet. If you know its port, type it above."
        />
      )}
    </>
  )
}
