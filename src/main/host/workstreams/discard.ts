import { existsSync } from 'node:fs'
import { type Batch, isDue, isSingle, type Workstream } from '#core/workstreams/batch.ts'
import type { Losses } from '#core/workstreams/view.ts'
import { isWithin } from '../../system/files/folder.ts'
import { commitOf } from '../projects/git/git.ts'
import { sampleOf, subjectsOf } from '../projects/git/log.ts'
import { newSessionId } from '../sessions/sessions.ts'
import { isInBase } from './absorbed.ts'
import { archive } from './agents.ts'
import type { BatchRunner } from './batch-runner.ts'
import { type CleanupNeeds, deleteBranch, isBranchToGo, noteIgnoredFiles, removeFolder } from './cleanup.ts'
import { glanceAt } from './standing.ts'
import { findUnsaved } from './unsaved.ts'
import { isCheckout, isListed } from './worktree.ts'

const HAS_CHANGED =
  'The worktree has changed since you looked, so nothing was discarded. Look again at what would be lost.'

/** The commits that no other branch, tag or remote has, unless the base has their work. */
async function lostCommits(needs: CleanupNeeds, batch: Batch, workstream: Workstream, head?: string) {
  const { gitRunner } = needs
  const { repository, base } = batch
  const git = gitRunner.at(repository)
  const goes = isBranchToGo(needs, batch, workstream)
  const tips = [head, goes ? await commitOf(git, `refs/heads/${workstream.branch}`) : undefined]
  const lost: string[] = []
  for (const tip of new Set(tips)) if (tip && !(await isInBase(gitRunner, repository, base, tip))) lost.push(tip)
  if (lost.length === 0) return []
  const without = goes ? [`--exclude=${workstream.branch}`] : []
  return subjectsOf(git, ...lost, '--not', ...without, '--branches', '--remotes', '--tags')
}

/** What discarding a worktree would destroy. */
export async function findLosses(needs: CleanupNeeds, batch: Batch, workstream: Workstream): Promise<Losses> {
  const { gitRunner } = needs
  const isThere = isCheckout(workstream.worktree)
  const glance = isThere ? await glanceAt(gitRunner, batch, workstream) : undefined
  const unsaved = isThere ? await findUnsaved(gitRunner, batch.repository, workstream.worktree) : undefined
  return {
    commits: sampleOf(await lostCommits(needs, batch, workstream, glance?.tip)),
    files: sampleOf(unsaved?.files ?? []),
    others: unsaved?.others ?? [],
    keepsBranch: !isBranchToGo(needs, batch, workstream),
    digest: glance?.digest ?? '',
  }
}

/** Removes a worktree with all that it holds, if that is still what the user was shown. Gives where ignored files went. */
export async function discard(needs: CleanupNeeds, runner: BatchRunner, workstream: Workstream, digest: string) {
  const { gitRunner, sessions } = needs
  const batch = runner.batch()
  const { worktree, spec } = workstream
  if (isDue(workstream)) throw new Error('It is under way. Stop it first.')
  const listed = await isListed(gitRunner.at(batch.repository), worktree)
  if (existsSync(worktree) && !listed) throw new Error(`Git does not list ${worktree} as a worktree, so it stays.`)

  async function checkUnchanged(): Promise<void> {
    if ((await findLosses(needs, batch, workstream)).digest !== digest) throw new Error(HAS_CHANGED)
  }
  // Before, so that nothing is ended in a worktree that stays. After, for what was written on the way out.
  await checkUnchanged()
  const inside = sessions.list().filter(({ folder }) => isWithin(worktree, folder))
  for (const session of inside.map(({ id }) => sessions.get(id))) if (session.ok) await session.value.close('stopped')
  await needs.docks.closeWithin(worktree)
  await checkUnchanged()

  const submodules = isCheckout(worktree) ? (await findUnsaved(gitRunner, batch.repository, worktree)).submodules : []
  const ignoredFiles = listed
    ? await removeFolder(needs, batch, worktree, { workstream, submodules, force: true })
    : undefined
  needs.pullRequests.followed.set(worktree, undefined)
  await deleteBranch(needs, batch, workstream)
  await noteIgnoredFiles(sessions, workstream, ignoredFiles)
  for (const { id } of inside) archive(sessions, id)

  await runner.unstack(workstream.branch)
  const gone = { checkout: 'none', unticked: undefined, diff: undefined, start: undefined } as const
  // A spec that is retried starts from nothing, with an agent that remembers none of the discarded work.
  const afresh = { phase: 'queued', halt: { kind: 'stopped' }, feedback: undefined, session: newSessionId() } as const
  const startsAgain = !isSingle(batch) && !workstream.landed
  await runner.save(spec.id, startsAgain ? { ...gone, ...afresh } : gone)
  return ignoredFiles
}
