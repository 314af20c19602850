import { existsSync } from 'node:fs'
import { rmdir } from 'node:fs/promises'
import { messageOf } from '#core/result.ts'
import { type Batch, isDue, isSingle, type Workstream } from '#core/workstreams/batch.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { isWithin } from '../../system/files/folder.ts'
import type { Paths } from '../../system/paths.ts'
import { deleteBranchUnlessInUse } from '../projects/git/delete-branch.ts'
import { commitOf } from '../projects/git/git.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Docks } from '../sessions/terminals/docks.ts'
import type { Terminals } from '../sessions/terminals/terminals.ts'
import { bringsNothing, isMerged, type MergedNeeds } from './absorbed.ts'
import { archive, notify } from './agents.ts'
import type { BatchRunner } from './batch-runner.ts'
import { isOwnBranch } from './branch.ts'
import type { Overlaps } from './overlaps/overlaps.ts'
import { findIgnoredWork, setAsideAndRemove } from './set-aside.ts'
import { checkAllIsSaved } from './unsaved.ts'
import { isListed, mergeFolderOf } from './worktree.ts'

export interface CleanupNeeds extends MergedNeeds {
  sessions: Sessions
  terminals: Terminals
  docks: Docks
  overlaps: Overlaps
  paths: Paths
  /** Those that have not been cleaned up. */
  allBatches(): Batch[]
}

/** What stands for a workstream's id where a report lists the scratch worktree. */
const MERGES = '(merges)'

/** For a person, who counts a worktree for each workstream and never saw the scratch one. */
export const withoutScratch = ({ removed, kept }: CleanupReport): CleanupReport => ({
  removed: removed.filter(({ id }) => id !== MERGES),
  kept,
})

/**
 * Ends the idle agents and shells in a folder, with all that they left running, and its run command, which holds no work.
 * Throws if anything else is at work there.
 */
async function closeSessionsIn({ sessions, terminals, docks }: CleanupNeeds, folder: string): Promise<void> {
  const inside = sessions.list().filter((session) => isWithin(folder, session.folder))
  const typed = docks.busy().filter(({ kind }) => kind === 'shell')
  const running = [...terminals.running(), ...typed].find((terminal) => isWithin(folder, terminal.folder))
  if (running) throw new Error(`A terminal in it is running ${running.name ? `“${running.name}”` : 'a command'}.`)
  if (inside.some(({ status }) => status !== 'idle' && status !== 'failed'))
    throw new Error('A session is at work in it.')
  for (const session of inside.map(({ id }) => sessions.get(id))) if (session.ok) await session.value.close('stopped')
  await docks.closeWithin(folder)
}

/**
 * Throws the reason to keep it. Gives the folder that its ignored files were moved to, if it had any worth keeping.
 * The merge worktree has no `workstream`, and nothing but copies.
 */
async function removeWorktree(needs: CleanupNeeds, batch: Batch, worktree: string, workstream?: Workstream) {
  const { gitRunner } = needs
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
  return removeFolder(needs, batch, worktree, { workstream, submodules, force: false })
}

/** Gives the folder that the worktree's ignored files were moved to, if it had any worth keeping. */
export async function removeFolder(
  { gitRunner, paths }: CleanupNeeds,
  { repository }: Batch,
  worktree: string,
  { workstream, submodules, force }: { workstream?: Workstream; submodules: string[]; force: boolean },
): Promise<string | undefined> {
  // Git removes a worktree with submodules only by force. Otherwise it has the last word on what is clean.
  const flags = force || submodules.length > 0 ? ['--force'] : []
  const remove = () => gitRunner.at(repository)(['worktree', 'remove', ...flags, worktree])
  const files = workstream && existsSync(worktree) && { repository, worktree, submodules, copied: workstream.copied }
  const ignored = files ? await findIgnoredWork(gitRunner, files) : []
  if (ignored.length > 0) return setAsideAndRemove(paths.data, worktree, ignored, remove)
  await remove()
  return undefined
}

/** A branch that another worktree started from stays, since that one is compared with it and merged into it. */
export function isBranchToGo({ allBatches }: CleanupNeeds, { repository }: Batch, workstream: Workstream): boolean {
  const buildsOnIt = (other: Batch) => other.repository === repository && other.base === workstream.branch
  return isOwnBranch(workstream) && !allBatches().some(buildsOnIt)
}

export async function deleteBranch(needs: CleanupNeeds, batch: Batch, workstream: Workstream): Promise<void> {
  if (!isBranchToGo(needs, batch, workstream)) return
  await deleteBranchUnlessInUse(needs.gitRunner.at(batch.repository), workstream.branch)
}

export async function noteIgnoredFiles(sessions: Sessions, { session }: Workstream, folder?: string): Promise<void> {
  if (folder) await notify(sessions, session, `The worktree was removed. Its ignored files are in ${folder}.`)
}

async function holdsUnmergedCommits(needs: MergedNeeds, batch: Batch, workstream: Workstream): Promise<boolean> {
  const { gitRunner } = needs
  const { repository, base } = batch
  const git = gitRunner.at(repository)
  const tips = [
    await commitOf(git, `refs/heads/${workstream.branch}`),
    await commitOf(gitRunner.at(workstream.worktree), 'HEAD'),
  ]
  for (const tip of new Set(tips)) {
    if (tip === undefined || (await isMerged(needs, batch, workstream, tip))) continue
    const wasSquashed = workstream.squashMessage !== undefined && workstream.phase === 'merged'
    if (!wasSquashed || !(await bringsNothing(git, base, tip))) return true
  }
  return false
}

async function removeWorkstream(
  needs: CleanupNeeds,
  batch: Batch,
  workstream: Workstream,
): Promise<string | undefined> {
  const { worktree, phase, retired } = workstream
  if (isDue(workstream)) throw new Error('It is under way.')
  if (phase !== 'merged' && !retired && !isSingle(batch)) throw new Error('It is not merged.')
  if (await holdsUnmergedCommits(needs, batch, workstream)) {
    throw new Error(`It has commits that ${batch.base} lacks.`)
  }
  const ignoredFiles = await removeWorktree(needs, batch, worktree, workstream)
  await deleteBranch(needs, batch, workstream)
  await noteIgnoredFiles(needs.sessions, workstream, ignoredFiles)
  return ignoredFiles
}

/** Removes those of a batch's worktrees and branches that hold nothing which the base lacks. */
export async function cleanUp(
  needs: CleanupNeeds,
  runner: BatchRunner,
  check?: (worktree: string) => Promise<void>,
): Promise<CleanupReport> {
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
      await check?.(workstream.worktree)
      const ignoredFiles = await removeWorkstream(needs, batch, workstream)
      const inside = needs.sessions.list().filter(({ folder }) => isWithin(workstream.worktree, folder))
      for (const id of [workstream.session, ...inside.map((session) => session.id)]) archive(needs.sessions, id)
      needs.pullRequests.followed.set(workstream.worktree, undefined)
      await runner.unstack(workstream.branch)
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
