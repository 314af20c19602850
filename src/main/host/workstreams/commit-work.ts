import { dirname, join } from 'node:path'
import { halted, isSingle, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { hookPrompt } from '#core/workstreams/prompts.ts'
import { ask, commitOf, type Git, joinFields, lineOf } from '../projects/git/git.ts'
import { excluding, literal, PATHS_FROM_INPUT } from '../projects/git/git-runner.ts'
import { COMMIT_HOOKS, findHooks } from '../projects/git/hooks.ts'
import { withScratchIndex } from '../projects/git/repository.ts'
import { copyIndex } from '../projects/git/snapshot.ts'
import { readStatus, type StatusEntry } from '../projects/git/status.ts'
import { notify } from './agents.ts'
import { followBranch } from './branch.ts'
import { lastLines, runCommand } from './command.ts'
import { filesStillMarked } from './open-merge.ts'
import { stageAll } from './preparation.ts'
import { setStagedAside } from './set-aside.ts'
import type { Step } from './step.ts'
import { updateSubmodules } from './submodules.ts'
import { isCheckout, nameFiles } from './worktree.ts'

const COMMIT = ['commit', '--quiet', '--cleanup=whitespace', '--file=-']

/** The tip of the branch, or the event that ends the phase because there was no commit. */
export type Committed = { tip: string; event?: never } | { tip?: never; event: WorkstreamEvent }

/** A check has failed. Its agent is told so, if it has one that can be told. */
export function checkFailed(step: Step, feedback: string, problem: string): WorkstreamEvent {
  const { catalog, sessions } = step
  const { agent, session } = step.workstream()
  const isOutOfReach = catalog.isTerminal(agent) || (isSingle(step.batch()) && !sessions.get(session).ok)
  return isOutOfReach ? halted('failed', problem) : { type: 'check-failed', feedback, problem }
}

async function checkNoMarkers(git: Git, worktree: string): Promise<void> {
  const marked = await filesStillMarked(git)
  if (marked.length > 0)
    throw new Error(`${worktree} has conflict markers in ${nameFiles(marked)}. Settle them, then try again.`)
}

/** Hooks run what the agent wrote, such as its tests, so a commit that has any passes the policy as `verify` does. */
async function commit(step: Step, git: Git, index: string, message: string): Promise<WorkstreamEvent | undefined> {
  const hooks = await findHooks(step.gitRunner, step.batch().repository, COMMIT_HOOKS)
  if (hooks.names.length === 0) {
    await git(COMMIT, { input: message })
    return undefined
  }
  const end = await runCommand(step, {
    kind: 'Commit',
    line: `git ${COMMIT.join(' ')}`,
    folder: step.workstream().worktree,
    input: message,
    env: { ...hooks.env, GIT_INDEX_FILE: index },
    git: { hooks: hooks.folder, writable: [dirname(index)] },
  })
  if (end.outcome === 'unsettled') return end.event
  if (end.outcome === 'failed') {
    const problem = `The repository’s git hooks refuse its commit. Mend the cause, then retry.\n${lastLines(end.output)}`
    return checkFailed(step, hookPrompt(end.output), problem)
  }
  await step.save({ hooked: [...(step.workstream().hooked ?? []), lineOf(await git(['rev-parse', 'HEAD']))] })
  return undefined
}

/** A file that was staged and then changed again is committed as it is now, and the index has its only other version. */
async function keepStagedVersions(step: Step, status: StatusEntry[], leftOut: string[]): Promise<void> {
  const { worktree, session } = step.workstream()
  const isFile = (path: string) => !isCheckout(join(worktree, path))
  const paths = status
    .filter(({ code, path }) => /[AMT][MDT]/.test(code) && isFile(path) && !leftOut.includes(path))
    .map(({ path }) => path)
  if (paths.length === 0) return
  const folder = await setStagedAside(step.gitRunner, step.paths.data, worktree, paths)
  const text = `The commit took ${nameFiles(paths)} from the folder. What was staged before is in ${folder}.`
  await notify(step.sessions, session, text)
}

/**
 * Commits what a workstream's worktree holds, apart from the `unrelated` files, those that the user left out of a commit
 * and any other repository in it. It stages in a copy of the index, so that a refused commit leaves nothing staged.
 */
export async function commitWork(step: Step, message: string, unrelated: string[] = []): Promise<Committed> {
  const { gitRunner } = step
  const { worktree, copied, unticked = [] } = step.workstream()
  const git = gitRunner.at(worktree)
  await followBranch(step)
  const lagging = await updateSubmodules(gitRunner, [step.batch().repository], worktree)
  const [status, merging] = await Promise.all([readStatus({ git }, { gitlinks: true }), commitOf(git, 'MERGE_HEAD')])
  if (merging || status.some(({ code }) => /U|AA|DD/.test(code))) await checkNoMarkers(git, worktree)

  const changed = new Set(status.map(({ path }) => path))
  const stillUnticked = unticked.filter((path) => changed.has(path))
  if (stillUnticked.length < unticked.length) await step.save({ unticked: stillUnticked })
  const leftOut = [...stillUnticked, ...unrelated.filter((path) => changed.has(path))]
  const skipped = [...leftOut, ...lagging, ...[...changed].filter((path) => path.endsWith('/'))]
  if (merging || [...changed].some((path) => !leftOut.includes(path))) {
    const repository = await gitRunner.open(worktree)
    const event = await withScratchIndex({ git }, async (staging, index) => {
      await copyIndex(repository.indexFile, index)
      await stageAll(staging, worktree, copied, skipped)
      if (leftOut.length > 0)
        await staging(['reset', '--quiet', ...PATHS_FROM_INPUT], { input: joinFields(leftOut.map(literal)) })
      const isSame = await ask(staging, 'diff-index', '--cached', '--quiet', '--ignore-submodules=none', 'HEAD', '--')
      return merging || isSame === undefined ? commit(step, staging, index, message) : undefined
    })
    if (event) return { event }
    await keepStagedVersions(step, status, leftOut)
    await git(['reset', '--quiet', ...PATHS_FROM_INPUT], { input: excluding(stillUnticked) })
    await updateSubmodules(gitRunner, [step.batch().repository], worktree)
  }
  return { tip: lineOf(await git(['rev-parse', 'HEAD'])) }
}
