import { ok, type Result } from '#core/result.ts'
import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { attempt } from '../../ui/toast.tsx'
import { StrangerDialog } from './stranger-dialog.tsx'

/** Updates a worktree. If a stranger has pushed more to its pull request, the user is asked about that first. */
export async function updateWork({ batch, work }: WorkInBatch): Promise<Result<void>> {
  const { id, worktree, pullRequest } = work
  const update = () => bridge.updateWork({ batch: batch.id, id })
  if (!pullRequest?.isStranger || pullRequest.state !== 'open' || worktree === undefined) return update()
  const found = await bridge.findOnForge({ folder: batch.repository, reference: pullRequest.url })
  if (!found.ok || found.value.kind === 'issue') return update()
  const { head, untrusted } = found.value
  if (!untrusted || head === pullRequest.trustedHead) return update()

  const onAgree = () => attempt(bridge.trustPullRequest({ worktree, head }).then((done) => (done.ok ? update() : done)))
  const question = { request: found.value, untrusted: { ...untrusted, setup: '' }, onAgree }
  showOverlay((close) => <StrangerDialog action="Trust and update" {...question} onClose={close} />)
  return ok()
}
