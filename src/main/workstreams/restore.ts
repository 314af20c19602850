import { join, relative, sep } from 'node:path'
import { fail, ok, type Result } from '#core/result.ts'
import { isWithin } from '../files/folder.ts'
import type { Jobs } from './jobs.ts'
import { worktreesFolder } from './lay-out.ts'
import type { Yard } from './step.ts'
import { isCheckout } from './worktree.ts'

const NOT_ITS_OWN = 'This session was in a worktree that has been cleaned up. Start a new session in the repository.'

async function isInLostWorktree({ services }: Yard, folder: string): Promise<boolean> {
  const all = await worktreesFolder(services)
  const jobAndWorktree = relative(all, folder).split(sep).slice(0, 2)
  return isWithin(all, folder) && !isCheckout(join(all, ...jobAndWorktree))
}

/** A bare folder in a worktree's place would take work that nothing could merge. */
export async function restoreWorktree(yard: Yard, jobs: Jobs, id: string): Promise<Result<boolean>> {
  const session = yard.services.sessions.get(id)
  if (!session.ok) return session
  if (!(await isInLostWorktree(yard, session.value.view().folder))) return ok(false)
  const runner = await jobs.recall(id)
  const workstream = runner?.job().workstreams.find((each) => each.session === id && !each.retired)
  if (!runner || !workstream) return fail(NOT_ITS_OWN)
  await runner.send([workstream.spec.id], { type: 'told' })
  return ok(true)
}
