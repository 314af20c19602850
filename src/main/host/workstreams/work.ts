import type { TurnEnd } from '#adapters/runs/host.ts'
import type { ChangedFile } from '#core/changes/changes.ts'
import { sizeOf } from '#core/changes/size.ts'
import { messageOf } from '#core/result.ts'
import { halted, isSingle, type WorkstreamEvent } from '#core/workstreams/batch.ts'
import { BRIEF, promptFor } from '#core/workstreams/prompts.ts'
import { commitOf } from '../projects/git/git.ts'
import { GitObstructed } from '../projects/git/git-failure.ts'
import { runTurn } from '../sessions/hosted.ts'
import type { Session } from '../sessions/session.ts'
import { agentIn } from './agents.ts'
import { commitWork } from './commit-work.ts'
import { changedFiles, changedUpTo } from './diff.ts'
import { findUnmergeable } from './nested-work.ts'
import { uncommittedBefore } from './open-merge.ts'
import { ensureWorktree, prepare } from './prepare.ts'
import type { Step } from './step.ts'

const NO_CHANGE = 'The agent changed nothing. Read its session to see why, then tell it more or retry.'

function sessionOf({ sessions, workstream }: Step): Session | undefined {
  const found = sessions.get(workstream().session)
  return found.ok ? found.value : undefined
}

export function commitMessage(step: Step): string {
  const { title, file } = step.workstream().spec
  return file ? `${title}\n\nBuilt from the spec ${file}.` : sessionOf(step)?.view().title || title
}

const updateMessage = (step: Step): string => `Update from ${step.batch().base}`

async function send(step: Step): Promise<TurnEnd> {
  const workstream = step.workstream()
  const session = sessionOf(step)
  const before = session?.view()
  if (before?.failure?.kind === 'context-lost') session?.update({ nativeId: null })
  // A prompt that a kill or a failed start left unsent is replaced by this one.
  if (session?.kind === 'conversation') {
    for (const { id, text } of session.view().queue) if (text.startsWith(BRIEF.slice(0, 80))) session.unqueue(id)
  }

  const remembers = Boolean(session?.view().nativeId)
  const { success, stopped, error } = await agentIn(step, workstream.session)
    .createExecutionRunner({
      cwd: workstream.worktree,
      title: workstream.spec.title,
      prompt: promptFor(workstream, { begun: before !== undefined, remembers }),
      mode: step.batch().options.mode,
      signal: step.signal,
    })
    .wait()
  if (success || stopped) return { outcome: success ? 'completed' : 'stopped' }
  const forgotten = remembers && sessionOf(step)?.view().failure?.kind === 'context-lost'
  return forgotten ? send(step) : { outcome: 'failed', message: error ?? 'The agent failed.' }
}

/** Waits for the end of a turn that the user began, or that `prompt` begins. */
async function follow(step: Step, session: Session, prompt?: string): Promise<TurnEnd> {
  const { sessions, catalog } = step
  const conversational = catalog.adapterOf(session.view().agent)?.conversational ?? true
  // A single session keeps its process, and may be merged while a server that it started runs on.
  if (isSingle(step.batch())) return runTurn(sessions, session, prompt, conversational, 0)
  const end = await runTurn(sessions, session, prompt, conversational)
  await session.close('idle')
  return end
}

/** A single session's turns are the user's, apart from those that tell it of a failed hook or of conflicts. */
async function takeTurn(step: Step): Promise<TurnEnd | undefined> {
  const { told, feedback } = step.workstream()
  const session = sessionOf(step)
  if (session && told) return follow(step, session)
  if (!isSingle(step.batch())) return send(step)
  return session && feedback ? follow(step, session, feedback) : undefined
}

/** Commits a spec's finished work. */
async function finishSpec(step: Step): Promise<WorkstreamEvent> {
  const { gitRunner } = step
  const { tip, event } = await commitWork(step, commitMessage(step))
  // The merge will say what is wrong with work in a submodule. It is not true that the agent changed nothing.
  const isWhole = tip !== undefined && !(await findUnmergeable(gitRunner, step.batch(), step.workstream()))
  await saveDiff(
    step,
    isWhole ? changedUpTo(gitRunner, step.batch(), tip) : changedFiles(gitRunner, step.batch(), step.workstream()),
  )
  if (event) return event
  const { start, landed } = step.workstream()
  return isWhole && tip === start && !landed ? halted('unchanged', NO_CHANGE) : { type: 'worked' }
}

/** Notes that the agent is done until the commit has had a fair try, so that Retry does not set it to work again. */
async function finishOnce(step: Step): Promise<WorkstreamEvent> {
  await step.save({ awaitsCommit: true })
  const event = await finishSpec(step).catch((error) => {
    if (error instanceof GitObstructed || step.signal.aborted) throw error
    return halted('failed', messageOf(error))
  })
  await step.save({ awaitsCommit: undefined })
  return event
}

/** A diff that cannot be shown is no reason to stop. */
async function saveDiff(step: Step, files: Promise<ChangedFile[]>): Promise<void> {
  await step.save({ diff: await files.then(sizeOf, () => undefined) })
}

export const measureWork = (step: Step): Promise<void> =>
  saveDiff(step, changedFiles(step.gitRunner, step.batch(), step.workstream()))

/** Commits the merge of an update, once the agent has settled its conflicts. Throws if markers are left. */
export async function concludeUpdate(step: Step): Promise<WorkstreamEvent | undefined> {
  const git = step.gitRunner.at(step.workstream().worktree)
  if (!(await commitOf(git, 'MERGE_HEAD'))) return undefined
  return (await commitWork(step, updateMessage(step), await uncommittedBefore(git))).event
}

export async function work(step: Step): Promise<WorkstreamEvent> {
  const single = isSingle(step.batch())
  const session = step.workstream().told ? sessionOf(step) : undefined
  const remade = await ensureWorktree(step)
  if (remade || !single) {
    const prepared = await prepare(step)
    if (prepared.type !== 'prepared') return prepared
  }
  step.signal.throwIfAborted()
  if (step.workstream().awaitsCommit && !remade) return finishOnce(step)
  step.say(step.workstream().repairs > 0 ? 'Mending a failed check' : 'Working')
  // The user's message has waited for its folder.
  if (remade) await session?.retry()

  const end = await takeTurn(step)
  if (step.signal.reason === 'quit') step.signal.throwIfAborted()
  if (!single && end?.outcome === 'completed') return finishOnce(step)
  const wasAsked = single && end?.outcome === 'completed' && !step.workstream().told
  const refusal = wasAsked ? await concludeUpdate(step) : undefined
  await measureWork(step)
  if (single) return refusal ?? { type: 'worked' }
  return end?.outcome === 'failed' ? halted('failed', end.message) : halted('stopped')
}
