import { join, relative, sep } from 'node:path'
import { fail, ok, type Result } from '#core/result.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Batches } from './batches.ts'
import { worktreesFolder } from './lay-out.ts'
import { isCheckout } from './worktree.ts'

const NOT_ITS_OWN = 'This session was in a worktree that has been cleaned up. Start a new session in the repository.'

async function isInLostWorktree(paths: Paths, folder: string): Promise<boolean> {
  const all = await worktreesFolder(paths)
  const batchAndWorktree = relative(all, folder).split(sep).slice(0, 2)
  return isWithin(all, folder) && !isCheckout(join(all, ...batchAndWorktree))
}

/** A bare folder in a worktree's place would take work that nothing could merge. */
export async function restoreWorktree(
  { sessions, paths }: { sessions: Sessions; paths: Paths },
  batches: Batches,
  id: string,
): Promise<Result<boolean>> {
  const session = sessions.get(id)
  if (!session.ok) return session
  if (!(await isInLostWorktree(paths, session.value.view().folder))) return ok(false)
  const runner = await batches.recall(id)
  const workstream = runner?.batch().workstreams.find((each) => each.session === id && !each.retired)
  if (!runner || !workstream) return fail(NOT_ITS_OWN)
  await runner.send([workstream.spec.id], { type: 'told' })
  return ok(true)
}
