import { MAX_REQUEST_TITLE_CHARS } from '#core/contract/limits.ts'
import type { Proposal } from '#core/forge/pull-request.ts'
import { head } from '#core/text.ts'
import { halted, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { verifyPrompt } from '#core/workstreams/prompts.ts'
import { readCommands } from '../projects/commands.ts'
import type { Subject } from '../projects/forge/publishing.ts'
import { pushArguments } from '../projects/forge/push.ts'
import { findHooks, type Hooks } from '../projects/git/hooks.ts'
import { builtOn, checksOf } from './checks.ts'
import { lastLines, runCommand } from './command.ts'
import { checkFailed, commitWork } from './commit-work.ts'
import { findUnmergeable } from './nested-work.ts'
import { ensureWorktree } from './prepare.ts'
import type { Step } from './step.ts'
import { commitMessage } from './work.ts'

/** A word that means the same in every shell, so that the policy judges what is run. */
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}_./:-]+$/u
/** A description quotes its spec up to here. */
const SPEC_CHARS = 4000

async function verify(step: Step): Promise<WorkstreamEvent | undefined> {
  const { spec, worktree } = step.workstream()
  const { verify: ofProject } = await readCommands(step.gitRunner.at(step.batch().repository))
  // Of the others, its branch has only the work of those that it depends on.
  const below = builtOn(step.batch(), spec)
  for (const check of checksOf(step, worktree, ofProject, below)) {
    const end = await runCommand(step, check)
    if (end.outcome === 'passed') continue
    if (end.outcome === 'unsettled') return end.event
    const problem = `“${check.line}” still fails, so nothing was pushed. Mend it, then retry.\n${lastLines(end.output)}`
    return checkFailed(step, verifyPrompt(check.line, end.output), problem)
  }
  return undefined
}

/** A hook runs what the agent wrote, such as its tests, so a push that has one passes the policy as `verify` does. */
async function pushWithHook(
  step: Step,
  { remote, branch }: Proposal,
  hooks: Hooks,
): Promise<WorkstreamEvent | undefined> {
  const words = ['git', 'push', ...pushArguments(remote, branch, branch)]
  if (!words.every((word) => PLAIN_WORD.test(word)))
    return halted('waiting', `Push ${branch} yourself, from its session.`)
  const end = await step.pullRequests.credentials.withAskpass((asking) =>
    runCommand(step, {
      kind: 'Push',
      line: words.join(' '),
      folder: step.workstream().worktree,
      env: { ...hooks.env, ...asking },
      git: { hooks: hooks.folder, writable: [] },
    }),
  )
  if (end.outcome === 'passed') return undefined
  return end.outcome === 'unsettled' ? end.event : halted('failed', `The push failed.\n${lastLines(end.output)}`)
}

async function push(step: Step, subject: Subject, proposal: Proposal): Promise<WorkstreamEvent | undefined> {
  const hooks = await findHooks(step.gitRunner, step.batch().repository, ['pre-push'])
  if (hooks.names.length > 0) return pushWithHook(step, proposal, hooks)
  step.say(`Pushing to ${proposal.remote}`)
  const pushed = await step.pullRequests.push(subject)
  if (!pushed.ok) return halted('failed', pushed.error)
  return pushed.value.outcome === 'rejected'
    ? halted('waiting', `${pushed.value.why} Push it from its session.`)
    : undefined
}

/** Ends a workstream as a pull request, in place of a merge. */
export async function openRequest(step: Step): Promise<WorkstreamEvent> {
  const { pullRequests, gitRunner } = step
  await ensureWorktree(step)
  const { event } = await commitWork(step, commitMessage(step))
  if (event) return event
  const unmergeable = await findUnmergeable(gitRunner, step.batch(), step.workstream())
  if (unmergeable) return halted('waiting', `${unmergeable} Then retry.`)
  const failure = await verify(step)
  if (failure) return failure

  const { spec, worktree } = step.workstream()
  const subject = { top: worktree, checkout: step.batch().repository, holder: worktree, base: step.batch().base }
  const summary = `Built from the spec ${spec.file}:\n\n${head(spec.body, SPEC_CHARS).replace(/^/gm, '> ')}`
  const proposal = await pullRequests.propose(subject, { title: spec.title, summary })
  if (!proposal.ok) return halted('failed', proposal.error)
  step.signal.throwIfAborted()
  const refusal = await push(step, subject, proposal.value)
  if (refusal) return refusal
  step.say('Opening its pull request')
  const { title, body } = proposal.value
  const opened = await pullRequests.open(subject, { title: head(title, MAX_REQUEST_TITLE_CHARS), body, draft: false })
  return opened.ok ? { type: 'published' } : halted('failed', opened.error)
}
