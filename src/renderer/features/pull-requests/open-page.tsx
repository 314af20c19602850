import { hostOf } from '#core/hosts.ts'
import { ok, type Result } from '#core/result.ts'
import { showOverlay } from '../../state/app.ts'
import { openAddress } from '../../state/links.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { attempt } from '../../ui/toast.tsx'

/** Opens the forge's page for a new pull request. An address that another host has named is shown first. */
export async function openPage(session: string, url: string): Promise<Result<void>> {
  if (hostOf(session) === undefined) return openAddress(url, session)
  showOverlay((close) => (
    <Dialog
      title="Open the pull request’s page?"
      action="Open"
      onSubmit={() => attempt(openAddress(url, session))}
      onClose={close}
    >
      <p className="callout mono">{url}</p>
    </Dialog>
  ))
  return ok()
}
