import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Workstream } from '#core/workstreams/batch.ts'
import { deleteBranchUnlessInUse } from '../projects/git/delete-branch.ts'
import { ask, commitOf, type Git, lineOf } from '../projects/git/git.ts'
import { isAncestor } from '../projects/git/git-runner.ts'
import type { Step } from './step.ts'

/** What git keeps in a worktree's own git folder while each command is stopped half-way. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
}

/** Any other branch was made by the user or the agent, and is theirs to delete. */
export function isOwnBranch({ branch, madeBranch }: Workstream): boolean {
  return branch === madeBranch || branch.startsWith('signalbox/')
}

/** The git command that has stopped half-way in a checkout, if any. A merge is not one, since a commit finishes it. */
export async function unfinishedCommand(git: Git): Promise<string | undefined> {
  const own = lineOf(await git(['rev-parse', '--absolute-git-dir']))
  return Object.entries(UNFINISHED).find(([name]) => existsSync(join(own, name)))?.[1]
}

/** A renamed branch keeps its reflog, so this holds for one that was renamed too. */
async function isMadeSince(git: Git, branch: string, time: number): Promise<boolean> {
  const format = ['--no-show-signature', '--date=unix', '--format=%gd']
  const log = await ask(git, 'log', '--walk-reflogs', ...format, `refs/heads/${branch}`, '--')
  const oldest = /@\{(\d+)\}$/.exec(log ?? '')?.[1]
  return oldest === undefined || Number(oldest) >= Math.floor(time / 1000)
}

/**
 * Makes the workstream's branch the one that its worktree is on, after a rename or a `git switch -c`. Throws if that
 * one is not Signalbox's to commit on, or lacks the work so far.
 */
export async function followBranch(step: Step): Promise<void> {
  const { branch, worktree } = step.workstream()
  const { base, createdAt } = step.batch()
  const git = step.gitRunner.at(worktree)
  const [ref, unfinished] = await Promise.all([ask(git, 'symbolic-ref', '--quiet', 'HEAD'), unfinishedCommand(git)])
  if (unfinished) throw new Error(`A ${unfinished} is under way in ${worktree}. Finish or abort it, then try again.`)
  const current = ref?.replace(/^refs\/heads\//, '')
  if (current === branch) return

  const tip = await commitOf(git, `refs/heads/${branch}`)
  const hasAllWork = !tip || (await isAncestor(git, tip, 'HEAD'))
  const isOurs = current === undefined || (current !== base && (await isMadeSince(git, current, createdAt)))
  if (!hasAllWork || !isOurs) {
    const command = `git switch ${tip ? '' : '-c '}${branch}`
    throw new Error(`Its worktree has left its branch. Run “${command}” in ${worktree}, then try again.`)
  }
  if (current === undefined) {
    await git(['checkout', '--quiet', '-B', branch])
    return
  }
  const wasOurs = isOwnBranch(step.workstream())
  await step.save({ branch: current })
  step.projects.refreshBranch(worktree)
  if (tip && wasOurs) await deleteBranchUnlessInUse(git, branch)
}
