import { halted, type WorkstreamEvent } from '#core/workstreams/job.ts'
import { repairPrompt } from '#core/workstreams/prompts.ts'
import { type Git, lineOf } from '../git/git.ts'
import { type Command, type CommandEnd, lastLines, runCommand } from './command.ts'
import { type Sides, settleConflict } from './conflict.ts'
import { changedBetween, sizeOf } from './diff.ts'
import { ask, isAncestor, tipOf } from './gits.ts'
import { copyIgnored, readPreparation, stageAll } from './preparation.ts'
import { ensureWorktree } from './prepare.ts'
import { fastForward, publish } from './publish.ts'
import type { Step } from './step.ts'
import { commitMessage } from './work.ts'
import { addWorktree, commitWork, isCheckout, mergeFolderOf, nameFiles, unmergedFiles } from './worktree.ts'

/** How often a merge starts again because someone else committed to the base meanwhile. */
const MAX_TRIES = 3

/** Git must not settle a conflict from memory, nor remember an agent's answer that the checks go on to refuse. */
const MERGE = ['-c', 'rerere.enabled=false', 'merge', '--quiet', '--no-ff', '--no-commit', '--no-verify-signatures']

/** Only for the merge worktree, which holds nothing but copies. Ignored files stay, to spare the next set-up. */
async function resetTo(git: Git, commit: string): Promise<void> {
  await git(['checkout', '--quiet', '--force', '--detach', commit])
  await git(['clean', '--quiet', '--force', '-d'])
}

async function openMergeWorktree(step: Step, base: string): Promise<void> {
  const { repository } = step.job()
  const folder = mergeFolderOf(step.job())
  try {
    if (isCheckout(folder)) return await resetTo(step.gits.at(folder), base)
  } catch {
    // A power cut may have left a lock in it. It is made anew.
  }
  await step.inLane(repository, () => addWorktree(step.gits.at(repository), folder, '--detach', base))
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

/** Unlike `commit`, `commit-tree` signs only when it is told to. */
async function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const signing = (await ask(git, 'config', '--type=bool', 'commit.gpgSign')) === 'true' ? ['--gpg-sign'] : []
  const lineage = parents.flatMap((parent) => ['-p', parent])
  return lineOf(await git(['commit-tree', ...signing, ...lineage, tree], { input: `${message}\n` }))
}

async function commitMerge(step: Step, git: Git, { base, tip }: Sides): Promise<string> {
  const { spec, copied } = step.workstream()
  await stageAll(git, copied)
  const tree = lineOf(await git(['write-tree']))
  const message = spec.file ? `Merge ${spec.id}: ${spec.title}` : `Merge: ${commitMessage(step)}`
  // Its parents are these two, whatever the conflict agent has committed.
  const commit = await commitTree(git, tree, [base, tip], message)
  await git(['checkout', '--quiet', '--force', '--detach', commit])
  return commit
}

/**
 * Runs `verify` on the merged result, after the set-up, since the merge may have changed what that installs. Gives the
 * one that did not pass.
 */
async function check(step: Step): Promise<(CommandEnd & { command: Command }) | undefined> {
  const { repository } = step.job()
  const { verify } = step.workstream().spec
  if (!verify) return undefined
  const folder = mergeFolderOf(step.job())
  const { setup, copy } = await readPreparation(step.gits.at(repository))
  await copyIgnored(step.gits, repository, folder, copy)
  const commands: Command[] = [
    { kind: 'Set-up', line: setup, folder },
    { kind: 'Verify', line: verify, folder },
  ]
  for (const command of commands.filter(({ line }) => line)) {
    const end = await runCommand(step, command)
    if (end.outcome !== 'passed') return { ...end, command }
  }
  return undefined
}

/** Puts the merged result on the workstream's own branch, where its agent or the next try finds it. */
async function keepOnBranch(step: Step, { base, tip }: Sides, merged: string): Promise<void> {
  const git = step.gits.at(step.workstream().worktree)
  if (await isAncestor(git, base, tip)) return
  await fastForward(git, await commitTree(git, `${merged}^{tree}`, [tip, base], `Catch up with ${step.job().base}`))
}

