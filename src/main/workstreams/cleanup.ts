import { existsSync } from 'node:fs'
import { rmdir } from 'node:fs/promises'
import { messageOf } from '#core/result.ts'
import { isDue, isSingle, type Job, type Workstream } from '#core/workstreams/job.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { readStatus } from '../git/status.ts'
import { archive } from './agents.ts'
import { ask, commitOf, isAncestor } from './gits.ts'
import type { JobRunner } from './job-runner.ts'
import type { Yard } from './step.ts'
import { isListed, mergeFolderOf } from './worktree.ts'

/** What stands for a workstream's id where a report lists the scratch worktree. */
const MERGES = '(merges)'

/** For a person, who counts a worktree for each workstream and never saw the scratch one. */
export const withoutScratch = ({ removed, kept }: CleanupReport): CleanupReport => ({
  removed: removed.filter(({ id }) => id !== MERGES),
  kept,
})

/** Never with force, so git has the last word on what is clean. Throws the reason to keep it. */
async function removeWorktree({ gits, services }: Yard, job: Job, folder: string): Promise<void> {
  const git = gits.at(job.repository)
  const listed = await isListed(git, folder)
  if (existsSync(folder)) {
    if (!listed) throw new Error('Git does not list it as a worktree.')
    if ((await readStatus({ git: gits.at(folder) })).length > 0) throw new Error('It has uncommitted changes.')
  }
  const inside = services.sessions
    .list()
    .filter((session) => `${session.folder}/`.replaceAll('\\', '/').startsWith(`${folder}/`.replaceAll('\\', '/')))
  if (inside.some(({ status }) => status !== 'idle' && status !== 'failed'))
    throw new Error('A session is at work in it.')
  for (const session of inside.map(({ id }) => services.sessions.get(id)))
    if (session.ok) await session.value.close('idle')
  if (listed) await git(['worktree', 'remove', folder])
}

async function removeWorkstream(yard: Yard, job: Job, workstream: Workstream): Promise<void> {
  const { worktree, branch, phase, retired } = workstream
  if (isDue(workstream)) throw new Error('It is under way.')
  if (phase !== 'merged' && !retired && !isSingle(job)) throw new Error('It is not merged.')
  const git = yard.gits.at(job.repository)
  const tips = [await commitOf(git, `refs/heads/${branch}`), await commitOf(yard.gits.at(worktree), 'HEAD')]
  for (const tip of tips) {
    if (tip && !(await isAncestor(git, tip, `refs/heads/${job.base}`)))
      throw new Error(`It has commits that ${job.base} lacks.`)
  }
  await removeWorktree(yard, job, worktree)
  // Git refuses if the user has checked the branch out, and then it is theirs.
  await ask(git, 'branch', '--quiet', '-D', branch)
}

/** Removes those of a job's worktrees and branches that hold nothing which the base lacks. */
export async function cleanUp(yard: Yard, runner: JobRunner): Promise<CleanupReport> {
  const job = runner.job()
  const report: CleanupReport = { removed: [], kept: [] }

  async function attempt(id: string, worktree: string, remove: () => Promise<void>): Promise<void> {
    try {
      await remove()
      report.removed.push({ id, worktree })
    } catch (error) {
      report.kept.push({ id, worktree, reason: messageOf(error) })
    }
  }

  for (const { spec } of job.workstreams) {
    const workstream = runner.find(spec.id)
    if (!workstream || workstream.checkout === 'none') continue
    await attempt(spec.id, workstream.worktree, async () => {
      await removeWorkstream(yard, job, workstream)
      archive(yard, workstream.session)
      await runner.save(spec.id, { checkout: 'none' })
    })
  }
  const merges = mergeFolderOf(job)
  if (existsSync(merges) && runner.view().state !== 'running')
    await attempt(MERGES, merges, () => removeWorktree(yard, job, merges))
  await rmdir(job.folder).catch(() => {})
  yard.services.overlaps.recheck()
  return report
}
