import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { SessionHost } from '#adapters/runs/host.ts'
import type { OpenSession } from '#adapters/runs/runner.ts'
import { runReadOnly } from '#adapters/runs/single-calls.ts'
import { MAX_FINDINGS, type Opinion, placeFindings } from '#core/changes/opinion.ts'
import type { InputOf } from '#core/contract/contract.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { TITLE_CHARS } from '#core/session/title.ts'
import { head, oneLine } from '#core/text.ts'
import type { Catalog } from '../../agents/catalog.ts'
import type { Tracker } from '../../projects/changes/tracker.ts'
import { turnControlsOf } from '../../sessions/session.ts'
import type { Sessions } from '../../sessions/sessions.ts'
import type { Store } from '../../store/store.ts'
import { archive } from '../agents.ts'
import type { Workstreams } from '../service.ts'
import { type Brief, writeBrief } from './brief.ts'

/** It travels with each change of the session. */
const MESSAGE_CHARS = 1000

const CUT_SHORT = 'Signalbox closed before the review had ended.'
const ONLY_READS = 'A review only reads this folder, and nobody is there to ask. Go on without this.'

const answer = z.object({
  summary: z.string(),
  findings: z.array(z.object({ path: z.string(), line: z.number().nullable(), text: z.string() })),
})

type Request = InputOf<'askForReview'>

/** Has another agent review a session's changes, in plan mode and in a session of its own. */
export interface Opinions {
  ask(request: Request): Promise<Result<void>>
  /** Resolves when the reviewer is gone. With none at work, it puts away what the last one said. */
  end(session: string): Promise<void>
  dropFinding(session: string, finding: string): void
  close(): Promise<void>
}

interface OpinionNeeds {
  sessions: Sessions
  sessionHost: SessionHost
  catalog: Catalog
  tracker: Tracker
  store: Store
  workstreams: Pick<Workstreams, 'workIn'>
}

export function createOpinions({
  sessions,
  sessionHost,
  catalog,
  tracker,
  store,
  workstreams,
}: OpinionNeeds): Opinions {
  const running = new Map<string, { stop: AbortController; done: Promise<void> }>()
  const reviewers = new Set<string>()

  function show(id: string, opinion: Opinion | undefined): void {
    const session = sessions.get(id)
    if (session.ok) session.value.update({ opinion })
  }

  function noteFindingsChanged(id: string): void {
    const session = sessions.get(id)
    if (!session.ok) return
    const { findingsChangedAt = 0 } = session.value.view()
    session.value.update({ findingsChangedAt: Math.max(Date.now(), findingsChangedAt + 1) })
  }

  /** Plan mode asks about a tool that may change things. A reviewer is never allowed one. */
  function refuseRequests({ id, approvals }: SessionView): void {
    const session = sessions.get(id)
    if (!reviewers.has(id) || !session.ok) return
    for (const approval of approvals)
      turnControlsOf(session.value)?.refuse(approval.id, { verdict: 'deny', reason: ONLY_READS })
  }

  /** The review is followed from the changes, so its session stays out of the sidebar and the inbox. */
  function openArchived(agent: string): OpenSession {
    return async (request) => {
      const opened = await sessionHost.open({ ...request, agent })
      if (!opened.ok) return opened
      const hosted = opened.value
      function run(prompt: string) {
        const turn = hosted.run(prompt)
        archive(sessions, hosted.id)
        return turn
      }
      return ok({ ...hosted, run })
    }
  }

  async function review({ session, agent, model }: Request, title: string, brief: Brief, signal: AbortSignal) {
    function onSession(reviewer: string): void {
      reviewers.add(reviewer)
      show(session, { agent, state: 'working', reviewer })
    }
    const options = { cwd: brief.folder, model, signal, onSession }
    const name = oneLine(`Review: ${title}`, TITLE_CHARS)
    const result = await runReadOnly(openArchived(agent), answer, name, brief.prompt, options)
    const { data, error = '', stopped, sessionId: reviewer } = result
    reviewers.delete(reviewer ?? '')
    if (signal.reason === 'quit') return
    if (stopped) return show(session, { agent, reviewer, state: 'stopped' })
    if (!data) return show(session, { agent, reviewer, state: 'failed', message: head(error, MESSAGE_CHARS) })

    const findings = placeFindings(data.findings, brief)
    for (const each of findings)
      void store.write({ op: 'finding', session, finding: { ...each, id: randomUUID(), agent } })
    const more = data.findings.length > MAX_FINDINGS ? ` Only the first ${MAX_FINDINGS} findings are shown.` : ''
    const message = head(data.summary.trim(), MESSAGE_CHARS) + more
    show(session, { agent, reviewer, state: 'done', message, found: findings.length })
    noteFindingsChanged(session)
  }

  async function stop(session: string, reason: 'stopped' | 'quit'): Promise<void> {
    const review = running.get(session)
    review?.stop.abort(reason)
    await review?.done
  }

  for (const { id, opinion } of sessions.list()) {
    if (opinion?.state === 'working') show(id, { ...opinion, state: 'failed', message: CUT_SHORT })
  }
  const subscriptions = [sessions.onChange(refuseRequests), sessions.onRemove((id) => void stop(id, 'stopped'))]

  return {
    async ask(request) {
      const { session: id, agent, scope } = request
      const session = sessions.get(id)
      if (!session.ok) return session
      const adapter = catalog.require(agent)
      if (!adapter.ok) return adapter
      // A plain command and a terminal agent act without asking the policy.
      if (!adapter.value.conversational || catalog.isTerminal(agent)) {
        return fail(
          `${adapter.value.name} has no plan mode, so nothing would keep it from changing files. Choose another.`,
        )
      }
      const { folder, title } = session.value.view()
      const brief = await writeBrief(tracker, { id, folder, work: workstreams.workIn(folder) }, scope, title)
      if (!brief.ok) return brief
      if (running.has(id)) return fail('A review of these changes is under way. Wait for it, or cancel it.')

      const stop = new AbortController()
      show(id, { agent, state: 'working' })
      const done = review(request, title, brief.value, stop.signal)
        .catch((error) => show(id, { agent, state: 'failed', message: messageOf(error) }))
        .finally(() => running.delete(id))
      running.set(id, { stop, done })
      return ok()
    },

    async end(session) {
      if (running.has(session)) await stop(session, 'stopped')
      else show(session, undefined)
    },

    dropFinding(session, id) {
      void store.write({ op: 'delete-finding', session, id })
      noteFindingsChanged(session)
    },

    async close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      await store.unlessStalled(Promise.all([...running.keys()].map((session) => stop(session, 'quit'))))
    },
  }
}
