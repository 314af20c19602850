import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Check } from '#core/session/attempt.ts'
import { isInTurn } from '#core/session/attempt-group.ts'
import { CONFIG_KEYS, readCommands } from '../../projects/commands.ts'
import { runTurn } from '../../sessions/hosted.ts'
import type { Session } from '../../sessions/session.ts'
import type { Batches } from '../batches.ts'
import { type CommandEnd, runCommand } from '../command.ts'
import type { Step, StepNeeds } from '../step.ts'
import { type AttemptWork, updateAttempt, workOf } from './members.ts'

const CUT_SHORT = 'Signalbox closed before the check had ended.'
const NO_COMMAND = `This project has no check. Set one on its page, or with “git config ${CONFIG_KEYS.verify} COMMAND”.`

/** Times each attempt's turns, and runs the project's check after each that completes. */
export interface Checks {
  /** Resolves once the check is under way. */
  again(session: string): Promise<Result<void>>
  /** Resolves when the session's check, if one is running, has been ended. */
  cancel(session: string): Promise<void>
  close(): Promise<void>
}

interface Running {
  stop: AbortController
  done: Promise<void>
}

function checkFrom(command: string, end: CommandEnd): Check {
  if (end.outcome === 'passed') return { state: 'passed', command }
  if (end.outcome === 'failed') return { state: 'failed', command, output: end.output }
  const problem = end.event.type === 'halted' ? end.event.halt.problem : undefined
  return { state: 'not-run', command, output: problem ?? 'The check was stopped.' }
}

export function watchChecks(needs: StepNeeds, batches: Batches): Checks {
  const { sessions, catalog, gitRunner } = needs
  const running = new Map<string, Running>()
  /** The sessions whose turn's end is waited for. */
  const followed = new Set<string>()
  let isClosed = false

  const commandOf = async ({ runner }: AttemptWork) =>
    (await readCommands(gitRunner.at(runner.batch().repository))).verify

  /** The check follows the mode that the session has now. Only the user asks for one in plan mode, so it then asks. */
  function stepFor(session: Session, { runner, workstream }: AttemptWork, signal: AbortSignal): Step {
    const { id } = workstream.spec
    const current = session.view().mode
    const mode = current === 'plan' ? 'ask' : current
    return {
      ...needs,
      signal,
      batch: () => ({ ...runner.batch(), options: { ...runner.batch().options, mode } }),
      workstream: () => runner.find(id) ?? workstream,
      save: (changes) => runner.save(id, changes),
      say() {},
    }
  }

  async function verify(session: Session, work: AttemptWork, signal: AbortSignal): Promise<Check | undefined> {
    const command = await commandOf(work)
    if (command === '' || signal.aborted) return undefined
    updateAttempt(sessions, session.view().id, { check: { state: 'running', command } })
    const { worktree: folder } = work.workstream
    return runCommand(stepFor(session, work, signal), { kind: 'Verify', line: command, folder }).then(
      (end) => checkFrom(command, end),
      (error): Check => ({ state: 'not-run', command, output: messageOf(error) }),
    )
  }

  function begin(session: Session, work: AttemptWork): void {
    const { id } = session.view()
    const earlier = cancel(id)
    const stop = new AbortController()
    // At once, or a host with no client would take itself for idle and close.
    updateAttempt(sessions, id, { check: { state: 'running' } })
    const done = earlier
      .then(() => verify(session, work, stop.signal))
      .then((check) => {
        if (running.get(id)?.stop === stop) running.delete(id)
        if (!stop.signal.aborted) updateAttempt(sessions, id, { check })
      })
    running.set(id, { stop, done })
  }

  async function cancel(id: string): Promise<void> {
    const check = running.get(id)
    if (!check) return
    check.stop.abort()
    if (!isClosed) updateAttempt(sessions, id, { check: undefined })
    const command = sessions.get(workOf(batches, id)?.workstream.sideSessions.at(-1) ?? '')
    const ending = command.ok && command.value.kind === 'command' && command.value.close(isClosed ? 'quit' : 'stopped')
    await Promise.all([check.done, ending])
  }

  async function followTurn(session: Session): Promise<void> {
    const { id, agent } = session.view()
    followed.add(id)
    void cancel(id)
    updateAttempt(sessions, id, { check: undefined, wasStopped: undefined })
    const end = await runTurn(sessions, session, undefined, catalog.adapterOf(agent)?.conversational ?? true, 0)
    followed.delete(id)
    if (end.outcome === 'stopped' && !isClosed) updateAttempt(sessions, id, { wasStopped: true })
    const { attempt, archived, mode, queue } = session.view()
    const work = workOf(batches, id)
    const isFinished = end.outcome === 'completed' && queue.length === 0 && work?.workstream.checkout === 'ready'
    if (isFinished && !isClosed && !archived && !attempt?.verdict && mode !== 'plan') begin(session, work)
  }

  function look(id: string): void {
    const found = sessions.get(id)
    if (!found.ok || !found.value.record().attempt) return
    const view = found.value.view()
    const { workedMs = 0, workingSince, verdict } = view.attempt ?? {}
    const isWorking = view.status === 'working' && workOf(batches, id)?.workstream.checkout === 'ready'
    if (isWorking && workingSince === undefined && !verdict) updateAttempt(sessions, id, { workingSince: Date.now() })
    if (!isWorking && workingSince !== undefined) {
      updateAttempt(sessions, id, { workedMs: workedMs + Date.now() - workingSince, workingSince: undefined })
    }
    if (isInTurn(view) && !followed.has(id) && !verdict) void followTurn(found.value)
  }

  for (const { id, attempt } of sessions.list()) {
    if (attempt?.workingSince !== undefined) updateAttempt(sessions, id, { workingSince: undefined })
    if (attempt?.check?.state !== 'running') continue
    updateAttempt(sessions, id, { check: { ...attempt.check, state: 'not-run', output: CUT_SHORT } })
  }
  const subscriptions = [
    sessions.onChange(({ id, attempt }) => attempt && look(id)),
    sessions.onRemove(cancel),
    batches.onChange(({ workstreams: [first] }) => look(first?.session ?? '')),
  ]

  return {
    cancel,

    async again(id) {
      const session = sessions.get(id)
      if (!session.ok) return session
      const work = session.value.view().attempt && workOf(batches, id)
      if (work?.workstream.checkout !== 'ready') return fail('This is no attempt with a worktree that is set up.')
      if ((await commandOf(work)) === '') return fail(NO_COMMAND)
      if (isInTurn(session.value.view())) return fail('Its agent is at work. The check runs when that has finished.')
      begin(session.value, work)
      return ok()
    },

    async close() {
      isClosed = true
      for (const unsubscribe of subscriptions) unsubscribe()
      for (const { id, attempt } of sessions.list()) {
        if (attempt?.workingSince === undefined) continue
        const workedMs = attempt.workedMs + Date.now() - attempt.workingSince
        updateAttempt(sessions, id, { workedMs, workingSince: undefined })
      }
      await Promise.all([...running.keys()].map(cancel))
    },
  }
}