/** No agent can mend a set-up that fails without its work too. Gives nothing if it passes on the base. */
async function blameSetUp(step: Step, setUp: Command, sides: Sides, merged: string) {
  await resetTo(step.gits.at(setUp.folder), sides.base)
  const end = await runCommand(step, setUp)
  if (end.outcome === 'passed') return undefined
  if (end.outcome === 'unsettled') return end.event
  await keepOnBranch(step, sides, merged)
  const problem = `The set-up command “${setUp.line}” fails on ${step.job().base} too. Mend it, then retry.`
  return halted('failed', `${problem}\n${lastLines(end.output)}`)
}

function leaveToUser(step: Step, files: string[], why: string, output = ''): WorkstreamEvent {
  const { base } = step.job()
  const how = `Both sides are intact. Run “git merge ${base}” in ${step.workstream().worktree}, settle it, and merge again.`
  return halted(
    'waiting',
    `It conflicts with ${base} in ${nameFiles(files)}. ${why} ${how}\n${lastLines(output)}`.trim(),
  )
}

/** One try, in the merge worktree. Gives nothing if the base moved meanwhile. */
async function attempt(step: Step, sides: Sides): Promise<WorkstreamEvent | undefined> {
  const job = step.job()
  const git = step.gits.at(mergeFolderOf(job))
  const conflicts = await startMerge(git, sides.tip)
  const settled = conflicts.length > 0 ? await settleConflict(step, conflicts, sides) : undefined
  if (settled && !settled.ok) return leaveToUser(step, conflicts, settled.error)
  const merged = await commitMerge(step, git, sides)

  const end = await check(step)
  if (end?.outcome === 'unsettled') return end.event
  if (end?.outcome === 'failed') {
    const { command, output } = end
    const halt = command.kind === 'Set-up' && (await blameSetUp(step, command, sides, merged))
    if (halt) return halt
    if (settled) return leaveToUser(step, conflicts, `“${command.line}” failed on the conflict agent’s result.`, output)
    await keepOnBranch(step, sides, merged)
    const problem = `“${command.line}” still fails on the merged result, so ${job.base} is unchanged. Mend it, then retry.`
    const feedback = repairPrompt(command.line, output, job.base)
    return { type: 'check-failed', feedback, problem: `${problem}\n${lastLines(output)}` }
  }

  step.signal.throwIfAborted()
  const publication = await publish(step.gits, job, sides.base, merged)
  if (publication.outcome === 'published') return { type: 'merged' }
  await keepOnBranch(step, sides, merged)
  if (publication.outcome === 'overtaken') return undefined
  return halted('waiting', `${publication.why} The result waits on ${step.workstream().branch} until you merge again.`)
}

async function mergeInLane(step: Step): Promise<WorkstreamEvent> {
  const { repository, base: branch } = step.job()
  const git = step.gits.at(repository)
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    step.say(`Merging into ${branch}`)
    const [base, tip] = await Promise.all([tipOf(git, branch), tipOf(git, step.workstream().branch)])
    const from = await ask(git, 'merge-base', base, tip)
    if (!from) throw new Error(`It has no history in common with ${branch}. Rebase it, then merge again.`)
    // Git knows what is merged even where a kill kept the record from saying so.
    if (from === tip) return { type: 'merged' }
    const range = { from, to: tip }
    const [diff] = await Promise.all([
      changedBetween(step.gits, step.job(), range).then(sizeOf, () => undefined),
      openMergeWorktree(step, base),
    ])
    await step.save({ range, diff })

    let event: WorkstreamEvent | undefined
    try {
      event = await attempt(step, { base, tip })
    } finally {
      const untouched = event?.type === 'merged' && !step.workstream().spec.verify
      // If this fails, the next merge starts by doing it again.
      if (!untouched) await resetTo(step.gits.at(mergeFolderOf(step.job())), 'HEAD').catch(() => {})
    }
    if (event) return event
  }
  return halted('waiting', `${branch} kept moving while this was being merged. Merge again when it is quiet.`)
}

export async function merge(step: Step): Promise<WorkstreamEvent> {
  await ensureWorktree(step)
  await commitWork(step.gits, step.workstream(), commitMessage(step))
  step.say('Waits for its turn to merge')
  const { repository, base } = step.job()
  return step.inLane(`${repository}\0${base}`, () => mergeInLane(step), step.signal)
}
