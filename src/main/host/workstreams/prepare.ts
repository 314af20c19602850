import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { halted, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { readCommands } from '../projects/commands.ts'
import { ask, commitOf } from '../projects/git/git.ts'
import { tipOf } from '../projects/git/git-runner.ts'
import { lastLines, runCommand } from './command.ts'
import { copyIgnored } from './preparation.ts'
import { stackOnDependencies } from './stacking.ts'
import type { Step } from './step.ts'
import { updateSubmodules } from './submodules.ts'
import { addWorktree, isCheckout } from './worktree.ts'

/** Makes a workstream's worktree, or makes it again at the same path if it is gone. Says whether it had to. */
export async function ensureWorktree(
  step: Pick<Step, 'batch' | 'workstream' | 'save' | 'gitRunner' | 'queue' | 'projects'>,
) {
  const { repository, base, folder } = step.batch()
  const { worktree, branch, checkout, start } = step.workstream()
  if (checkout !== 'none' && isCheckout(worktree)) return false
  if (checkout !== 'none' && existsSync(worktree))
    throw new Error(`${worktree} is no longer a worktree. Move away what it holds and the folder, then try again.`)
  if (checkout !== 'none') await step.save({ checkout: 'none' })

  const git = step.gitRunner.at(repository)
  const [tip, own] = await Promise.all([tipOf(git, base), commitOf(git, `refs/heads/${branch}`)])
  await mkdir(folder, { recursive: true })
  // One `worktree add` can trip over the half-written records of another.
  await step.queue.run(repository, () => addWorktree(git, worktree, ...(own ? [branch] : ['-b', branch, tip])))
  step.projects.saveWorktree({ folder: worktree, repository, branch, base })
  await updateSubmodules(step.gitRunner, [repository], worktree)
  const parted = own && ((await ask(git, 'merge-base', tip, own)) ?? own)
  await step.save({ checkout: 'made', start: own ? (start ?? parted) : tip })
  return true
}

export async function prepare(step: Step): Promise<WorkstreamEvent> {
  await ensureWorktree(step)
  const { repository } = step.batch()
  const { worktree, checkout, skipsSetup, spec } = step.workstream()
  if (checkout === 'ready') return { type: 'prepared' }
  if (step.batch().options.pullRequests && spec.dependsOn.length > 0) await stackOnDependencies(step)

  const commands = await readCommands(step.gitRunner.at(repository))
  const setup = skipsSetup ? '' : commands.setup
  // A stranger's code never gets the secrets that are among the copied files.
  const copy = step.pullRequests.followed.get(worktree)?.isStranger ? [] : commands.copy
  const copied = await copyIgnored(step.gitRunner, repository, worktree, copy)
  if (copied.length > 0) await step.save({ copied })
  const end = setup ? await runCommand(step, { kind: 'Set-up', line: setup, folder: worktree }) : undefined
  if (end?.outcome === 'unsettled') return end.event
  if (end?.outcome === 'failed')
    return halted('failed', `The set-up command “${setup}” failed. Mend it, then retry.\n${lastLines(end.output)}`)
  await step.save({ checkout: 'ready' })
  return { type: 'prepared' }
}
