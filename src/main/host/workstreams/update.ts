import { messageOf } from '#core/result.ts'
import { halted, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { updatePrompt } from '#core/workstreams/prompts.ts'
import { fetchRef } from '../projects/forge/push.ts'
import { configuredRemote, remoteBranchOf } from '../projects/forge/remotes.ts'
import { ask, commitOf, type Git, lineOf } from '../projects/git/git.ts'
import { isAncestor, tipOf } from '../projects/git/git-runner.ts'
import { notify } from './agents.ts'
import { followBranch } from './branch.ts'
import { baseToMergeWith } from './commit-tree.ts'
import { commitWork } from './commit-work.ts'
import { filesStillMarked, noteUncommitted } from './open-merge.ts'
import { ensureWorktree } from './prepare.ts'
import { filesInTheWay } from './publish.ts'
import type { Step } from './step.ts'
import { updateSubmodules } from './submodules.ts'
import { commitMessage, concludeUpdate, measureWork } from './work.ts'
import { nameFiles, unmergedFiles } from './worktree.ts'

/** Whatever the user's configuration says, git neither stashes their work nor settles a conflict from memory. */
const MERGE = ['-c', 'rerere.enabled=false', 'merge', '--quiet', '--ff', '--no-squash', '--commit', '--no-autostash']

/** Git merges beside uncommitted work, if none of it is staged or lies where the base has changed. */
async function obstaclesTo(git: Git, worktree: string, base: string): Promise<string[]> {
  const from = lineOf(await git(['merge-base', base, 'HEAD']))
  const staged = await ask(git, 'diff-index', '--cached', '--name-only', 'HEAD', '--')
  return [...(await filesInTheWay(git, worktree, from, base)), ...(staged ? staged.split('\n') : [])]
}

async function handConflictsOver(
  step: Step,
  git: Git,
  files: string[],
  base = step.batch().base,
): Promise<WorkstreamEvent> {
  if (step.sessions.get(step.workstream().session).ok) return { type: 'rejected', feedback: updatePrompt(files, base) }
  await git(['merge', '--abort'])
  return halted('failed', `It conflicts with ${base} in ${nameFiles(files)}, and has no session left to settle that.`)
}

/** Gives an event if the merge is not finished. */
async function mergeSource(step: Step, git: Git, { name, commit: base }: Source): Promise<WorkstreamEvent | undefined> {
  const { worktree, session } = step.workstream()
  const findIncoming = async () =>
    baseToMergeWith(step.gitRunner, worktree, base, lineOf(await git(['rev-parse', 'HEAD'])))
  let incoming = await findIncoming()
  if ((await obstaclesTo(git, worktree, incoming)).length > 0) {
    const { event } = await commitWork(step, commitMessage(step))
    if (event) return event
    await notify(step.sessions, session, 'The work so far was committed, since the update changes the same files.')
    incoming = await findIncoming()
    const left = await obstaclesTo(git, worktree, incoming)
    if (left.length > 0) return halted('failed', `${nameFiles(left)} would be overwritten. Put that aside, then retry.`)
  }
  await noteUncommitted(git, incoming)
  try {
    await git([...MERGE, '--no-verify-signatures', '--message', `Update from ${name}`, incoming])
    return undefined
  } catch (error) {
    const files = await unmergedFiles(git)
    if (files.length === 0) throw error
    return handConflictsOver(step, git, files, name)
  }
}

/** Goes on with a merge that a conflict, a stop or a restart has left open. */
async function finishOpenMerge(step: Step, git: Git): Promise<WorkstreamEvent | undefined> {
  const marked = await filesStillMarked(git)
  if (marked.length > 0) return handConflictsOver(step, git, marked)
  return concludeUpdate(step)
}

interface Source {
  name: string
  commit: string
}

/** What the remotes have: commits that others pushed to this branch, and for a pull request, its base as it is there. */
async function fetchSources(step: Step, git: Git): Promise<Source[]> {
  const { branch, worktree } = step.workstream()
  const request = step.pullRequests.followed.get(worktree)
  const wanted: { remote: string; name: string }[] = []
  const own = await configuredRemote(git, branch)
  // A stranger's later commits are code that the user has not been asked about.
  if (own !== undefined && !request?.isStranger) wanted.push({ remote: own, name: await remoteBranchOf(git, branch) })
  if (request?.state === 'open') wanted.push({ remote: request.remote, name: request.base })

  const sources: Source[] = request?.trustedHead ? [{ name: branch, commit: request.trustedHead }] : []
  for (const { remote, name } of wanted) {
    step.say(`Fetching ${name}`)
    try {
      sources.push({ name, commit: await fetchRef(git, step.pullRequests.credentials, remote, `refs/heads/${name}`) })
    } catch (error) {
      const isNotThere = /couldn't find remote ref/i.test(messageOf(error))
      if (!isNotThere)
        await notify(
          step.sessions,
          step.workstream().session,
          `The update goes without the remote. ${messageOf(error)}`,
        )
    }
  }
  return sources
}

async function mergeAll(step: Step, git: Git): Promise<WorkstreamEvent | undefined> {
  const { base } = step.batch()
  const hasRequest = step.pullRequests.followed.get(step.workstream().worktree)?.state === 'open'
  // Commits that are only on the local base would become part of the pull request.
  const local = hasRequest ? [] : [{ name: base, commit: await tipOf(git, base) }]
  for (const source of [...(await fetchSources(step, git)), ...local]) {
    const event = (await isAncestor(git, source.commit, 'HEAD')) ? undefined : await mergeSource(step, git, source)
    if (event) return event
  }
  return undefined
}

/** Brings the base into a branch, and what others have pushed to the branch itself. Conflicts go to its agent. */
export async function update(step: Step): Promise<WorkstreamEvent> {
  await ensureWorktree(step)
  await followBranch(step)
  const { worktree } = step.workstream()
  const git = step.gitRunner.at(worktree)
  const isOpen = (await commitOf(git, 'MERGE_HEAD')) !== undefined
  const event = isOpen ? await finishOpenMerge(step, git) : await mergeAll(step, git)
  if (event) return event
  // A branch with no commit of its own has only moved, and must not look merged.
  const base = await tipOf(git, step.batch().base)
  if (await isAncestor(git, 'HEAD', base)) await step.save({ start: base })
  await updateSubmodules(step.gitRunner, [step.batch().repository], worktree)
  await measureWork(step)
  return { type: 'worked' }
}
