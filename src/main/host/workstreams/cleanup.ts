import { existsSync } from 'node:fs'
import { rmdir } from 'node:fs/promises'
import { messageOf } from '#core/result.ts'
import { type Batch, isDue, isSingle, type Workstream } from '#core/workstreams/batch.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import { ask, commitOf } from '../projects/git/git.ts'
import type { GitRunner } from '../projects/git/git-runner.ts'
import { isAncestor } from '../projects/git/git-runner.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Terminals } from '../sessions/terminals/terminals.ts'
import { archive, notify } from './agents.ts'
import type { BatchRunner } from './batch-runner.ts'
import { isNamedByUs } from './branch.ts'
import type { Overlaps } from './overlaps/overlaps.ts'
import { findIgnoredWork, setAsideAndRemove } from './set-aside.ts'
import { checkAllIsSaved } from './unsaved.ts'
import { isListed, mergeFolderOf } from './worktree.ts'

export interface CleanupNeeds {
  sessions: Sessions
  terminals: Terminals
  overlaps: Overlaps
  gitRunner: GitRunner
  paths: Paths
}

/** What stands for a workstream's id where a report lists the scratch worktree. */
const MERGES = '(merges)'

/** For a person, who counts a worktree for each workstream and never saw the scratch one. */
export const withoutScratch = ({ removed, kept }: CleanupReport): CleanupReport => ({
  removed: removed.filter(({ id }) => id !== MERGES),
  kept,
})

/** Ends the idle agents and shells in a folder, with all that they left running. Throws if anything is at work there. */
async function closeSessionsIn({ sessions, terminals }: CleanupNeeds, folder: string): Promise<void> {
  const inside = sessions.list().filter((session) => isWithin(folder, session.folder))
  const running = terminals.running().find((terminal) => isWithin(folder, terminal.folder))
  if (running) throw new Error(`A terminal in it is running ${running.name ? `“${running.name}”` : 'a command'}.`)
  if (inside.some(({ status }) => status !== 'idle' && status !== 'failed'))
    throw new Error('A session is at work in it.')
  for (const session of inside.map(({ id }) => sessions.get(id))) if (session.ok) await session.value.close('stopped')
}

/**
 * Throws the reason to keep it. Gives the folder that its ignored files were moved to, if it had any worth keeping.
 * The merge worktree has no `workstream`, and nothing but copies.
 */
async function removeWorktree(needs: CleanupNeeds, batch: Batch, worktree: string, workstream?: Workstream) {
  const { gitRunner, paths } = needs
  const { repository } = batch
  const git = gitRunner.at(repository)
  const listed = await isListed(git, worktree)
  const exists = existsSync(worktree)
  if (exists && !listed) throw new Error('Git does not list it as a worktree.')
  // Before, so that nothing is ended in a worktree that stays. After, for what was written on the way out.
  if (exists) await checkAllIsSaved(gitRunner, repository, worktree)
  await closeSessionsIn(needs, worktree)
  if (!listed) return undefined
  const submodules = exists ? await checkAllIsSaved(gitRunner, repository, worktree) : []

  // Git removes a worktree with submodules only by force. Without any, it has the last word on what is clean.
  const remove = () => git(['worktree', 'remove', ...(submodules.length > 0 ? ['--force'] : []), worktree])
  const files = workstream && exists && { repository, worktree, submodules, copied: workstream.copied }
  const ignored = files ? await findIgnoredWork(gitRunner, files) : []
  if (ignored.length > 0) return setAsideAndRemove(paths.data, worktree, ignored, remove)
  await remove()
  return undefined
}

async function removeWorkstream(
  needs: CleanupNeeds,
  batch: Batch,
  workstream: Workstream,
): Promise<string | undefined> {
  const { worktree, branch, phase, retired } = workstream
  if (isDue(workstream)) throw new Error('It is under way.')
  if (phase !== 'merged' && !retired && !isSingle(batch)) throw new Error('It is not merged.')
  const git = needs.gitRunner.at(batch.repository)
  const tips = [await commitOf(git, `refs/heads/${branch}`), await commitOf(needs.gitRunner.at(worktree), 'HEAD')]
  for (const tip of tips) {
    if (tip && !(await isAncestor(git, tip, `refs/heads/${batch.base}`)))
      throw new Error(`It has commits that ${batch.base} lacks.`)
  }
  const ignoredFiles = await removeWorktree(needs, batch, worktree, workstream)
  // Git refuses if the user has checked the branch out, and then it is theirs.
  if (isNamedByUs(branch)) await ask(git, 'branch', '--quiet', '-D', branch)
  if (ignoredFiles)
    await notify(
      needs.sessions,
      workstream.session,
      `The worktree was removed. Its ignored files are in ${ignoredFiles}.`,
    )
  return ignoredFiles
}

/** Removes those of a batch's worktrees and branches that hold nothing which the base lacks. */
export async function cleanUp(needs: CleanupNeeds, runner: BatchRunner): Promise<CleanupReport> {
  const batch = runner.batch()
  const report: CleanupReport = { removed: [], kept: [] }

  async function attempt(id: string, worktree: string, remove: () => Promise<string | undefined>): Promise<void> {
    try {
      const ignoredFiles = await remove()
      report.removed.push({ id, worktree, ...(ignoredFiles && { ignoredFiles }) })
    } catch (error) {
      report.kept.push({ id, worktree, reason: messageOf(error) })
    }
  }

  for (const { spec } of batch.workstreams) {
    const workstream = runner.find(spec.id)
    if (!workstream || workstream.checkout === 'none') continue
    await attempt(spec.id, workstream.worktree, async () => {
      const ignoredFiles = await removeWorkstream(needs, batch, workstream)
      archive(needs.sessions, workstream.session)
      await runner.save(spec.id, { checkout: 'none', unticked: undefined })
      return ignoredFiles
    })
  }
  const merges = mergeFolderOf(batch)
  if (existsSync(merges) && runner.view().state !== 'running')
    await attempt(MERGES, merges, () => removeWorktree(needs, batch, merges))
  await rmdir(batch.folder).catch(() => {})
  needs.overlaps.recheck()
  return report
}
