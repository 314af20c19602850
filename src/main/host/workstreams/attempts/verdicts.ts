import { mkdir } from 'node:fs/promises'
import { messageOf } from '#core/result.ts'
import { isInTurn } from '#core/session/attempt-group.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Workstream } from '#core/workstreams/batch.ts'
import { freeSlug } from '#core/workstreams/names.ts'
import { listBranches } from '../../projects/branches.ts'
import type { Store } from '../../store/store.ts'
import type { Batches } from '../batches.ts'
import { must } from '../moving/needs.ts'
import { fillWorktree } from '../moving/unpack-files.ts'
import { ensureWorktree } from '../prepare.ts'
import type { Finishing } from '../service.ts'
import type { StepNeeds } from '../step.ts'
import { isCheckout } from '../worktree.ts'
import { type AttemptWork, updateAttempt, workOf } from './members.ts'
import { findSavedWork, forgetSavedWork, saveWork } from './saved-work.ts'

export interface VerdictNeeds extends StepNeeds {
  store: Store
  batches: Batches
  finishing: Finishing
}

/** Throws the reason why the worktree stays. */
async function removeWorktree({ gitRunner, finishing }: VerdictNeeds, { runner, workstream }: AttemptWork) {
  const target = [runner.batch().id, workstream.spec.id] as const
  // The digest comes first, so that what is written after it stops the removal.
  const { digest } = must(await finishing.previewDiscard(...target))
  if (!isCheckout(workstream.worktree)) throw new Error('Its folder is gone, so only its branch has its work.')
  await saveWork(gitRunner, runner.batch().repository, workstream)
  must(await finishing.discard(...target, digest))
}

/** Stops and archives an attempt, and removes its worktree once all of its work is saved. Says so if that stays. */
export async function discardAttempt(needs: VerdictNeeds, id: string): Promise<string | undefined> {
  const { sessions, batches } = needs
  const session = sessions.get(id)
  const before = workOf(batches, id)
  // One that has been cleaned up, discarded by itself or moved has nothing left to discard or to bring back.
  if (!session.ok || !before) return undefined
  updateAttempt(sessions, id, { verdict: 'discarded', ...(isInTurn(session.value.view()) && { wasStopped: true }) })
  session.value.update({ archived: true, unread: false })
  await before.runner.stop([before.workstream.spec.id])
  await session.value.close('stopped')

  const work = workOf(batches, id)
  if (!work) return undefined
  return removeWorktree(needs, work).then(
    () => undefined,
    (error) => `The worktree of ${work.workstream.branch} stays, and is on the board. ${messageOf(error)}`,
  )
}

/** Makes a discarded attempt's worktree again, at the same path so that its agent can go on, and has it set up. */
async function remakeWorktree(needs: VerdictNeeds, { id, folder, project }: SessionView): Promise<void> {
  const { batches, gitRunner, sessions, store } = needs
  const present = workOf(batches, id)
  if (present && present.workstream.checkout !== 'none') return
  const git = gitRunner.within(project.folder)
  const saved = await findSavedWork(git, id)
  const batch = present?.runner.batch() ?? must(await store.read('cleanedBatchOf', id))
  const [before] = batch?.workstreams ?? []
  if (!saved || !batch || !before) throw new Error(`${project.folder} no longer has the saved work of ${id}.`)

  const taken = (await listBranches(git)).map(({ name }) => name)
  const branch = taken.includes(before.branch) ? freeSlug(before.branch, taken) : before.branch
  await git(['branch', '--no-track', branch, `${saved}~2`])
  // The batch is taken up only once its files are back. For a message that waits, it would make a worktree of its own.
  const workstream: Workstream = { ...before, branch, madeBranch: branch }
  const save = async (changes: Partial<Workstream>) => void Object.assign(workstream, changes)
  await ensureWorktree({ ...needs, batch: () => batch, workstream: () => workstream, save })
  await fillWorktree(gitRunner.at(workstream.worktree), saved)
  await mkdir(folder, { recursive: true })

  const runner = await batches.recall(id)
  if (!runner) return
  void runner.save(workstream.spec.id, workstream)
  await runner.send([workstream.spec.id], { type: 'started' })
  const session = sessions.get(id)
  if (session.ok && session.value.kind === 'conversation') session.value.holdUntil(runner.phaseEnd(workstream.spec.id))
  await forgetSavedWork(git, id)
}

/** Makes an attempt one to choose from again. */
export async function restoreAttempt(needs: VerdictNeeds, view: SessionView): Promise<void> {
  const { sessions } = needs
  if (view.attempt?.verdict === 'discarded') await remakeWorktree(needs, view)
  const session = sessions.get(view.id)
  if (session.ok && view.attempt?.verdict === 'discarded') session.value.update({ archived: false })
  updateAttempt(sessions, view.id, { verdict: undefined })
}
