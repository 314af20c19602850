import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { type AttemptSession, attemptsIn } from '#core/session/attempt-group.ts'
import type { SessionView } from '#core/session/session.ts'
import { guarded } from '../batch-actions.ts'
import type { Attempts } from '../service.ts'
import type { SingleSessionNeeds } from '../single.ts'
import { watchChecks } from './checks.ts'
import { updateAttempt } from './members.ts'
import { forgetSavedWork } from './saved-work.ts'
import { startAttempts } from './start.ts'
import { discardAttempt, restoreAttempt, type VerdictNeeds } from './verdicts.ts'

export function createAttempts(needs: SingleSessionNeeds & VerdictNeeds): Attempts {
  const { sessions, batches, gitRunner, queue, store } = needs
  const checks = watchChecks(needs, batches)
  /** By session, the project that may hold its saved work. A deleted session no longer says. */
  const projects = new Map<string, string>()

  function noteProject({ id, attempt, project }: SessionView): void {
    if (attempt) projects.set(id, project.folder)
  }

  function forget(id: string): void {
    const project = projects.get(id)
    projects.delete(id)
    if (project !== undefined) void queue.run('attempts', () => forgetSavedWork(gitRunner.within(project), id))
  }

  sessions.list().forEach(noteProject)
  const subscriptions = [sessions.onChange(noteProject), sessions.onRemove(forget)]

  /** One verdict at a time, or two windows could each discard what the other keeps. */
  function inGroup<Value>(id: string, act: (members: AttemptSession[]) => Promise<Result<Value>>) {
    async function perform(): Promise<Result<Value>> {
      const session = sessions.get(id)
      if (!session.ok) return session
      const { attempt } = session.value.view()
      if (!attempt) return fail('This session is not one of several attempts.')
      const result = await act(attemptsIn(sessions.list(), attempt.group))
      await store.unlessStalled()
      return result
    }
    return guarded(() => queue.run('attempts', perform))
  }

  async function discardOpen(members: AttemptSession[]): Promise<Result<string[]>> {
    const remarks: string[] = []
    for (const member of members.filter(({ attempt }) => attempt.verdict === undefined)) {
      await checks.cancel(member.id)
      const remark = await discardAttempt(needs, member.id)
      if (remark) remarks.push(remark)
    }
    return ok(remarks)
  }

  return {
    // Behind other starts, or two with one task would choose the same names for their branches.
    start: (request) => guarded(() => queue.run('starts', () => startAttempts(needs, batches, request))),
    check: (session) => guarded(() => checks.again(session)),
    discardAll: (session) => inGroup(session, discardOpen),

    keep: (session) =>
      inGroup(session, async (members) => {
        const { verdict } = members.find(({ id }) => id === session)?.attempt ?? {}
        if (verdict === 'discarded') return fail('This attempt has been discarded. Undo that first.')
        updateAttempt(sessions, session, { verdict: 'kept' })
        // A check that still runs or asks would hold up the merge.
        await checks.cancel(session)
        return discardOpen(members.filter(({ id }) => id !== session))
      }),

    restore: (session) =>
      inGroup(session, async (members) => {
        const failures: string[] = []
        for (const member of members)
          await restoreAttempt(needs, member).catch((error) => failures.push(messageOf(error)))
        return failures.length > 0 ? fail(`Not every attempt could be brought back. ${failures.join(' ')}`) : ok()
      }),

    async close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      await store.unlessStalled(Promise.all([checks.close(), queue.settled('attempts')]))
    },
  }
}
