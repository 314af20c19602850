import { sizeOf } from '#core/changes/size.ts'
import { halted, type Workstream, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { repairPrompt } from '#core/workstreams/prompts.ts'
import { readCommands } from '../projects/commands.ts'
import { ask, type Git, lineOf } from '../projects/git/git.ts'
import { isAncestor, tipOf } from '../projects/git/git-runner.ts'
import { findHooks, hookLine } from '../projects/git/hooks.ts'
import { isInBase } from './absorbed.ts'
import { isOwnBranch } from './branch.ts'
import { checksOf } from './checks.ts'
import { type Command, type CommandEnd, lastLines, runCommand } from './command.ts'
import { baseToMergeWith, commitTree } from './commit-tree.ts'
import { checkFailed, commitWork } from './commit-work.ts'
import { type Sides, settleConflict } from './conflict.ts'
import { changedBetween } from './diff.ts'
import { acrossLimits } from './limit-wait.ts'
import { findUnmergeable } from './nested-work.ts'
import { copyIgnored, stageAll } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import { moveCheckout, publish } from './publish.ts'
import { changedPaths } from './squashed.ts'
import type { Step } from './step.ts'
import { handOverCommits, updateSubmodules } from './submodules.ts'
import { commitMessage } from './work.ts'
import { addWorktree, isCheckout, mergeFolderOf, nameFiles, unmergedFiles } from './worktree.ts'

/** How often a merge starts again because someone else committed to the base meanwhile. */
const MAX_TRIES = 3

/** Git must not settle a conflict from memory, nor remember an agent's answer that the checks go on to refuse. */
const MERGE = ['-c', 'rerere.enabled=false', 'merge', '--quiet', '--no-ff', '--no-commit', '--no-verify-signatures']

/** Puts the merge worktree's submodules at the commits that its index names. Gives those that lag behind. */
function resetSubmodules(step: Step): Promise<string[]> {
  const sources = [step.batch().repository, step.workstream().worktree]
  return updateSubmodules(step.gitRunner, sources, mergeFolderOf(step.batch()), { discard: true })
}

/** The merge worktree holds nothing but copies. Ignored files stay, to spare the next set-up. */
async function resetTo(step: Step, commit: string): Promise<void> {
  const git = step.gitRunner.at(mergeFolderOf(step.batch()))
  await git(['checkout', '--quiet', '--force', '--detach', commit])
  await git(['clean', '--quiet', '--force', '--force', '-d'])
  await resetSubmodules(step)
}

async function openMergeWorktree(step: Step, base: string): Promise<void> {
  const { repository } = step.batch()
  const folder = mergeFolderOf(step.batch())
  try {
    if (isCheckout(folder)) return await resetTo(step, base)
  } catch {
    // A power cut may have left a lock in it. It is made anew.
  }
  await step.queue.run(repository, () => addWorktree(step.gitRunner.at(repository), folder, '--detach', base))
}

/** Gives the files that conflict. */
async function startMerge(git: Git, tip: string): Promise<string[]> {
  return git([...MERGE, tip]).then(
    () => [],
    async (error) => {
      const files = await unmergedFiles(git)
      if (files.length === 0) throw error
      return files
    },
  )
}

async function commitMerge(step: Step, git: Git, { base, tip }: Sides): Promise<string> {
  const { spec, copied, squashMessage } = step.workstream()
  await stageAll(git, mergeFolderOf(step.batch()), copied, await resetSubmodules(step))
  const tree = lineOf(await git(['write-tree']))
  const message = spec.file ? `Merge ${spec.id}: ${spec.title}` : `Merge: ${commitMessage(step)}`
  // Its parents are these, whatever the conflict agent has committed.
  const parents = squashMessage === undefined ? [base, tip] : [base]
  const commit = await commitTree(git, tree, parents, squashMessage ?? message)
  await git(['checkout', '--quiet', '--force', '--detach', commit])
  return commit
}

/**
 * The hooks that judge a merged result. `pre-commit` is one if the result has lines that it may not have seen: those of
 * a conflict agent, or of a commit that Signalbox did not make.
 */
async function mergeHooks(step: Step, { base, tip }: Sides, hadConflicts: boolean): Promise<Command[]> {
  const folder = mergeFolderOf(step.batch())
  const hooks = await findHooks(step.gitRunner, step.batch().repository, ['pre-commit', 'pre-merge-commit'])
  if (hooks.names.length === 0) return []
  const commits = lineOf(await step.gitRunner.at(folder)(['rev-list', `${base}..${tip}`])).split('\n')
  const isSeen = !hadConflicts && commits.every((commit) => step.workstream().hooked?.includes(commit))
  const names = hooks.names.filter((name) => name !== 'pre-commit' || !isSeen)
  return names.map((name) => ({ kind: 'Hook', line: hookLine(hooks, name), folder, env: hooks.env }))
}

/**
 * Runs the hooks and the checks on the merged result, after the set-up, since the merge may have changed what that
 * installs. Gives the one that did not pass.
 */
async function check(
  step: Step,
  sides: Sides,
  merged: string,
  hadConflicts: boolean,
): Promise<(CommandEnd & { command: Command }) | undefined> {
  const { repository } = step.batch()
  const folder = mergeFolderOf(step.batch())
  const [hooks, { setup, copy, verify }] = await Promise.all([
    mergeHooks(step, sides, hadConflicts),
    readCommands(step.gitRunner.at(repository)),
  ])
  const isMerged = ({ landed, retired }: Workstream) => landed === true && !retired
  const checks = checksOf(step, folder, verify, step.batch().workstreams.filter(isMerged))
  if (checks.length === 0 && hooks.length === 0) return undefined
  const git = step.gitRunner.at(folder)
  await copyIgnored(step.gitRunner, repository, folder, copy)
  const commands: Command[] = [{ kind: 'Set-up', line: setup, folder }, ...hooks, ...checks]
  for (const command of commands.filter(({ line }) => line)) {
    // A hook looks at what is staged. Whatever it changes is dropped, so that `verify` judges what will be merged.
    if (command.kind === 'Hook') await git(['reset', '--quiet', '--soft', sides.base])
    const end = await runCommand(step, command)
    if (command.kind === 'Hook') await git(['checkout', '--quiet', '--force', '--detach', merged])
    if (end.outcome !== 'passed') return { ...end, command }
  }
  return undefined
}

/** Puts the merged result on the workstream's own branch, where its agent or the next try finds it. */
async function keepOnBranch(step: Step, { base, tip }: Sides, merged: string): Promise<void> {
  const { worktree } = step.workstream()
  const git = step.gitRunner.at(worktree)
  if (await isAncestor(git, base, tip)) return
  const commit = await commitTree(git, `${merged}^{tree}`, [tip, base], `Catch up with ${step.batch().base}`)
  // By its reflog, a session's Changes tells a commit that was made here from one that came from elsewhere.
  const logging: Git = (args) => git(args, { env: { GIT_REFLOG_ACTION: 'commit (catch-up)' } })
  await moveCheckout(logging, worktree, tip, commit)
  await updateSubmodules(step.gitRunner, [step.batch().repository], worktree)
}

/**
 * Later work must start from the squashed commit, or it would bring the same changes again. The commits that it replaces
 * leave the branch too, or the next merge would bring them along. Those that are pushed or built on are not rewritten.
 */
async function goOnFromSquash(step: Step, { base, tip }: Sides, squashed: string): Promise<void> {
  const workstream = step.workstream()
  const git = step.gitRunner.at(workstream.worktree)
  await keepOnBranch(step, { base: squashed, tip }, squashed)
  if (!isOwnBranch(workstream)) return
  const countOf = async (...range: string[]) => lineOf(await git(['rev-list', '--count', tip, '--not', ...range]))
  const unshared = await countOf(`--exclude=${workstream.branch}`, '--branches', '--remotes', '--tags')
  if (unshared !== (await countOf(base))) return
  const head = await tipOf(git, workstream.branch)
  // With the same files on both, nothing in the worktree has to change.
  if ((await changedPaths(git, head, squashed)).length > 0) return
  await git(['update-ref', '-m', 'commit (squash)', `refs/heads/${workstream.branch}`, squashed, head])
}

/** No agent can mend a set-up, or another's check, that fails without its work too. Gives nothing if it passes on the base. */
async function blameBase(step: Step, command: Command, sides: Sides, merged: string) {
  await resetTo(step, sides.base)
  const { folder, kind, line } = command
  // The merged result may have installed something else.
  const { setup } = await readCommands(step.gitRunner.at(step.batch().repository))
  const prepared =
    kind === 'Verify' && setup ? await runCommand(step, { kind: 'Set-up', line: setup, folder }) : undefined
  const end = prepared && prepared.outcome !== 'passed' ? prepared : await runCommand(step, command)
  if (end.outcome === 'passed') return undefined
  if (end.outcome === 'unsettled') return end.event
  await keepOnBranch(step, sides, merged)
  const what = kind === 'Verify' ? `${command.purpose}, “${line}”,` : `The set-up command “${line}”`
  return halted('failed', `${what} fails on ${step.batch().base} too. Mend it, then retry.\n${lastLines(end.output)}`)
}

function leaveToUser(step: Step, files: string[], why: string, output = ''): WorkstreamEvent {
  const { base } = step.batch()
  const how = `Both sides are intact. Run “git merge ${base}” in ${step.workstream().worktree}, settle it, and merge again.`
  return halted(
    'waiting',
    `It conflicts with ${base} in ${nameFiles(files)}. ${why} ${how}\n${lastLines(output)}`.trim(),
  )
}

/** One try, in the merge worktree. Gives nothing if the base moved meanwhile. */
async function attempt(step: Step, sides: Sides): Promise<WorkstreamEvent | undefined> {
  const batch = step.batch()
  const git = step.gitRunner.at(mergeFolderOf(batch))
  const ours = await baseToMergeWith(step.gitRunner, batch.repository, sides.base, sides.tip)
  if (ours !== sides.base) await git(['checkout', '--quiet', '--detach', ours])
  const conflicts = await startMerge(git, sides.tip)
  const settled = conflicts.length > 0 ? await settleConflict(step, conflicts, sides) : undefined
  if (settled && !settled.ok) return leaveToUser(step, conflicts, settled.error)
  const merged = await commitMerge(step, git, sides)

  const end = await check(step, sides, merged, settled !== undefined)
  if (end?.outcome === 'unsettled') return end.event
  if (end?.outcome === 'failed') {
    const { command, output } = end
    const isOthers =
      command.kind === 'Set-up' || (command.kind === 'Verify' && command.line !== step.workstream().spec.verify)
    const halt = isOthers && (await blameBase(step, command, sides, merged))
    if (halt) return halt
    if (settled) return leaveToUser(step, conflicts, `“${command.line}” failed on the conflict agent’s result.`, output)
    await keepOnBranch(step, sides, merged)
    const problem = `“${command.line}” still fails on the merged result, so ${batch.base} is unchanged. Mend it, then retry.`
    const feedback = repairPrompt(command.line, output, batch.base)
    return checkFailed(step, feedback, `${problem}\n${lastLines(output)}`)
  }

  step.signal.throwIfAborted()
  const publication = await publish(step.gitRunner, batch, sides.base, merged)
  if (publication.outcome === 'published') {
    const isSquashed = step.workstream().squashMessage !== undefined
    if (isSquashed) await goOnFromSquash(step, sides, merged).catch(() => {})
    return { type: 'merged' }
  }
  await keepOnBranch(step, sides, merged)
  if (publication.outcome === 'overtaken') return undefined
  return halted('waiting', `${publication.why} The result waits on ${step.workstream().branch} until you merge again.`)
}

async function mergeInTurn(step: Step): Promise<WorkstreamEvent> {
  const { repository, base: branch } = step.batch()
  const git = step.gitRunner.at(repository)
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    step.say(`Merging into ${branch}`)
    const [base, tip] = await Promise.all([tipOf(git, branch), tipOf(git, step.workstream().branch)])
    const from = await ask(git, 'merge-base', base, tip)
    if (!from) throw new Error(`It has no history in common with ${branch}. Rebase it, then merge again.`)
    // Git knows what is merged even where a kill kept the record from saying so.
    if (from === tip) return { type: 'merged' }
    const isSquash = step.workstream().squashMessage !== undefined
    if (isSquash && (await isInBase(step.gitRunner, repository, branch, tip))) return { type: 'merged' }
    const range = { from, to: tip }
    const { worktree, branch: own } = step.workstream()
    const stranded = await handOverCommits(step.gitRunner, { worktree, repository }, range, own)
    if (stranded) {
      const problem = `The submodule ${stranded} is at a commit that exists only in ${worktree}.`
      return halted('waiting', `${problem} Push that commit, then merge again.`)
    }
    const [diff] = await Promise.all([
      changedBetween(step.gitRunner, step.batch(), range).then(sizeOf, () => undefined),
      openMergeWorktree(step, base),
    ])
    await step.save({ range, diff })

    const commandsRun = step.workstream().sideSessions.length
    let event: WorkstreamEvent | undefined
    try {
      event = await attempt(step, { base, tip })
    } finally {
      const untouched = event?.type === 'merged' && step.workstream().sideSessions.length === commandsRun
      // A result that was refused must not stay at its HEAD, where `git log --all` and a bundle would find it.
      // If this fails, the next merge starts by doing it again.
      if (!untouched) await resetTo(step, event?.type === 'merged' ? 'HEAD' : base).catch(() => {})
    }
    if (event) return event
  }
  return halted('waiting', `${branch} kept moving while this was being merged. Merge again when it is quiet.`)
}

export async function merge(step: Step): Promise<WorkstreamEvent> {
  const { worktree, branch } = step.workstream()
  // Without either, the worktree would be made anew from the base, and an empty branch would count as merged.
  if (!isCheckout(worktree)) await tipOf(step.gitRunner.at(step.batch().repository), branch)
  await ensureWorktree(step)
  const { event } = await commitWork(step, commitMessage(step))
  if (event) return event
  const unmergeable = await findUnmergeable(step.gitRunner, step.batch(), step.workstream())
  if (unmergeable) return halted('waiting', `${unmergeable} Then merge again.`)
  const { repository, base } = step.batch()
  return acrossLimits(step, () => {
    step.say('Waits for its turn to merge')
    return step.queue.run(`${repository}\0${base}`, () => mergeInTurn(step), step.signal)
  })
}
